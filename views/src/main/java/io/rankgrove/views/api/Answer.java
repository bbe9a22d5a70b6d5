package io.rankgrove.views.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.views.text.ReportFormat;
import io.rankgrove.views.text.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Collectors;

/**
 * An answer that is ready to be written.
 *
 * @param warnings those that the body has no place for, so that the caller must give them
 * @param failedGate whether a diff was given a limit and is past it
 */
public record Answer(
    String contentType, long estimatedBytes, List<String> warnings, boolean failedGate, Body body) {
  /** The HTTP header that a reply has, with the value "failed", for a failed gate. */
  public static final String GATE_HEADER = "Rankgrove-Gate";

  /** Writes and flushes, and leaves the stream open. */
  @FunctionalInterface
  public interface Body {
    void writeTo(OutputStream out) throws IOException;
  }

  /** CSV or JSON. Only the JSON is expected to hold the warnings. */
  public static Answer forPrograms(
      ReportFormat format,
      long estimatedBytes,
      List<String> warnings,
      boolean failedGate,
      Body csv,
      Body json) {
    return format == ReportFormat.CSV
        ? new Answer(format.contentType, estimatedBytes, warnings, failedGate, csv)
        : new Answer(format.contentType, estimatedBytes, List.of(), failedGate, json);
  }

  /** Lines for a terminal, in which users' text cannot steer it. */
  public static Answer table(List<String> lines, boolean failedGate) {
    return verbatim(lines.stream().map(Text::printable).toList(), failedGate);
  }

  /** Lines whose escape codes are all meant. */
  public static Answer verbatim(List<String> lines, boolean failedGate) {
    byte[] bytes =
        lines.stream().map(line -> line + "\n").collect(Collectors.joining()).getBytes(UTF_8);
    return new Answer(
        ReportFormat.TABLE.contentType,
        bytes.length,
        List.of(),
        failedGate,
        out -> {
          out.write(bytes);
          out.flush();
        });
  }
}
