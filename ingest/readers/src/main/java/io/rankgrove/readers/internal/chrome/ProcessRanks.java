package io.rankgrove.readers.internal.chrome;

import io.rankgrove.readers.internal.trace.Lane;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds which processes of a trace are ranks, as in one that was merged from those of a job. */
final class ProcessRanks {
  /** A rank within a node or a group of the job, or that of a matrix. */
  private static final String OTHER_KIND = "(?:local|node|group|lora|(?<![a-z])[cdept]p)[-_ ]?";

  private static final Pattern RANK =
      Pattern.compile("(?i)(?<![a-z]|" + OTHER_KIND + ")rank[-_.:=#\\h]{0,2}(\\d{1,9})(?!\\d)");

  private final Map<String, Integer> named = new HashMap<>();
  private final Set<String> seen = new HashSet<>();
  private final Set<String> parallel = new HashSet<>();

  void note(Event event) {
    if (seen.add(event.process)) {
      noteName(event.process, event.process);
    }
    if (event.phase.equals("M") && event.name.startsWith("process_")) {
      noteName(event.process, event.givenName);
    } else if (isParallel(event.name) && !EventReader.ON_DEVICE.contains(event.category)) {
      parallel.add(event.process);
    }
  }

  /** By process, where the trace calls it such as "rank 3". */
  Map<String, Integer> named() {
    return named;
  }

  /** Ranks in the order of their ids, if every one of the processes communicates as ranks do. */
  Map<String, Integer> counted(Set<String> processes) {
    Map<String, Integer> ranks = new HashMap<>();
    if (parallel.containsAll(processes)) {
      processes.stream().sorted(Lane.NUMBERS).forEach(process -> ranks.put(process, ranks.size()));
    }
    return ranks;
  }

  private void noteName(String process, String name) {
    Matcher rank = RANK.matcher(name);
    if (rank.find()) {
      named.put(process, Integer.parseInt(rank.group(1)));
    }
  }

  private static boolean isParallel(String name) {
    return name.startsWith("MPI_") || name.startsWith("nccl") || name.startsWith("gloo:");
  }
}
