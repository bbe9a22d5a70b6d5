package io.rankgrove.readers.internal.hatchet;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobState;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.frame.Location;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Json;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.SavedFrames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;

/** Reads the fields of one of our own JSON frames, in any order. */
final class FrameJsonParser {
  private static final Set<String> REQUIRED = Set.of("exclusive", "inclusive", "rows");

  private final JsonParser parser;
  private final ReadOptions options;
  private final FrameJsonNodes nodes;
  private final FrameJsonColumns columns = new FrameJsonColumns();
  private final RowTable table;
  private final Set<String> index = new TreeSet<>(Set.of("node"));
  private final Map<String, String> parameters = new HashMap<>();
  private final Map<String, String> metadata = new HashMap<>();
  private final List<String> warnings = new ArrayList<>();

  FrameJsonParser(JsonParser parser, ReadOptions options) {
    this.parser = parser;
    this.options = options;
    table = new RowTable(options.limits());
    nodes = new FrameJsonNodes(options.limits());
  }

  FrameJsonParser read() throws IOException {
    Set<String> absent = new TreeSet<>(REQUIRED);
    Json.expectObject(parser, "a frame");
    while (Json.nextField(parser)) {
      absent.remove(parser.currentName());
      readField(parser.currentName());
    }
    if (!absent.isEmpty()) {
      throw new BadInputException(
          "it lacks '" + String.join("' and '", absent) + "', which a frame in JSON has");
    }
    return this;
  }

  void send(FragmentMaker out) {
    // The file's warnings include this one.
    metadata.remove(Fragment.WARNING);
    metadata.forEach(out::metadata);
    out.parameters(parameters);
    warnings.forEach(out::warn);
    if (table.infinities() > 0) {
      out.warn("infinite values were left out: " + table.infinities());
    }
    VertexShape shape = VertexShape.of(nodes.roots());
    SortedMap<Location, List<Integer>> rowsByLocation = table.rowsByLocation();
    SavedFrames.declare(rowsByLocation.keySet(), List.copyOf(index), options, out);
    List<FrameJsonColumns.Fields> metrics = columns.metrics(table, metadata);
    if (rowsByLocation.size() > 1 && shape.shape().edges().isEmpty()) {
      columns.doubt(metrics, metadata).ifPresent(out::warn);
    }
    rowsByLocation.forEach(
        (location, rows) -> {
          List<MetricColumn> own =
              FrameJsonColumns.fill(metrics, name -> table.byPosition(name, rows, shape));
          SavedFrames.emptyRows(table.positions(rows, shape), own, shape.shape())
              .ifPresent(own::add);
          out.add(options.rank().orElse(location.rank()), location.thread(), shape.shape(), own);
        });
  }

  private void readField(String name) throws IOException {
    switch (name) {
      case "exclusive" -> columns.exclusive.addAll(readTexts());
      case "inclusive" -> columns.inclusive.addAll(readTexts());
      case "units" -> Vertex.readTexts(parser, "'units'", columns.units);
      case "combine" -> columns.combine(readMap());
      case "thread_scoped" -> columns.threadScoped.addAll(readTexts());
      case "annotations" -> nodes.annotationKeys.addAll(readTexts());
      case "parameters" -> Vertex.readTexts(parser, "'parameters'", parameters);
      case "metadata" -> Vertex.readTexts(parser, "'metadata'", metadata);
      case "warnings" -> readTexts().forEach(text -> warnings.add(ReadErrors.oneLine(text)));
      case "state" -> readState();
      case "root_ids" -> readIds().forEach(nodes::addRoot);
      case "edge_ids" -> readEdges();
      case "nodes_without_rows" -> readNodesWithoutRows();
      case "rows" -> {
        Json.expectList(parser, "'rows'");
        while (Json.nextItem(parser)) {
          readRow();
        }
      }
      default -> parser.skipChildren();
    }
  }

  private void readState() throws IOException {
    String state = ReadErrors.oneLine(readText());
    if (!state.equals(JobState.COMPLETE.word())) {
      warnings.add("the job's state was '" + state + "', so its values may be too low");
    }
  }

  private void readEdges() throws IOException {
    Json.expectList(parser, "'edge_ids'");
    while (Json.nextItem(parser)) {
      List<Integer> ends = readIds();
      if (ends.size() != 2) {
        throw Json.problem(parser, "an edge must have two ids");
      }
      nodes.link(ends.get(0), ends.get(1));
    }
  }

  /** A call graph lists names here, and a tree paths. */
  private void readNodesWithoutRows() throws IOException {
    Json.expectList(parser, "'nodes_without_rows'");
    while (Json.nextItem(parser)) {
      List<String> path = parser.isExpectedStartArrayToken() ? readTexts() : List.of(readText());
      if (!path.isEmpty()) {
        nodes.namesWithoutRows.add(path.get(path.size() - 1));
      }
    }
  }

  private void readRow() throws IOException {
    Json.expectObject(parser, "a row");
    int row = table.addRow();
    List<String> path = List.of();
    Map<String, String> texts = Map.of();
    String name = null;
    String label = null;
    int id = -1;
    int rank = Location.MERGED;
    int thread = Location.MERGED;
    while (Json.nextField(parser)) {
      switch (parser.currentName()) {
        case "path" -> path = readTexts();
        case "name" -> name = readText();
        case "label" -> label = readText();
        case "id" -> id = readWholeNumber("an id");
        case "rank" -> rank = readLevel();
        case "thread" -> thread = readLevel();
        case "attributes" -> texts = readMap();
        case "values" -> readValues(row);
        default -> parser.skipChildren();
      }
    }
    Vertex vertex;
    name = path.isEmpty() ? name : path.get(path.size() - 1);
    if (name != null && id >= 0) {
      vertex = nodes.withId(id, name, texts);
    } else if (!path.isEmpty()) {
      vertex = nodes.atPath(path, texts, new Location(rank, thread));
    } else {
      throw Json.problem(parser, "the row that ends here needs a 'path', or a 'name' and an 'id'");
    }
    if (label != null) {
      nodes.labels.put(vertex, label);
    }
    table.setKey(
        row, new RowTable.Key(vertex, new Location(Math.max(0, rank), Math.max(0, thread))));
  }

  private void readValues(int row) throws IOException {
    Json.expectObject(parser, "'values'");
    while (Json.nextField(parser)) {
      String column = parser.currentName();
      columns.order.add(column);
      if (parser.currentToken().isNumeric()) {
        table.put(column, row, parser.getDoubleValue());
      } else if (parser.getText().matches("-?Infinity|NaN")) {
        table.put(column, row, Double.parseDouble(parser.getText()));
      } else if (!parser.hasToken(JsonToken.VALUE_NULL)) {
        throw Json.problem(
            parser, "'%.40s' must be a number without quotes, or null".formatted(column));
      }
    }
  }

  private int readLevel() throws IOException {
    index.add(parser.currentName());
    return parser.hasToken(JsonToken.VALUE_NULL)
        ? Location.MERGED
        : readWholeNumber("a " + parser.currentName());
  }

  private int readWholeNumber(String what) throws IOException {
    double number = parser.currentToken().isNumeric() ? parser.getDoubleValue() : -1;
    if (number < 0 || number != (int) number) {
      throw Json.problem(parser, what + " must be a whole number from 0 up, without quotes");
    }
    return (int) number;
  }

  private List<Integer> readIds() throws IOException {
    Json.expectList(parser, "a set of ids");
    List<Integer> ids = new ArrayList<>();
    while (Json.nextItem(parser)) {
      ids.add(readWholeNumber("an id"));
    }
    return ids;
  }

  private List<String> readTexts() throws IOException {
    Json.expectList(parser, "'" + parser.currentName() + "'");
    List<String> texts = new ArrayList<>();
    while (Json.nextItem(parser)) {
      texts.add(readText());
    }
    return texts;
  }

  private String readText() throws IOException {
    if (!parser.hasToken(JsonToken.VALUE_STRING)) {
      throw Json.problem(parser, "a text in quotes is needed here");
    }
    return parser.getText();
  }

  private Map<String, String> readMap() throws IOException {
    Map<String, String> texts = new HashMap<>();
    Vertex.readTexts(parser, "'" + parser.currentName() + "'", texts);
    return texts;
  }
}
