package io.rankgrove.cli.internal;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * The process's standard output. Unlike {@code System.out} it reports a full disk. A closed pipe is
 * no failure: the rest is dropped and the command ends with its own exit code, so a gate that is
 * piped into {@code head} still fails.
 */
final class StandardOutput extends OutputStream {
  private final FileOutputStream file = new FileOutputStream(FileDescriptor.out);
  private volatile boolean readerGone;

  boolean readerGone() {
    return readerGone;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (readerGone) {
      return;
    }
    try {
      file.write(bytes, offset, length);
    } catch (IOException e) {
      if (!isPipe()) {
        throw new IOException("cannot write the results: " + e.getMessage(), e);
      }
      readerGone = true;
    }
  }

  /**
   * A pipe has no position. The failure's message would not do, as it is in the user's language.
   */
  private boolean isPipe() {
    try {
      return file.getChannel().position() < 0;
    } catch (IOException e) {
      return true;
    }
  }
}
