package io.rankgrove.readers.internal.trace;

import io.rankgrove.readers.internal.Input;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * PyTorch's {@code tensorboard_trace_handler} writes a file for each rank and cycle of the
 * profiler's schedule into one directory, with the time of writing in its name.
 */
final class ProfilerCycles {
  private static final Pattern STAMP = Pattern.compile("\\.(\\d+)\\.pt\\.trace\\.json(\\.gz)?$");

  private ProfilerCycles() {}

  /** The files of each cycle, oldest first; none unless all are so named and no rank lacks one. */
  static List<List<Input>> of(Collection<List<Input>> byRank) {
    int count = byRank.iterator().next().size();
    if (byRank.stream().anyMatch(files -> files.size() != count)
        || byRank.stream().flatMap(List::stream).anyMatch(file -> stamp(file).isEmpty())) {
      return List.of();
    }
    Comparator<Input> byStamp = Comparator.comparing(file -> stamp(file).orElseThrow());
    List<List<Input>> sorted =
        byRank.stream().map(files -> files.stream().sorted(byStamp).toList()).toList();
    return IntStream.range(0, count)
        .mapToObj(cycle -> sorted.stream().map(files -> files.get(cycle)).toList())
        .toList();
  }

  private static Optional<BigInteger> stamp(Input file) {
    Matcher found = STAMP.matcher(file.fileName());
    return found.find() ? Optional.of(new BigInteger(found.group(1))) : Optional.empty();
  }
}
