package io.rankgrove.cli.internal.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.cli.internal.Failures;
import io.rankgrove.model.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads the small files that options name. */
final class TextFiles {
  private static final int MAX_BYTES = 1 << 20;

  private TextFiles() {}

  static String read(String option, Path file) {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    } catch (IOException e) {
      throw new BadInputException("cannot read " + option + ": " + Failures.describe(e), e);
    }
    String text = new String(bytes, UTF_8);
    if (bytes.length > MAX_BYTES || text.indexOf('\0') >= 0) {
      throw new BadInputException(option + " " + file + " is not UTF-8 text of up to 1 MiB");
    }
    return text.replace("\uFEFF", "");
  }
}
