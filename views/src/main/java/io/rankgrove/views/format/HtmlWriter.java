package io.rankgrove.views.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.RunInfo;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.text.JsonOutput;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/**
 * Writes the web page's flame graph and table as one file that needs no other. Its policy allows
 * its own script and styles by their hashes, and nothing else.
 */
final class HtmlWriter {
  /** About the size of what stands around the data. */
  static final long FRAME_BYTES = 150_000;

  private static final ExportedPage PAGE =
      ServiceLoader.load(ExportedPage.class).findFirst().orElseThrow();
  private static final String SCRIPT = PAGE.script();
  private static final String STYLES = PAGE.styles();
  private static final String POLICY =
      ("default-src 'none'; script-src '%s'; style-src '%s'; base-uri 'none'; form-action 'none';"
              + " require-trusted-types-for 'script'; trusted-types 'none'")
          .formatted(hash(SCRIPT), hash(STYLES));

  private static final String BEFORE_DATA =
      """
      <!doctype html>
      <html lang="en">
      <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="%s">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>Rankgrove</title>
      <style>%s</style>
      </head>
      <body>
      <noscript>This profile needs JavaScript. Save it and open it in a browser.</noscript>
      <script type="application/json" id="run">
      """
          .formatted(POLICY, STYLES);

  private static final String AFTER_DATA =
      "</script>\n<script type=\"module\">" + SCRIPT + "</script>\n</body>\n</html>\n";

  private HtmlWriter() {}

  static void write(StyledFrame view, OutputStream out) throws IOException {
    out.write(BEFORE_DATA.getBytes(UTF_8));
    describe(view, new WithoutTags(out));
    for (Map.Entry<String, Answer.Body> report : view.derivation().reports().entrySet()) {
      startData(report.getKey(), out);
      report.getValue().writeTo(new WithoutTags(out));
    }
    startData("profile", out);
    CompactWriter.write(view, columns(view), new WithoutTags(out));
    out.write(AFTER_DATA.getBytes(UTF_8));
    out.flush();
  }

  /** The chosen metrics in both forms; or else the default one first, and then all that add up. */
  static List<Column> columns(StyledFrame view) {
    return Stream.of(
            ColumnChoice.leading(view, true),
            ColumnChoice.inBothForms(view),
            ColumnChoice.plain(view))
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  private static void startData(String id, OutputStream out) throws IOException {
    out.write(
        ("</script>\n<script type=\"application/json\" id=\"" + id + "\">\n").getBytes(UTF_8));
  }

  private static void describe(StyledFrame view, OutputStream out) throws IOException {
    RunInfo run = view.frame().run();
    try (JsonGenerator json = JsonOutput.open(out)) {
      json.writeStartObject();
      JobStatus status = run.status();
      if (status != null) {
        json.writeStringField("job", status.job());
        json.writeStringField("state", status.state().word());
        json.writeNumberField("ranks", status.ranks().size());
      }
      JsonOutput.texts(json, "parameters", run.parameters());
      json.writeStringField("options", String.join(" ", view.derivation().options()));
      json.writeEndObject();
    }
  }

  private static String hash(String inline) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(inline.getBytes(UTF_8));
      return "sha256-" + Base64.getEncoder().encodeToString(digest);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** JSON has a less-than sign only in a string, and an escaped one cannot end the element. */
  private static final class WithoutTags extends FilterOutputStream {
    private static final byte[] ESCAPED = "\\u003c".getBytes(UTF_8);

    WithoutTags(OutputStream out) {
      super(out);
    }

    @Override
    public void write(int one) throws IOException {
      write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      int written = offset;
      for (int at = offset; at < offset + length; at++) {
        if (bytes[at] == '<') {
          out.write(bytes, written, at - written);
          out.write(ESCAPED);
          written = at + 1;
        }
      }
      out.write(bytes, written, offset + length - written);
    }
  }
}
