package io.rankgrove.readers.internal;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.rankgrove.model.BadInputException;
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

/** Groups processes of known rank into runs, by their start and end times and metadata. */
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

  /** Splits by the first directory or metadata key that leaves each rank once in each group. */
  private static Collection<List<Member>> withEachRankOnce(List<Member> processes) {
    List<Member> duplicates = mostOfOneRank(processes);
    if (duplicates.size() == 1) {
      return List.of(processes);
    }
    List<Function<Member, String>> keys = new ArrayList<>(List.of(Member::directory));
    for (String key : new TreeSet<>(duplicates.get(0).metadata().keySet())) {
      keys.add(member -> member.metadata().getOrDefault(key, ""));
    }
    for (Function<Member, String> key : keys) {
      Collection<List<Member>> runs =
          processes.stream().collect(groupingBy(key, TreeMap::new, toList())).values();
      if (runs.size() == duplicates.size()
          && runs.stream().allMatch(run -> mostOfOneRank(run).size() == 1)) {
        return runs;
      }
    }
    return oneAfterAnother(processes)
        .orElseThrow(() -> clash(duplicates.get(0), duplicates.get(1)));
  }

  private static BadInputException clash(Member first, Member second) {
    return ReadErrors.in(
        second.files().get(0).name(),
        "it holds rank %d, as does %s, and nothing in them tells their runs apart; put each run in a directory of its own"
            .formatted(first.rank(), first.files().get(0).name()));
  }

  /** A repeated rank begins a new run, provided that it starts clearly after all before it. */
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
    return processes.stream().collect(groupingBy(Member::rank)).values().stream()
        .max(Comparator.comparingInt(List::size))
        .orElseThrow();
  }
}
