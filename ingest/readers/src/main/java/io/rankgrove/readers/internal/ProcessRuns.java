package io.rankgrove.readers.internal;

import io.rankgrove.model.Combine;
import io.rankgrove.readers.ReadOptions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Sorts processes that say their rank into runs, by when they ran and what else they say. */
public final class ProcessRuns {
  /** How long after one rank of a run the next may start, where files give no end. */
  private static final double LAUNCH_SECONDS = 120;

  /** How far the clocks of two hosts may be apart. */
  private static final double SKEW_SECONDS = 5;

  private ProcessRuns() {}

  /**
   * The files of one rank.
   *
   * @param startSeconds since the epoch, or NaN
   * @param endSeconds likewise
   */
  public record Member(
      List<Input> files,
      int rank,
      double startSeconds,
      double endSeconds,
      Map<String, String> metadata) {
    private double latestStartOfOthers() {
      return Double.isNaN(endSeconds) ? startSeconds + LAUNCH_SECONDS : endSeconds + SKEW_SECONDS;
    }

    private String directory() {
      return String.valueOf(files.get(0).path().toAbsolutePath().normalize().getParent());
    }
  }

  /**
   * The runs, earliest first, each in order of rank.
   *
   * @throws BadInputException if a rank occurs twice and nothing tells the runs apart
   */
  public static List<List<Member>> of(List<Member> processes) {
    return overlapping(processes).stream()
        .flatMap(together -> withEachRankOnce(together).stream())
        .map(run -> run.stream().sorted(Comparator.comparingInt(Member::rank)).toList())
        .toList();
  }

  public static RunPlan plan(Format format, List<Member> run, ReadOptions options) {
    List<Input> files = run.stream().flatMap(member -> member.files().stream()).toList();
    return RunPlan.of(format, files, options).describedBy(run.get(0).metadata());
  }

  private static List<List<Member>> overlapping(List<Member> processes) {
    List<List<Member>> groups = new ArrayList<>();
    double open = Double.NEGATIVE_INFINITY;
    for (Member next :
        processes.stream().sorted(Comparator.comparingDouble(Member::startSeconds)).toList()) {
      if (groups.isEmpty() || next.startSeconds() > open) {
        groups.add(new ArrayList<>());
      }
      groups.get(groups.size() - 1).add(next);
      open = Combine.MAX.apply(open, next.latestStartOfOthers());
    }
    return groups;
  }

  /** A value tells runs apart if it makes just as many as a rank occurs. */
  private static Collection<List<Member>> withEachRankOnce(List<Member> processes) {
    List<Member> rivals = mostOfOneRank(processes);
    if (rivals.size() == 1) {
      return List.of(processes);
    }
    List<Function<Member, String>> traits = new ArrayList<>(List.of(Member::directory));
    for (String key : new TreeSet<>(rivals.get(0).metadata().keySet())) {
      traits.add(member -> member.metadata().getOrDefault(key, ""));
    }
    return traits.stream()
        .map(
            trait ->
                processes.stream()
                    .collect(Collectors.groupingBy(trait, TreeMap::new, Collectors.toList())))
        .map(Map::values)
        .filter(runs -> runs.size() == rivals.size())
        .filter(runs -> runs.stream().allMatch(run -> mostOfOneRank(run).size() == 1))
        .findFirst()
        .or(() -> oneAfterAnother(processes))
        .orElseThrow(
            () ->
                ReadErrors.in(
                    rivals.get(1).files().get(0).name(),
                    "it holds rank %d, as does %s, and nothing in them tells their runs apart; put each run in a directory of its own"
                        .formatted(rivals.get(0).rank(), rivals.get(0).files().get(0).name())));
  }

  /** A rank that starts again begins a run, provided that it starts later than all before it. */
  private static Optional<Collection<List<Member>>> oneAfterAnother(List<Member> byStart) {
    List<List<Member>> runs = new ArrayList<>();
    Set<Integer> ranks = new HashSet<>();
    int first = 0;
    for (int at = 0; at < byStart.size(); at++) {
      if (ranks.contains(byStart.get(at).rank())) {
        if (!(byStart.get(at).startSeconds() > byStart.get(at - 1).startSeconds() + SKEW_SECONDS)) {
          return Optional.empty();
        }
        runs.add(byStart.subList(first, at));
        first = at;
        ranks.clear();
      }
      ranks.add(byStart.get(at).rank());
    }
    runs.add(byStart.subList(first, byStart.size()));
    return Optional.of(runs);
  }

  private static List<Member> mostOfOneRank(List<Member> processes) {
    return processes.stream().collect(Collectors.groupingBy(Member::rank)).values().stream()
        .max(Comparator.comparingInt(List::size))
        .orElseThrow();
  }
}
