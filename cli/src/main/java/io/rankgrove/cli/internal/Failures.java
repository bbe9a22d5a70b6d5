package io.rankgrove.cli.internal;

import io.rankgrove.client.UnreachableException;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.views.option.CommandLineWording;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** Turns whatever a command throws into one line and an exit code. */
public final class Failures {
  private Failures() {}

  /** Tells the user, and returns the exit code. */
  static int report(Throwable thrown, Terminal terminal) {
    terminal.error(describe(thrown));
    if (terminal.debugging()) {
      thrown.printStackTrace(terminal.err());
    }
    Throwable failure = unwrap(thrown);
    boolean badInput =
        failure instanceof BadInputException
            || failure instanceof InvalidPathException
            || failure instanceof NoSuchFileException
            || failure instanceof AccessDeniedException;
    return badInput ? ExitCode.BAD_INPUT : ExitCode.FAILURE;
  }

  /** What went wrong, for a user. */
  public static String describe(Throwable thrown) {
    Throwable failure = unwrap(thrown);
    if (failure instanceof OutOfMemoryError) {
      return "out of memory with a heap of "
          + (Runtime.getRuntime().maxMemory() >> 20)
          + " MiB; give it more, as in JAVA_OPTS=-Xmx8g";
    }
    if (failure instanceof InterruptedException) {
      return "interrupted";
    }
    if (failure instanceof FileSystemException file && file.getReason() == null) {
      return file.getFile() + ": " + ReadErrors.reason(file);
    }
    if (failure instanceof BadInputException refusal) {
      return refusal.message().in(CommandLineWording.FLAGS);
    }
    boolean writtenForUsers =
        failure instanceof OperationFailedException
            || failure instanceof UnreachableException
            || failure instanceof InvalidPathException
            || failure instanceof IOException;
    if (writtenForUsers && failure.getMessage() != null) {
      return failure.getMessage();
    }
    return "unexpected failure: "
        + failure.toString().replace('\n', ' ')
        + "; RANKGROVE_DEBUG=1 shows where";
  }

  private static Throwable unwrap(Throwable thrown) {
    Throwable failure = thrown;
    while ((failure instanceof UncheckedIOException
            || failure instanceof CompletionException
            || failure instanceof ExecutionException)
        && failure.getCause() != null) {
      failure = failure.getCause();
    }
    return failure;
  }
}
