package io.rankgrove.readers.internal;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.rankgrove.model.BadInputException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.zip.ZipException;

/** Words whatever goes wrong with a file as one line: its name, the place and the cause. */
public final class ReadErrors {
  public static final String CUT_SHORT =
      "the file ends too early; it was cut short or is still being written";

  private static final int NAMES_LISTED = 8;

  private ReadErrors() {}

  /** Work on one file. */
  @FunctionalInterface
  public interface Work<T> {
    T run() throws IOException;
  }

  /** Does the work, and puts the file's name before what it complains of. */
  public static <T> T naming(String file, Work<T> work) {
    try {
      return work.run();
    } catch (IOException | BadInputException e) {
      throw new BadInputException(oneLine(file + ": " + describe(e)), e);
    }
  }

  public static BadInputException in(String file, String cause) {
    return new BadInputException(oneLine(file + ": " + cause));
  }

  /** The first few names, and how many more there are. */
  public static String some(Collection<String> names) {
    int more = names.size() - NAMES_LISTED;
    return oneLine(names.stream().limit(NAMES_LISTED).collect(Collectors.joining(", ")))
        + (more > 0 ? " and " + more + " more" : "");
  }

  /** Messages quote the input, whose control characters must not reach a terminal. */
  public static String oneLine(String text) {
    return text.replaceAll("\\p{Cc}", "?");
  }

  private static String describe(Exception e) {
    if (e instanceof JsonProcessingException json) {
      return describeJson(json);
    }
    if (e instanceof NoSuchFileException) {
      return "no such file or directory";
    }
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (e instanceof FileSystemException failure && failure.getReason() != null) {
      return failure.getReason();
    }
    if (e instanceof EOFException) {
      return CUT_SHORT;
    }
    String message = Objects.toString(e.getMessage(), "it cannot be read");
    return e instanceof ZipException ? "the gzip data is corrupt: " + message : message;
  }

  private static String describeJson(JsonProcessingException e) {
    String message = Objects.toString(e.getOriginalMessage(), "not JSON");
    // Jackson's asides in brackets speak of its own settings.
    String cause =
        Json.isEndOfInput(e)
            ? describe(new EOFException())
            : message.replaceAll(" \\(for \\w+ starting at .*|, from `[^`]*`|: enable `.*", "");
    JsonLocation at = e.getLocation();
    return at == null
        ? cause
        : "line " + at.getLineNr() + ", column " + at.getColumnNr() + ": " + cause;
  }
}
