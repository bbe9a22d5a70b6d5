package io.rankgrove.views.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobNames;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.model.internal.names.RunCriteria;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What users call a SOURCE: a job, an upload, a file, a directory, or {@code -} for standard input.
 */
public final class SourceNames {
  public static final String JOB = "job:";

  /** Before the name of a part of a request's body, this makes a source of the HTTP API. */
  public static final String UPLOAD = "upload:";

  private static final Pattern BARE_WORD = Pattern.compile("\\w[\\w-]*(\\.\\d+)?");

  private SourceNames() {}

  public static boolean isJob(String source) {
    return jobName(source).isPresent();
  }

  /** What follows {@code job:}, for a {@link JobSelector}; nothing for any other source. */
  public static Optional<String> jobName(String source) {
    return source.startsWith(JOB)
        ? Optional.of(checked(source.substring(JOB.length())))
        : Optional.empty();
  }

  /**
   * What follows a job's name, such as a value after {@code #}, is not bound by the rule for names.
   */
  public static String checked(String selector) {
    int end = 1;
    while (end < selector.length() && "@#".indexOf(selector.charAt(end)) < 0) {
      end++;
    }
    JobNames.check(selector.substring(0, Math.min(end, selector.length())));
    return selector;
  }

  /**
   * Which choices of runs hold for jobs. Beside files, a bare name is that of a run among those
   * files.
   */
  public static List<String> choicesForJobs(List<String> choices, boolean besideFiles) {
    return besideFiles ? new RunCriteria(choices).values() : choices;
  }

  /** The name of a part that carries a run's label whole, slashes included. */
  public static String partFor(String label) {
    return URLEncoder.encode(label, UTF_8).replace("+", "%20");
  }

  /** The reverse, from {@code upload:PART}. A percent sign that escapes nothing stays. */
  public static String labelOfUpload(String source) {
    String part = source.substring(UPLOAD.length());
    return URLDecoder.decode(
        part.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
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
}
