package io.rankgrove.query.internal.report;

/** How a report is written. */
enum ReportFormat {
  TABLE("text/plain; charset=utf-8"),
  JSON("application/json"),
  CSV("text/csv; charset=utf-8");

  /** How many paths a table shows unless told otherwise. */
  static final int TABLE_ROWS = 20;

  final String contentType;

  ReportFormat(String contentType) {
    this.contentType = contentType;
  }

  /** How many paths to give unless told otherwise. */
  int defaultRows() {
    return this == TABLE ? TABLE_ROWS : Integer.MAX_VALUE;
  }

  static ReportFormat of(Given given) {
    return given.choice(Setting.FORMAT, values()).orElse(JSON);
  }
}
