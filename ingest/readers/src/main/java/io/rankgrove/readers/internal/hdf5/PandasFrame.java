package io.rankgrove.readers.internal.hdf5;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.hatchet.HatchetTable;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What Hatchet's {@code to_hdf} writes: a table in pandas' fixed format, whose columns lie in
 * blocks of one type each. The graph is in the column {@code children}, as ids of nodes, and the
 * first row has the lists of metrics.
 */
final class PandasFrame {
  private static final String USUAL_KEY = "hatchet_graphframe";
  private static final String ROWS = "axis1";
  private static final List<String> LEVELS = List.of("node", "rank", "thread");

  private final Hdf5Group group;
  private final Limits limits;
  private final HatchetTable table;
  private final Map<String, List<?>> index = new TreeMap<>();
  private final Set<String> inclusive = new HashSet<>();
  private final Set<String> exclusive = new HashSet<>();
  private final Set<Object> linked = Collections.newSetFromMap(new IdentityHashMap<>());
  private final int rows;
  private String defaultMetric = "";

  PandasFrame(Hdf5Group group, ReadOptions options) {
    this.group = group;
    limits = options.limits();
    table = new HatchetTable(options);
    readIndex();
    rows = addRows();
    for (int block = 0; block < Long.parseLong(group.attribute("nblocks")); block++) {
      readBlock("block" + block);
    }
    if (linked.isEmpty()) {
      throw group.problem(
          "axis0", "the table has no column 'children', so Hatchet did not write it");
    }
  }

  /** The table under Hatchet's usual key, or else the only one. */
  static Hdf5Group groupIn(Hdf5Group root) {
    SortedMap<String, Hdf5Group> tables = root.groups();
    tables.values().removeIf(group -> !group.attribute("pandas_type").equals("frame"));
    if (tables.isEmpty()) {
      throw new BadInputException(
          "this HDF5 file holds neither a table of Hatchet's to_hdf nor a frame of --format hdf5");
    }
    if (tables.size() > 1 && !tables.containsKey(USUAL_KEY)) {
      throw new BadInputException(
          "it holds several tables ("
              + ReadErrors.some(tables.keySet())
              + "); save one in a file of its own");
    }
    return tables.getOrDefault(USUAL_KEY, requireNonNull(tables.get(tables.firstKey())));
  }

  void send(FragmentMaker out) {
    if (!defaultMetric.isEmpty()) {
      out.metadata(Fragment.DEFAULT_METRIC, defaultMetric);
    }
    table.send(List.copyOf(index.keySet()), inclusive, exclusive, out);
  }

  /** An index of several levels has each level's distinct values, and codes that choose them. */
  private void readIndex() {
    if (!group.attribute(ROWS + "_variety").equals("multi")) {
      index.put("node", group.cells(ROWS));
      return;
    }
    for (int level = 0; level < Long.parseLong(group.attribute(ROWS + "_nlevels")); level++) {
      String dataset = ROWS + "_level" + level;
      String name = group.attribute(dataset, "name");
      if (!LEVELS.contains(name) || index.containsKey(name)) {
        throw group.problem(
            dataset,
            "rows are keyed by '%.40s'; only node, rank and thread can be read".formatted(name));
      }
      List<?> distinct = group.cells(dataset);
      index.put(
          name,
          LongStream.of(group.integers(ROWS + "_label" + level))
              .mapToObj(code -> code < 0 ? "-1" : distinct.get(Math.toIntExact(code)))
              .toList());
    }
  }

  private int addRows() {
    List<?> nodes = index.getOrDefault("node", List.of());
    limits.check(Limit.FRAME_VALUES, nodes.size(), "the count of rows");
    IdentityHashMap<Object, Map<String, String>> frames = new IdentityHashMap<>();
    for (int row = 0; row < nodes.size(); row++) {
      if (!(nodes.get(row) instanceof InertUnpickler.Instance node
          && node.field("_hatchet_nid") instanceof Number id
          && node.field("frame") instanceof InertUnpickler.Instance frame
          && frame.field("attrs") instanceof Map<?, ?> attributes)) {
        throw group.problem(
            ROWS, "row " + row + " is not keyed by a node, so Hatchet did not write this table");
      }
      table.addRow(
          id.longValue(),
          frames.computeIfAbsent(attributes, unused -> texts(attributes)),
          level("rank", row),
          level("thread", row));
    }
    return nodes.size();
  }

  private String level(String name, int row) {
    List<?> cells = index.get(name);
    return cells == null ? "0" : text(cells.get(row)).orElse("");
  }

  private void readBlock(String block) {
    List<?> names = group.cells(block + "_items");
    List<?> cells = group.cells(block + "_values");
    if (cells.size() != (long) rows * names.size()) {
      throw group.problem(
          block + "_values",
          "it has %,d cells for %,d rows of %,d columns"
              .formatted(cells.size(), rows, names.size()));
    }
    for (int column = 0; column < names.size(); column++) {
      String name = text(names.get(column)).orElse("");
      for (int row = 0; row < rows; row++) {
        take(row, name, cells.get(row * names.size() + column));
      }
    }
  }

  private void take(int row, String column, @Nullable Object cell) {
    switch (column) {
      case "children" -> {
        if (cell instanceof List<?> children && linked.add(children)) {
          children.forEach(child -> table.link(row, ((Number) child).longValue()));
        }
      }
      case "inc_metrics" -> addNames(row, cell, inclusive);
      case "exc_metrics" -> addNames(row, cell, exclusive);
      case "default_metric" -> defaultMetric = cell instanceof String name ? name : defaultMetric;
      default -> table.put(row, column, cell);
    }
  }

  private static void addNames(int row, @Nullable Object cell, Set<String> names) {
    if (row == 0 && cell instanceof List<?> listed) {
      listed.forEach(name -> text(name).ifPresent(names::add));
    }
  }

  private static Map<String, String> texts(Map<?, ?> attributes) {
    Map<String, String> texts = new HashMap<>();
    attributes.forEach(
        (key, value) -> text(value).ifPresent(text -> texts.put((String) key, text)));
    return texts;
  }

  private static Optional<String> text(@Nullable Object cell) {
    return cell instanceof String || cell instanceof Number || cell instanceof Boolean
        ? Optional.of(cell.toString())
        : Optional.empty();
  }
}
