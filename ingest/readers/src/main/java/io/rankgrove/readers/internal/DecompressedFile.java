package io.rankgrove.readers.internal;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A regular file with an input's decompressed content. Closing removes it if it is a copy.
 * Otherwise it is the user's own file, so open it only to read.
 */
public record DecompressedFile(Path path, boolean copy) implements Closeable {

  static DecompressedFile inPlace(Path file) {
    return new DecompressedFile(file, false);
  }

  static DecompressedFile copyOf(InputStream content) throws IOException {
    Path file = Files.createTempFile("rankgrove-", ".unpacked");
    try (OutputStream out = Files.newOutputStream(file)) {
      content.transferTo(out);
    } catch (IOException | RuntimeException e) {
      Files.delete(file);
      throw e;
    }
    return new DecompressedFile(file, true);
  }

  @Override
  public void close() throws IOException {
    if (copy) {
      Files.deleteIfExists(path);
    }
  }
}
