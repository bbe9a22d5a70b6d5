package io.rankgrove.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.ReadErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads the small files that options name. */
public final class TextFiles {
  private static final int MAX_BYTES = 1 << 20;

  private TextFiles() {}

  public static String read(String option, Path file) {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    } catch (IOException e) {
      throw new BadInputException(
          "cannot read "
              + option
              + ": "
              + (e instanceof FileSystemException failure
                  ? file + ": " + ReadErrors.reason(failure)
                  : e.getMessage()),
          e);
    }
    String text = new String(bytes, UTF_8);
    if (bytes.length > MAX_BYTES || text.indexOf('\0') >= 0) {
      throw new BadInputException(option + " " + file + " is not UTF-8 text of up to 1 MiB");
    }
    return text.replace("\uFEFF", "");
  }
}
