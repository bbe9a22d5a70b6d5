package io.rankgrove.views.timeline;

import io.rankgrove.model.internal.timeline.TimeTexts;
import io.rankgrove.model.internal.timeline.Timeline.Row;
import io.rankgrove.views.text.ColorScale;
import io.rankgrove.views.text.Text;
import io.rankgrove.views.text.TextTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Draws one category as rank against time. A bin's height tells its value, with colour or without.
 */
final class HeatMap {
  static final String LEGEND = "· none   ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ eighths, rounded up   blank: not observed";

  private static final String BARS = "▁▂▃▄▅▆▇█";
  private static final String PLAIN = "\u001b[0m";

  private final List<Row> rows;
  private final boolean colored;
  private final double fullPercent;

  HeatMap(List<Row> rows, boolean colored) {
    this.rows = rows;
    this.colored = colored;
    fullPercent =
        rows.stream()
            .flatMapToDouble(row -> Arrays.stream(row.percent()))
            .filter(percent -> !Double.isNaN(percent))
            .reduce(100, Math::max);
  }

  static String label(Row row) {
    return row.rank() + (row.lastRank() == row.rank() ? "" : "-" + row.lastRank());
  }

  List<String> lines(int labelWidth) {
    String scale = fullPercent > 100 ? " (█ is " + TextTable.number(fullPercent) + "%)" : "";
    List<String> lines = new ArrayList<>();
    lines.add(Text.printable(rows.get(0).category()) + scale);
    for (Row row : rows) {
      lines.add(
          " ".repeat(labelWidth - label(row).length())
              + label(row)
              + " │"
              + bars(row.percent())
              + "│ "
              + TimeTexts.describe(row.coveredNs() / row.rankCount()));
    }
    return lines;
  }

  private String bars(double[] percents) {
    StringBuilder bars = new StringBuilder();
    String color = PLAIN;
    for (double percent : percents) {
      double share = percent / fullPercent;
      String wanted = colored && percent > 0 ? ColorScale.VIRIDIS.escapeCodeAt(share) : PLAIN;
      bars.append(wanted.equals(color) ? "" : wanted).append(bar(share));
      color = wanted;
    }
    return bars.append(color.equals(PLAIN) ? "" : PLAIN).toString();
  }

  private static char bar(double share) {
    if (Double.isNaN(share)) {
      return ' ';
    }
    return share == 0 ? '·' : BARS.charAt((int) Math.ceil(share * BARS.length()) - 1);
  }
}
