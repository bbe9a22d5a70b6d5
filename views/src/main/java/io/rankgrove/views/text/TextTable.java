package io.rankgrove.views.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Aligned columns, and a last one of text of any length. Cells cannot steer a terminal. */
public final class TextTable<R> {
  private static final MathContext DIGITS = new MathContext(4);
  private static final int PATH_WIDTH = 70;

  private final List<R> rows;
  private final List<TextColumn> columns = new ArrayList<>();

  /** The first cell is the heading. */
  private record TextColumn(List<String> cells, boolean alignedLeft) {
    int width() {
      return cells.stream().mapToInt(String::length).max().orElse(0);
    }
  }

  public TextTable(List<R> rows) {
    this.rows = rows;
  }

  /** Adds a column that is aligned to the right. */
  public TextTable<R> text(String heading, Function<R, String> cell) {
    return add(heading, cell, false);
  }

  public TextTable<R> label(String heading, Function<R, String> cell) {
    return add(heading, cell, true);
  }

  public TextTable<R> number(String heading, ToDoubleFunction<R> cell) {
    return text(heading, row -> number(cell.applyAsDouble(row)));
  }

  /** Leaves out the columns in which no row has anything. */
  public List<String> lines() {
    return lines(filled(), false);
  }

  /** The same with the last column aligned too. */
  public List<String> alignedLines() {
    return lines(filled(), true);
  }

  /** With every column, for a listing whose layout must not depend on its rows. */
  public List<String> linesOfAllColumns() {
    return lines(columns, false);
  }

  private TextTable<R> add(String heading, Function<R, String> cell, boolean alignedLeft) {
    Stream<String> cells = Stream.concat(Stream.of(heading), rows.stream().map(cell));
    columns.add(new TextColumn(cells.map(Text::printable).toList(), alignedLeft));
    return this;
  }

  private List<TextColumn> filled() {
    return columns.stream()
        .filter(column -> column.cells.stream().skip(1).anyMatch(cell -> !cell.isEmpty()))
        .toList();
  }

  private List<String> lines(List<TextColumn> shown, boolean alignLast) {
    int[] widths = shown.stream().mapToInt(TextColumn::width).toArray();
    List<String> lines = new ArrayList<>();
    for (int row = 0; row <= rows.size(); row++) {
      StringJoiner line = new StringJoiner("  ");
      for (int column = 0; column < widths.length; column++) {
        String cell = shown.get(column).cells.get(row);
        String padding =
            column == widths.length - 1 && !alignLast
                ? ""
                : " ".repeat(widths[column] - cell.length());
        line.add(shown.get(column).alignedLeft ? cell + padding : padding + cell);
      }
      lines.add(line.toString().stripTrailing());
    }
    return lines;
  }

  /** Four significant digits, or all of the whole part; a dash for no number. */
  public static String number(double value) {
    if (!Double.isFinite(value)) {
      return "-";
    }
    double size = Math.abs(value);
    if (size != 0 && (size < 1e-4 || size >= 1e9)) {
      return String.format(Locale.ROOT, "%.3e", value);
    }
    return size >= 1000
        ? Long.toString(Math.round(value))
        : new BigDecimal(value).round(DIGITS).stripTrailingZeros().toPlainString();
  }

  public static String withUnit(double value, String unit) {
    return (number(value) + " " + unit).strip();
  }

  public static String counted(int count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  /** As many whole names from the end of a path as fit a line, and always the last. */
  public static String path(List<String> names) {
    int first = names.size() - 1;
    for (int width = names.get(first).length(); first > 0; first--) {
      width += names.get(first - 1).length() + " > ".length();
      if (width > PATH_WIDTH) {
        break;
      }
    }
    return (first > 0 ? "... > " : "") + String.join(" > ", names.subList(first, names.size()));
  }
}
