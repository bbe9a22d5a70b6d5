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

  static ReportFormat of(Given given) {
    return given.choice(Setting.FORMAT, values()).orElse(JSON);
  }
}
