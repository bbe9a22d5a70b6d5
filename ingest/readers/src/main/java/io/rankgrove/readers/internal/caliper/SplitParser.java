package io.rankgrove.readers.internal.caliper;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.internal.Decimals;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Reads Caliper's json-split. Its {@code data} comes before the columns and nodes that give it a
 * meaning, so the file is streamed twice.
 */
final class SplitParser {
  private static final String PATH = "path";

  /** The titles that Caliper's own configurations give to attributes with a meaning here. */
  private static final Map<String, String> TITLED =
      Map.of(
          "Thread", Attribute.OPENMP_THREAD,
          "Source", RegionTree.SOURCE_LINE,
          "Module", RegionTree.MODULE,
          "Function", RegionTree.SAMPLED_FUNCTION);

  private final SnapshotHandler receiver;
  private final Map<String, String> globals = new HashMap<>();
  private final List<String> titles = new ArrayList<>();
  private final List<Map<String, String>> descriptions = new ArrayList<>();
  private final List<Label> nodes = new ArrayList<>();
  private final Map<String, Boolean> numeric = new HashMap<>();
  private boolean hasData;

  private record Label(String text, int position) {}

  private record Field(Attribute attribute, boolean isValue) {}

  private SplitParser(SnapshotHandler receiver) {
    this.receiver = receiver;
  }

  /** Returns the globals. */
  static Map<String, String> read(Input input, SnapshotHandler receiver) throws IOException {
    SplitParser parser = new SplitParser(receiver);
    List<Field> fields = Json.read(input, parser::readAllButData);
    if (receiver.wantsRecords()) {
      Json.read(input, json -> parser.readData(json, fields));
    }
    return parser.globals;
  }

  private List<Field> readAllButData(JsonParser json) throws IOException {
    Json.expectObject(json, "the document");
    while (Json.nextField(json)) {
      String key = json.currentName();
      switch (key) {
        case "columns" -> forEachItem(json, key, item -> titles.add(item.getValueAsString("")));
        case "column_metadata" -> forEachItem(json, key, item -> descriptions.add(scalars(item)));
        case "nodes" -> forEachItem(json, key, item -> nodes.add(node(item)));
        case "data" -> hasData = true;
        default -> globals.put(key, json.getValueAsString(""));
      }
      json.skipChildren();
    }
    if (!hasData || titles.isEmpty() || titles.size() != descriptions.size()) {
      throw Json.problem(
          json, "json-split needs 'data', 'columns' and a 'column_metadata' for each");
    }
    return IntStream.range(0, titles.size()).mapToObj(this::field).toList();
  }

  private Field field(int column) {
    String title = titles.get(column);
    Map<String, String> description = descriptions.get(column);
    boolean isValue = Boolean.parseBoolean(description.get("is_value"));
    Attribute attribute =
        Attribute.of(
            TITLED.getOrDefault(title, title),
            "double",
            isValue ? Attribute.AS_VALUE : 0,
            description);
    receiver.declare(attribute);
    return new Field(attribute, isValue);
  }

  private Label node(JsonParser json) throws IOException {
    Map<String, String> node = scalars(json);
    String label = node.get("label");
    if (label == null) {
      throw Json.problem(json, "a node needs a 'label'");
    }
    String column = node.getOrDefault("column", PATH);
    if (!column.equals(PATH) && !column.equals(Attribute.CALL_PATH)) {
      return new Label(label, Shape.ROOT);
    }
    String parent = node.get("parent");
    return new Label(
        label, receiver.child(parent == null ? Shape.ROOT : positionOf(parent, json), label));
  }

  private boolean readData(JsonParser json, List<Field> fields) throws IOException {
    while (Json.nextField(json)) {
      if (json.currentName().equals("data")) {
        forEachItem(json, "data", row -> readRow(row, fields));
      }
      json.skipChildren();
    }
    return true;
  }

  private boolean readRow(JsonParser json, List<Field> fields) throws IOException {
    Json.expectList(json, "a row of 'data'");
    Snapshot record = new Snapshot();
    for (Field field : fields) {
      if (!json.nextToken().isScalarValue()) {
        throw Json.problem(
            json, "a row needs a plain value for each of " + fields.size() + " columns");
      }
      if (!json.hasToken(JsonToken.VALUE_NULL)) {
        readCell(json, field, record);
      }
    }
    if (Json.nextItem(json)) {
      throw Json.problem(json, "a row has more values than the " + fields.size() + " columns");
    }
    try {
      receiver.add(record);
    } catch (BadInputException e) {
      throw new JsonParseException(json, e.getMessage(), json.currentTokenLocation(), e);
    }
    return true;
  }

  private void readCell(JsonParser json, Field field, Snapshot record) throws IOException {
    String name = field.attribute.name();
    if (!field.isValue) {
      String index = json.getText();
      switch (name) {
        case PATH -> record.region = positionOf(index, json);
        case Attribute.CALL_PATH -> record.function = positionOf(index, json);
        default -> record.texts.put(name, nodeAt(index, json).text);
      }
    } else if (field.attribute.isMeasured() && holdsNumbers(json, name)) {
      double number = json.getDoubleValue();
      record.numbers.put(name, Double.isFinite(number) ? number : Double.NaN);
    } else {
      record.texts.put(name, json.getText());
    }
  }

  /** The file does not give a column's type, so its first value does. */
  private boolean holdsNumbers(JsonParser json, String column) throws IOException {
    boolean isNumber = json.currentToken().isNumeric();
    if (numeric.computeIfAbsent(column, unused -> isNumber) != isNumber) {
      throw Json.problem(json, "the column '" + column + "' has both numbers and text");
    }
    return isNumber;
  }

  private int positionOf(String index, JsonParser json) throws IOException {
    int position = nodeAt(index, json).position;
    if (position == Shape.ROOT) {
      throw Json.problem(json, "node " + index + " is used in a path, but its 'column' is another");
    }
    return position;
  }

  private Label nodeAt(String index, JsonParser json) throws IOException {
    int at = Decimals.count(index).orElse(Integer.MAX_VALUE);
    if (at >= nodes.size()) {
      throw Json.problem(
          json, "'%.40s' is not the position of one of %d nodes".formatted(index, nodes.size()));
    }
    return nodes.get(at);
  }

  private static void forEachItem(JsonParser json, String key, Json.Reader<Boolean> reader)
      throws IOException {
    Json.expectList(json, "'" + key + "'");
    while (Json.nextItem(json)) {
      reader.read(json);
      json.skipChildren();
    }
  }

  private static Map<String, String> scalars(JsonParser json) throws IOException {
    Json.expectObject(json, "an item of 'nodes' or 'column_metadata'");
    Map<String, String> fields = new HashMap<>();
    while (Json.nextField(json)) {
      if (json.currentToken().isScalarValue() && !json.hasToken(JsonToken.VALUE_NULL)) {
        fields.put(json.currentName(), json.getText());
      }
      json.skipChildren();
    }
    return fields;
  }
}
