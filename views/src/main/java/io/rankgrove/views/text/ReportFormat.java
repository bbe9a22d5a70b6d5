package io.rankgrove.views.text;

import io.rankgrove.views.option.Given;
import io.rankgrove.views.option.Setting;

/** How a report is written. */
public enum ReportFormat {
  TABLE("text/plain; charset=utf-8"),
  JSON("application/json"),
  CSV("text/csv; charset=utf-8");

  /** How many paths a table shows unless told otherwise. */
  public static final int TABLE_ROWS = 20;

  public final String contentType;

  ReportFormat(String contentType) {
    this.contentType = contentType;
  }

  /** How many paths to give unless told otherwise. */
  public int defaultRows() {
    return this == TABLE ? TABLE_ROWS : Integer.MAX_VALUE;
  }

  public static ReportFormat of(Given given) {
    return given.choice(Setting.FORMAT, values()).orElse(JSON);
  }
}
