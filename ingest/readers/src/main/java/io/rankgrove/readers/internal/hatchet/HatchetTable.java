package io.rankgrove.readers.internal.hatchet;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Location;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.FragmentMaker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One of Hatchet's graph frames, filled in by the reader of a file that is not JSON. */
public final class HatchetTable {
  private final ReadOptions options;
  private final HatchetGraph graph = new HatchetGraph();
  private final RowTable table;
  private final List<Vertex> vertices = new ArrayList<>();

  public HatchetTable(ReadOptions options) {
    this.options = options;
    table = new RowTable(options.limits());
  }

  /** Adds the next row. All rows come before the first cell or link. */
  public void addRow(long node, Map<String, String> frame, String rank, String thread) {
    Vertex vertex = graph.describe(node, frame);
    vertices.add(vertex);
    try {
      table.setKey(
          table.addRow(),
          new RowTable.Key(vertex, new Location(RowTable.level(rank), RowTable.level(thread))));
    } catch (NumberFormatException e) {
      throw new BadInputException(
          "row %d: rank '%.40s' and thread '%.40s' must be whole numbers"
              .formatted(vertices.size() - 1, rank, thread),
          e);
    }
  }

  /** Takes a number, a text or a truth value, and passes over anything else. */
  public void put(int row, String column, @Nullable Object cell) {
    Map<String, String> texts = new HashMap<>(0);
    if (cell instanceof Number number && !Double.isNaN(number.doubleValue())) {
      table.putNumber(column, row, number.doubleValue(), texts);
    } else if (cell instanceof String || cell instanceof Boolean) {
      table.putText(column, cell.toString(), texts);
    }
    texts.forEach(vertices.get(row).texts::putIfAbsent);
  }

  /** Gives a row's node a child. One that was filtered out of the table is passed over. */
  public void link(int row, long child) {
    graph.linkIfDescribed(vertices.get(row), child);
  }

  public void send(
      List<String> index, Set<String> inclusive, Set<String> exclusive, FragmentMaker out) {
    table.checkNumeric(name -> inclusive.contains(name) || exclusive.contains(name));
    Function<String, Metric> declare =
        name -> TableFragments.listed(name, inclusive, exclusive, "");
    TableFragments.send(graph.roots(), table, index, declare, Map.of(), options, out);
  }
}
