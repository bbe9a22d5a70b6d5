package io.rankgrove.readers.internal.hatchet;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.internal.tree.ToolStatistics;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Reads the fields of one file, in any order. */
final class HatchetParser {
  private static final Set<String> REQUIRED = Set.of("graph", "dataframe");

  private final JsonParser parser;
  private final ReadOptions options;
  private final HatchetGraph graph = new HatchetGraph();
  private final RowTable table;
  private final Set<String> index = new TreeSet<>(Set.of("node"));
  private final Set<String> inclusive = new HashSet<>();
  private final Set<String> exclusive = new HashSet<>();
  private final Map<String, String> units = new HashMap<>();
  private final Map<String, String> metadata = new HashMap<>();
  private final List<Integer> fillers = new ArrayList<>();

  HatchetParser(JsonParser parser, ReadOptions options) {
    this.parser = parser;
    this.options = options;
    table = new RowTable(options.limits());
  }

  HatchetParser read() throws IOException {
    Set<String> absent = new TreeSet<>(REQUIRED);
    Json.expectObject(parser, "a Hatchet file");
    while (Json.nextField(parser)) {
      absent.remove(parser.currentName());
      switch (parser.currentName()) {
        case "graph" -> graph.read(parser);
        case "dataframe_indices" ->
            Json.forEachItem(parser, "'dataframe_indices'", this::checkLevel);
        case "dataframe" -> Json.forEachItem(parser, "'dataframe'", this::readRow);
        case "inclusive_metrics" -> readNames(inclusive);
        case "exclusive_metrics" -> readNames(exclusive);
        case "filler_rows" -> readFillers();
        case "units" -> Vertex.readTexts(parser, "'units'", units);
        case "metadata" -> Vertex.readTexts(parser, "'metadata'", metadata);
        default -> parser.skipChildren();
      }
    }
    if (!absent.isEmpty()) {
      throw new BadInputException(
          "it lacks '" + String.join("' and '", absent) + "', which Hatchet's to_json writes");
    }
    return this;
  }

  void send(FragmentMaker out) {
    table.checkNumeric(name -> inclusive.contains(name) || exclusive.contains(name));
    fillers.forEach(table::dropIfEmpty);
    TableFragments.send(
        graph.roots(), table, List.copyOf(index), this::declare, metadata, options, out);
  }

  private Metric declare(String name) {
    Metric listed = TableFragments.listed(name, inclusive, exclusive, units.getOrDefault(name, ""));
    Combine combine = new ToolStatistics(metadata).combineOf(name);
    return new Metric(name, listed.unit(), 1, listed.inclusive(), false, combine, false);
  }

  /** Thicket has Hatchet's layout, with the rows of many runs that must not be added. */
  private void checkLevel() throws IOException {
    if (parser.getText().equals("profile")) {
      throw new BadInputException(
          "it is Thicket's JSON, which is not read; name the profiles that it was made from, or save each run with Hatchet's to_json");
    }
  }

  private void readNames(Set<String> names) throws IOException {
    Json.forEachItem(parser, "'" + parser.currentName() + "'", () -> names.add(parser.getText()));
  }

  /** Our own files list the rows that are there only because Hatchet needs a full table. */
  private void readFillers() throws IOException {
    Json.expectList(parser, "'filler_rows'");
    while (Json.nextItem(parser)) {
      int row = parser.getValueAsInt(-1);
      if (row < 0) {
        throw Json.problem(parser, "'filler_rows' must hold positions of rows");
      }
      fillers.add(row);
    }
  }

  private void readRow() throws IOException {
    Json.expectObject(parser, "a row");
    int row = table.addRow();
    Map<String, String> texts = new HashMap<>();
    Vertex vertex = null;
    int rank = 0;
    int thread = 0;
    while (Json.nextField(parser)) {
      switch (parser.currentName()) {
        case "node" -> vertex = graph.named(parser);
        case "rank" -> rank = readLevel();
        case "thread" -> thread = readLevel();
        default -> table.readCell(parser, row, texts);
      }
    }
    if (vertex == null) {
      throw Json.problem(parser, "the row that ends here has no 'node'");
    }
    texts.forEach(vertex.texts::putIfAbsent);
    table.setKey(row, new RowTable.Key(vertex, new Location(rank, thread)));
  }

  /** Merged ranks and threads may be written as null. */
  private int readLevel() throws IOException {
    index.add(parser.currentName());
    String text = parser.getText();
    if (parser.hasToken(JsonToken.VALUE_NULL)) {
      return 0;
    }
    try {
      return RowTable.level(text);
    } catch (NumberFormatException e) {
      throw Json.problem(
          parser, "a %s must be a whole number, not '%.40s'".formatted(parser.currentName(), text));
    }
  }
}
