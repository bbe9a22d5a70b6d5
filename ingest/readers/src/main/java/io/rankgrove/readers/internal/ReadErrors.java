package io.rankgrove.readers.internal;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.zip.ZipException;

/** Reports any error in a file as one line: its name, the place and the cause. */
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

  /** Does the work, and prefixes any error with the file's name. */
  public static <T> T naming(String file, Work<T> work) {
    try {
      return work.run();
    } catch (IOException | BadInputException e) {
      throw named(file, placed(e));
    }
  }

  public static BadInputException in(String file, String cause) {
    return in(file, Message.text(cause));
  }

  public static BadInputException in(String file, Message cause) {
    return named(file, new BadInputException(cause));
  }

  /** A fault at a place in a file, such as "line 3". {@link #naming} adds the file. */
  public static BadInputException at(String place, String cause) {
    return at(place, new BadInputException(cause));
  }

  public static BadInputException at(String place, BadInputException cause) {
    return cause.after(place + ": ").atPlace(place);
  }

  private static BadInputException named(String file, BadInputException cause) {
    Message message = Message.of("%s: %s", file, cause.message());
    return new BadInputException(message.mapText(ReadErrors::oneLine), cause).inFile(file);
  }

  private static BadInputException placed(Exception e) {
    if (!(e instanceof JsonProcessingException json)) {
      return e instanceof BadInputException own ? own : new BadInputException(describe(e), e);
    }
    BadInputException cause =
        json.getCause() instanceof BadInputException own
            ? own
            : new BadInputException(describeJson(json), json);
    JsonLocation at = json.getLocation();
    return at == null
        ? cause
        : at("line " + at.getLineNr() + ", column " + at.getColumnNr(), cause);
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

  /** Why a file cannot be used, without its name. */
  public static String reason(FileSystemException failure) {
    if (failure instanceof NoSuchFileException) {
      return "no such file or directory";
    }
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    }
    return Objects.requireNonNullElse(
        failure.getReason(),
        failure instanceof FileAlreadyExistsException ? "a file is in the way" : "cannot be used");
  }

  private static String describe(Exception e) {
    if (e instanceof FileSystemException failure) {
      return reason(failure);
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
    return Json.isEndOfInput(e)
        ? describe(new EOFException())
        : message.replaceAll(" \\(for \\w+ starting at .*|, from `[^`]*`|: enable `.*", "");
  }
}
