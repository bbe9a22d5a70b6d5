package io.rankgrove.readers.internal.pprof;

import io.rankgrove.model.Metric;
import io.rankgrove.readers.internal.FragmentMaker;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tells a snapshot of a process from a profile of a period. The format does not say which it is,
 * but its writers agree on the names of sample types, and give only a period a duration.
 */
public final class ProfileMoment {
  private static final Pattern GAUGE =
      Pattern.compile(
          "inuse_.*|goroutines?|goroutineleak|threadcreate|objects|space|live|heap-(space|live-.*)");
  static final Pattern COUNTED_FROM_START = Pattern.compile("alloc_.*|contentions|delay");

  /** Go's block and mutex profiles have the same types. The latter's stacks end at the release. */
  private static final Pattern RELEASE =
      Pattern.compile(".*([Uu]nlock|LostContendedRuntimeLock).*");

  private ProfileMoment() {}

  /** Whether a sample type is a level, such as the memory in use. */
  public static boolean isGauge(String type) {
    return GAUGE.matcher(type).matches();
  }

  /** Whether a sample type counts from the process's start, unless its profile has a duration. */
  public static boolean isCounter(String type) {
    return COUNTED_FROM_START.matcher(type).matches();
  }

  /** Takes the names of the functions in which its stacks end. */
  static FragmentMaker.Moment of(ProfileTables tables, Stream<String> leaves) throws IOException {
    List<String> types = tables.metrics().stream().map(Metric::name).sorted().toList();
    boolean period = tables.number(ProfileTables.DURATION_NANOS) > 0;
    Set<String> adding =
        types.stream()
            .filter(GAUGE.asMatchPredicate().negate())
            .filter(type -> period || !COUNTED_FROM_START.matcher(type).matches())
            .collect(Collectors.toSet());
    String kind = "pprof " + types + period + tables.mainBinary();
    if (types.contains("contentions")) {
      List<String> ends = leaves.toList();
      if (ends.isEmpty()) {
        return FragmentMaker.Moment.NONE;
      }
      kind +=
          ends.stream().filter(RELEASE.asMatchPredicate()).count() * 2 > ends.size()
              ? " mutex"
              : " block";
    }
    return adding.size() == types.size()
        ? FragmentMaker.Moment.NONE
        : new FragmentMaker.Moment(kind, tables.number(ProfileTables.TIME_NANOS), adding);
  }
}
