package io.rankgrove.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.ErrorManager;
import java.util.logging.FileHandler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.slf4j.LoggerFactory;

/** Where the libraries' logs go. It is one setting for the whole process. */
public final class Logging {
  private static final int FILE_BYTES = 8 << 20;
  private static final int FILES_KEPT = 3;

  /**
   * Held, since a logger that is collected forgets its level. The broker's package is left out:
   * Kafka logs under the names of our subclasses.
   */
  private static final List<Logger> WITH_NOTES =
      List.of(Logger.getLogger("io.rankgrove.server"), Logger.getLogger("io.rankgrove.merge"));

  /** It logs an error when a group does not exist yet, as at every first start. */
  private static final Logger GROUP_QUERIES =
      Logger.getLogger("org.apache.kafka.clients.admin.internals.DescribeConsumerGroupsHandler");

  private Logging() {}

  public static void silence() {
    LogManager.getLogManager().reset();
    Logger.getLogger("").setLevel(Level.OFF);
  }

  /** Call it before threads start that log: SLF4J prints warnings if two set it up at once. */
  public static void prepareForThreads() {
    LoggerFactory.getILoggerFactory();
  }

  /**
   * Writes warnings, errors and our own notes, such as deletions, to rotated files, and returns the
   * current one.
   */
  public static Path toFilesIn(Path directory) throws IOException {
    Files.createDirectories(directory);
    System.setProperty(
        "java.util.logging.SimpleFormatter.format", "%1$tFT%1$tT.%1$tL%1$tz %4$s %3$s: %5$s%6$s%n");
    String pattern = directory.toString().replace("%", "%%") + "/serve.%g.log";
    FileHandler files = new FileHandler(pattern, FILE_BYTES, FILES_KEPT, true);
    files.setEncoding(UTF_8.name());
    // By default, a log that cannot be written puts a stack trace on the terminal.
    files.setErrorManager(
        new ErrorManager() {
          @Override
          public synchronized void error(String message, Exception cause, int code) {}
        });
    files.setFormatter(new SimpleFormatter());
    Logger root = Logger.getLogger("");
    root.addHandler(files);
    if (root.getLevel().equals(Level.OFF)) {
      root.setLevel(Level.WARNING);
      GROUP_QUERIES.setLevel(Level.OFF);
      WITH_NOTES.forEach(logger -> logger.setLevel(Level.INFO));
    }
    return directory.resolve("serve.0.log");
  }
}
