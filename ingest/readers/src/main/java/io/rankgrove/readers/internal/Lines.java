package io.rankgrove.readers.internal;

import io.rankgrove.model.BadInputException;
import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** The lines of a text with their numbers. Blank lines are skipped. */
public final class Lines implements Closeable {
  /** Far above a call path at the limits' depth with labels of a usual size. */
  private static final int MOST_CHARACTERS = 32 << 20;

  private final Reader text;
  private final char[] buffer = new char[1 << 14];
  private final StringBuilder line = new StringBuilder();
  private int position;
  private int end;
  private long number;
  private boolean terminated;
  private boolean afterReturn;

  Lines(Reader text) {
    this.text = text;
  }

  /** The next line that is not blank, without its line end; null at the end of the file. */
  public @Nullable String next() throws IOException {
    while (readLine()) {
      String found = line.toString();
      if (!found.isBlank()) {
        return found;
      }
    }
    return null;
  }

  /** The next line that is not blank. The end of the file is a fault. */
  public String require(String what) throws IOException {
    String found = next();
    if (found == null) {
      throw problem(
          "the file ends before " + what + "; it was cut short or is still being written");
    }
    return found;
  }

  /** The number of the line read last, from 1. */
  public long number() {
    return number;
  }

  /** Whether the line read last had a line end, which that of a file cut short has not. */
  public boolean isTerminated() {
    return terminated;
  }

  /** A fault in the line read last. */
  public BadInputException problem(String cause) {
    return problem(new BadInputException(cause));
  }

  public BadInputException problem(BadInputException cause) {
    return ReadErrors.at("line " + number, cause);
  }

  @Override
  public void close() throws IOException {
    text.close();
  }

  private boolean readLine() throws IOException {
    if (afterReturn && fill() && buffer[position] == '\n') {
      position++;
    }
    if (!fill()) {
      return false;
    }
    number++;
    line.setLength(0);
    terminated = false;
    while (!terminated && fill()) {
      int start = position;
      while (position < end && buffer[position] != '\n' && buffer[position] != '\r') {
        position++;
      }
      if (line.length() + position - start > MOST_CHARACTERS) {
        throw problem("it is longer than the limit of " + MOST_CHARACTERS + " characters");
      }
      line.append(buffer, start, position - start);
      if (position < end) {
        terminated = true;
        afterReturn = buffer[position++] == '\r';
      }
    }
    return true;
  }

  private boolean fill() throws IOException {
    if (position == end) {
      position = 0;
      end = Math.max(0, text.read(buffer));
    }
    return position < end;
  }
}
