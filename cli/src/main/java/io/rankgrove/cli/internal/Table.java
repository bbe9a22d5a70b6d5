package io.rankgrove.cli.internal;

import io.rankgrove.views.text.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/** Aligned columns: some of text, then numbers, and last one of text of any length. */
public final class Table {
  private final int leadingTexts;
  private final List<List<String>> rows = new ArrayList<>();
  private final int[] widths;

  public Table(int leadingTexts, String... headings) {
    this.leadingTexts = leadingTexts;
    widths = new int[headings.length];
    add((Object[]) headings);
  }

  public void add(Object... cells) {
    List<String> row = Arrays.stream(cells).map(cell -> Text.printable(cell.toString())).toList();
    Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length()));
    rows.add(row);
  }

  public void print(Terminal terminal) throws IOException {
    for (List<String> row : rows) {
      StringJoiner line = new StringJoiner("  ");
      for (int column = 0; column < widths.length - 1; column++) {
        String cell = row.get(column);
        String padding = " ".repeat(widths[column] - cell.length());
        line.add(column < leadingTexts ? cell + padding : padding + cell);
      }
      terminal.println(line.add(row.get(widths.length - 1)).toString().stripTrailing());
    }
  }
}
