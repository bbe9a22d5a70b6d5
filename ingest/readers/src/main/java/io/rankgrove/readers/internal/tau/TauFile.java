package io.rankgrove.readers.internal.tau;

import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Lines;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.RunMetadata;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One metric of one thread, in a file named {@code profile.RANK.CONTEXT.THREAD}. */
record TauFile(Input input, int rank, int thread) {
  private static final String METRIC_DIRECTORY = "MULTI__";

  /** Among the files of one thread: by the start of their run, and a run's profile last. */
  static final Comparator<TauFile> EARLIEST_FIRST =
      Comparator.comparingDouble(
              (TauFile file) -> RunMetadata.number(file.header().metadata(), "Starting Timestamp"))
          .thenComparing(file -> !file.isDump())
          .thenComparingLong(file -> file.input().modifiedNs());

  private static final Pattern NAME =
      Pattern.compile("(?:profile|dump(?:__.*__)?)\\.(\\d{1,9})\\.(\\d{1,4})\\.(\\d{1,5})$");
  private static final Pattern AGGREGATES = Pattern.compile("\\d+\\s+aggregates");

  /** TAU has contexts for processes that share a rank, which are rare. */
  private static final int THREADS_OF_A_CONTEXT = 100_000;

  /** A file of another name, such as standard input, is thread 0 of rank 0. */
  static TauFile of(Input input) {
    Matcher name = NAME.matcher(input.fileName());
    if (!name.find()) {
      return new TauFile(input, 0, 0);
    }
    return new TauFile(
        input,
        Integer.parseInt(name.group(1)),
        Integer.parseInt(name.group(2)) * THREADS_OF_A_CONTEXT + Integer.parseInt(name.group(3)));
  }

  static boolean isProfileName(String fileName) {
    return NAME.matcher(fileName).matches();
  }

  /** Whether TAU wrote it in mid-run, perhaps with the date in its name. */
  boolean isDump() {
    return input.fileName().startsWith("dump");
  }

  static boolean isMetricDirectory(Path path) {
    return String.valueOf(path.getFileName()).startsWith(METRIC_DIRECTORY);
  }

  /** The directory that the run was written to. */
  Path runDirectory() {
    Path parent = input.path().toAbsolutePath().normalize().resolveSibling("");
    return isMetricDirectory(parent) ? parent.resolveSibling("") : parent;
  }

  TauHeader header() {
    return ReadErrors.naming(
        input.name(),
        () -> {
          try (Lines lines = input.lines()) {
            return TauHeader.read(lines);
          }
        });
  }

  /** Lines of one name add up, and a timer without calls did not run on this thread. */
  Collection<Timer> timers() throws IOException {
    Map<List<String>, Timer> timers = new LinkedHashMap<>();
    try (Lines lines = input.lines()) {
      int count = TauHeader.read(lines).timers();
      for (int read = 0; read < count; read++) {
        String line = lines.require("timer " + (read + 1) + " of " + count);
        if (!lines.isTerminated()) {
          throw lines.problem(
              "the file ends within it; it was cut short or is still being written");
        }
        Timer timer = Timer.parse(line, lines);
        if (timer.calls() > 0) {
          timers.merge(timer.frames(), timer, (earlier, again) -> earlier.plus(again, 1));
        }
      }
      if (!AGGREGATES.matcher(lines.require("its count of aggregates").strip()).matches()) {
        throw lines.problem(
            "'0 aggregates' must follow the header's count of " + count + " timers");
      }
    }
    return timers.values();
  }
}
