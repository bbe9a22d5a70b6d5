package io.rankgrove.model.internal.trend;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.diff.OverRanks;
import io.rankgrove.model.diff.RunProfile;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.model.internal.tree.NamePaths;
import io.rankgrove.model.scaling.internal.NumberTexts;
import io.rankgrove.model.scaling.internal.RunWarnings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads runs one at a time, into the paths and the unit that they share. */
public final class TrendRuns {
  /** Where Adiak, Caliper, TAU, pprof and pyinstrument put the start, each in its own unit. */
  private static final List<String> START_KEYS =
      List.of("launchdate", "starttime.sec", "Starting Timestamp", "time_nanos", "start_time");

  private static final double MS_IN_1980 = 3.2e11;
  private static final int LONGEST_METADATA = 200;

  private final NamePaths paths = new NamePaths();
  private final List<TrendRun> runs = new ArrayList<>();
  private final Set<TrendRun> stalled = Collections.newSetFromMap(new IdentityHashMap<>());
  private final RunWarnings warnings = new RunWarnings();
  private final List<LeftOut> leftOut = new ArrayList<>();
  private final @Nullable String metric;
  private final OverRanks over;
  private @Nullable RunProfile first;
  private long valuesKept;

  /** A run that is not part of the series. */
  public record LeftOut(String source, String reason) {}

  /**
   * Leaves out the runs that are unreadable or are not whole, since part of a run would look like a
   * step down. One bad night must not hide the others.
   *
   * @param sources at least two
   * @param metric null for the first run's default
   * @throws BadInputException if most cannot be read, or fewer than two are left
   */
  public TrendRuns(
      List<TrendSource> sources, @Nullable String metric, OverRanks over, Limits limits) {
    this.metric = metric;
    this.over = over;
    BadInputException firstFault = null;
    int faults = 0;
    for (TrendSource source : sources) {
      try {
        read(source);
      } catch (BadInputException e) {
        if (e.limit().isPresent()) {
          throw e;
        }
        String name = source.run().name();
        if (firstFault == null) {
          firstFault = e.file().isPresent() ? e : e.after("in " + name + ", ");
        }
        faults++;
        leaveOut(name, e.message().toString());
      }
      limits.check(Limit.NODES, paths.size(), "the number of different paths");
      limits.check(Limit.FRAME_VALUES, valuesKept, "the number of paths in all runs");
    }
    // Where most never say that they have ended, that is how these jobs are sent.
    if (2 * stalled.size() <= runs.size()) {
      runs.stream().filter(stalled::contains).forEach(run -> leaveOut(run.source(), "it stalled"));
      runs.removeIf(stalled::contains);
    }
    if (firstFault != null && (faults > runs.size() || runs.size() < 2)) {
      throw firstFault;
    }
    if (runs.size() < 2) {
      throw new BadInputException(
          "a trend takes at least two whole runs, but %s is left out, since %s"
              .formatted(leftOut.get(0).source, leftOut.get(0).reason));
    }
  }

  public NamePaths paths() {
    return paths;
  }

  /** Gives the metric and its unit. */
  public RunProfile reference() {
    return requireNonNull(first);
  }

  public List<LeftOut> leftOut() {
    return leftOut;
  }

  public RunWarnings warnings() {
    return warnings;
  }

  List<TrendRun> all() {
    return runs;
  }

  void leaveOut(String source, String reason) {
    leftOut.add(new LeftOut(source, reason));
    warnings.add(source, "left out, since " + reason);
  }

  private void read(TrendSource source) {
    String name = source.run().name();
    JobData job = source.run().data().get();
    JobState state;
    try (JobSnapshot snapshot = job.open(Scope.ALL.withoutStatistics())) {
      state = snapshot.status().state();
      state = snapshot.live() || state == JobState.FAILED ? state : JobState.COMPLETE;
    }
    if (state == JobState.FAILED || state.isSending()) {
      leaveOut(name, state == JobState.FAILED ? "it failed" : "it is " + state.word());
      return;
    }
    RunProfile profile =
        RunProfile.read(name, job, first == null ? metric : first.metricToMatch(), over);
    if (first == null) {
      first = profile;
    }
    TrendRun run = run(source, profile.times(profile.factorTo(first)));
    runs.add(run);
    valuesKept += run.values().paths().length;
    if (state == JobState.STALLED) {
      stalled.add(run);
    }
    profile.warnings().forEach(warning -> warnings.add(name, warning));
  }

  private TrendRun run(TrendSource source, RunProfile profile) {
    JobStatus status = profile.status();
    Map<String, String> parameters = new TreeMap<>(source.run().named());
    parameters.putAll(status.parameters());
    Map<String, String> keys = new HashMap<>(status.metadata());
    keys.putAll(source.run().metadata());
    keys.values().removeIf(value -> value.length() > LONGEST_METADATA);
    keys.putAll(parameters);
    keys.replaceAll((key, value) -> value.strip());
    keys.putIfAbsent(
        TrendRun.RANKS, Integer.toString(Math.max(status.rankCount(), profile.ranks())));
    long stated = statedStartMs(keys);
    // The start of a job that no recorder named may be only the time at which it was ingested.
    boolean recorded =
        JobSelector.namesRuns(status.job())
            && WrittenDates.masked(status.job()).equals(status.job());
    TrendRun.Times times =
        new TrendRun.Times(
            stated == 0 && recorded ? status.startedMs() : stated,
            status.startedMs(),
            source.modifiedMs());
    int[] ids = profile.placeIn(paths);
    double[] numbers = profile.values();
    int[] kept = IntStream.range(0, ids.length).filter(i -> Double.isFinite(numbers[i])).toArray();
    return new TrendRun(
        profile.source(),
        source.label(),
        times,
        parameters,
        keys,
        new TrendRun.Values(
            Arrays.stream(kept).map(i -> ids[i]).toArray(),
            Arrays.stream(kept).mapToDouble(i -> numbers[i]).toArray(),
            profile.total()));
  }

  private static long statedStartMs(Map<String, String> keys) {
    for (String key : START_KEYS) {
      double moment = NumberTexts.parse(keys.getOrDefault(key, "")).orElse(0) * 1000;
      while (Double.isFinite(moment) && moment > 1000 * MS_IN_1980) {
        moment /= 1000;
      }
      if (Double.isFinite(moment) && moment > MS_IN_1980) {
        return Math.round(moment);
      }
    }
    return 0;
  }
}
