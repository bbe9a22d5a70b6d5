package io.rankgrove.views.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.views.api.Answer;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.CommonOptions;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.parquet.ParquetFile;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** How a report is written. */
public enum ReportFormat {
  TABLE("text/plain; charset=utf-8"),
  JSON("application/json"),
  CSV("text/csv; charset=utf-8"),
  PARQUET(ParquetFile.CONTENT_TYPE);

  public static final Option<ReportFormat> OPTION =
      Option.choice(
          CommonOptions.FORMAT, values(), "The default is table in a command and json over HTTP.");

  /** How many paths a table shows unless told otherwise. */
  public static final int TABLE_ROWS = 20;

  public final String contentType;

  ReportFormat(String contentType) {
    this.contentType = contentType;
  }

  /** Whether it holds only rows, and no document around them. */
  public boolean isFlat() {
    return this == CSV || this == PARQUET;
  }

  public boolean isBinary() {
    return this == PARQUET;
  }

  /** The rows in a flat format, or else the JSON, which alone is expected to hold the warnings. */
  public Answer forPrograms(
      long estimatedBytes, List<String> warnings, Supplier<Records<?>> rows, Answer.Body json) {
    Answer.Body body =
        switch (this) {
          case CSV -> out -> rows.get().writeCsv(out);
          case PARQUET -> out -> rows.get().writeParquet(out);
          default -> json;
        };
    return Answer.of(contentType, estimatedBytes, isFlat() ? warnings : List.of(), body);
  }

  /** Lines for a terminal, in which users' text cannot steer it. */
  public static Answer table(List<String> lines) {
    return coloredTable(lines.stream().map(Text::printable).toList());
  }

  /** Lines whose escape codes are all meant. */
  public static Answer coloredTable(List<String> lines) {
    byte[] bytes =
        lines.stream().map(line -> line + "\n").collect(Collectors.joining()).getBytes(UTF_8);
    return Answer.of(
        TABLE.contentType,
        bytes.length,
        List.of(),
        out -> {
          out.write(bytes);
          out.flush();
        });
  }

  /** How many paths to give unless told otherwise. */
  public int defaultRows() {
    return this == TABLE ? TABLE_ROWS : Integer.MAX_VALUE;
  }

  public static ReportFormat of(Arguments given) {
    return given.get(OPTION).orElse(JSON);
  }
}
