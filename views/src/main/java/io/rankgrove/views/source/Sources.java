package io.rankgrove.views.source;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobNames;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.readers.Profiles;
import io.rankgrove.readers.ReadOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Opens what users call a SOURCE on this machine: a file, a directory, or {@code -} for standard
 * input. Each is read once, however often it is named. Not thread-safe.
 */
public final class Sources {
  /** Before the name of a part of a request's body, this makes a source of the HTTP API. */
  public static final String UPLOAD = "upload:";

  private static final String JOB = "job:";
  private static final Pattern BARE_WORD = Pattern.compile("\\w[\\w-]*(\\.\\d+)?");

  private final ReadOptions options;
  private final Consumer<String> notes;
  private final Map<String, JobData> opened = new HashMap<>();

  /** Takes a receiver for the lines that tell the user how files were grouped. */
  public Sources(ReadOptions options, Consumer<String> notes) {
    this.options = options;
    this.notes = notes;
  }

  /** The name in {@code job:NAME}; nothing for any other source. */
  public static Optional<String> jobName(String source) {
    return source.startsWith(JOB)
        ? Optional.of(JobNames.check(source.substring(JOB.length())))
        : Optional.empty();
  }

  /**
   * Reads and merges a source that is no job.
   *
   * @throws BadInputException naming the file, the place and the cause
   */
  public JobData open(String source) {
    return opened.computeIfAbsent(source, this::read);
  }

  /** The path of a source that is no job. A bare word that names no file may be meant as a job. */
  public static Path path(String source) {
    if (source.isEmpty()) {
      throw new BadInputException("the source is empty; name a file, a directory or job:NAME");
    }
    Path path = Path.of(source);
    if (BARE_WORD.matcher(source).matches() && Files.notExists(path)) {
      throw new BadInputException(
          source + ": no such file or directory; for a job, write job:" + source);
    }
    return path;
  }

  private JobData read(String source) {
    Profiles profiles = Profiles.open(List.of(path(source)), options);
    profiles.notes().forEach(notes);
    return profiles.merge().data();
  }
}
