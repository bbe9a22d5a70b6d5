package io.rankgrove.readers.internal.hatchet;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.internal.tree.Cells;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a file as they are read: numbers by column, and text on the row's node. */
final class RowTable {
  /** Whose row it is. */
  record Key(Vertex vertex, Location location) {}

  /** Numbers that describe a node. Hatchet fills their gaps with 0. */
  private static final Set<String> DESCRIPTIVE =
      Set.of("name", "type", "file", "module", "line", "end_line", "nid", "_missing_node");

  private static final Set<String> SPELLED_NUMBERS = Set.of("NaN", "Infinity", "-Infinity");
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d*)?([eE][-+]?\\d+)?");

  private final Limits limits;
  private final List<@Nullable Key> keys = new ArrayList<>();
  private final Map<String, double[]> numbers = new TreeMap<>();
  private final Map<String, String> firstTexts = new HashMap<>();
  private int infinities;

  RowTable(Limits limits) {
    this.limits = limits;
  }

  /** Starts a row, which counts once it has a key. */
  int addRow() {
    keys.add(null);
    return keys.size() - 1;
  }

  void setKey(int row, Key key) {
    keys.set(row, key);
  }

  /** Makes a row count for nothing, unless someone has since given it a value. */
  void dropIfEmpty(int row) {
    if (row < keys.size()
        && numbers.values().stream().allMatch(c -> row >= c.length || Double.isNaN(c[row]))) {
      keys.set(row, null);
    }
  }

  /** Reads the field that the parser is on into a row, or into texts if it is no measurement. */
  void readCell(JsonParser parser, int row, Map<String, String> texts) throws IOException {
    String column = parser.currentName();
    if (parser.currentToken().isNumeric()) {
      putNumber(column, row, parser.getDoubleValue(), texts);
    } else if (!DESCRIPTIVE.contains(column) && SPELLED_NUMBERS.contains(parser.getText())) {
      put(column, row, Double.parseDouble(parser.getText()));
    } else if (parser.getValueAsString() != null) {
      putText(column, parser.getText(), texts);
    }
    parser.skipChildren();
  }

  void putNumber(String column, int row, double value, Map<String, String> texts) {
    if (!DESCRIPTIVE.contains(column)) {
      put(column, row, value);
    } else if (Double.isFinite(value) && value != 0) {
      texts.put(column, BigDecimal.valueOf(value).stripTrailingZeros().toPlainString());
    }
  }

  void putText(String column, String text, Map<String, String> texts) {
    texts.put(column, text);
    firstTexts.putIfAbsent(column, text);
  }

  /**
   * A rank or a thread. Merged ones are written as -1 or a list such as "1,2", and count as the
   * first.
   *
   * @throws NumberFormatException if it is none of these
   */
  static int level(String text) {
    String first = text.endsWith(".0") ? text.replace(".0", "") : text.split(",", 2)[0];
    return first.equals("-1") ? 0 : Integer.parseInt(first);
  }

  /** The columns that hold measurements. */
  Set<String> metricNames() {
    Set<String> names = new TreeSet<>(numbers.keySet());
    names.removeIf(firstTexts::containsKey);
    return names;
  }

  /**
   * Refuses text in place of a metric's numbers, which would otherwise silently count as nothing.
   */
  void checkNumeric(Predicate<String> isMetric) {
    firstTexts.forEach(
        (column, text) -> {
          boolean quotedNumber = !DESCRIPTIVE.contains(column) && NUMBER.matcher(text).matches();
          if ((numbers.containsKey(column) || quotedNumber) && isMetric.test(column)) {
            throw new BadInputException(
                "metric '%s' holds the text \"%.40s\"; write a number without quotes, or null"
                    .formatted(column, text));
          }
        });
  }

  int infinities() {
    return infinities;
  }

  IntStream rows() {
    return IntStream.range(0, keys.size());
  }

  /** NaN where the column has no number. */
  double get(String column, int row) {
    double[] cells = requireNonNull(numbers.get(column));
    return row < cells.length ? cells[row] : Double.NaN;
  }

  /** The rows that have a key, by ascending location. */
  SortedMap<Location, List<Integer>> rowsByLocation() {
    SortedMap<Location, List<Integer>> rows = new TreeMap<>();
    for (int row = 0; row < keys.size(); row++) {
      Key key = keys.get(row);
      if (key != null) {
        rows.computeIfAbsent(key.location(), unused -> new ArrayList<>()).add(row);
      }
    }
    return rows;
  }

  /** Some rows of a column by their nodes' positions. Rows of one node add up. */
  double[] byPosition(String column, List<Integer> rows, VertexShape shape) {
    double[] cells = requireNonNull(numbers.get(column));
    double[] placed = Cells.absent(shape.shape().size());
    for (int row : rows) {
      int at = position(row, shape);
      placed[at] = Combine.SUM.apply(placed[at], row < cells.length ? cells[row] : Double.NaN);
    }
    return placed;
  }

  /** The positions of the nodes of some rows. */
  int[] positions(List<Integer> rows, VertexShape shape) {
    return rows.stream().mapToInt(row -> position(row, shape)).toArray();
  }

  private int position(int row, VertexShape shape) {
    return requireNonNull(shape.positions().get(requireNonNull(keys.get(row)).vertex()));
  }

  void put(String column, int row, double value) {
    double[] cells = numbers.getOrDefault(column, new double[0]);
    if (row >= cells.length) {
      int filled = cells.length;
      cells = Arrays.copyOf(cells, 2 * row + 1);
      Arrays.fill(cells, filled, cells.length, Double.NaN);
      numbers.put(column, cells);
      limits.check(Limit.METRICS, numbers.size(), "the metric count");
    }
    if (Double.isInfinite(value)) {
      infinities++;
    } else {
      cells[row] = value;
    }
  }
}
