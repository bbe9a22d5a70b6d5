package io.rankgrove.readers.internal.caliper;

import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.FileRanks;
import io.rankgrove.readers.internal.Format;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ProcessRuns;
import io.rankgrove.readers.internal.ProcessRuns.Member;
import io.rankgrove.readers.internal.RunMetadata;
import io.rankgrove.readers.internal.RunPlan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Sorts Caliper's files into runs, by their globals and the ranks of their records. */
final class CaliperRuns {
  /** The globals in which the ranks of one run cannot differ. */
  private static final List<String> OF_THE_RUN =
      List.of(Attribute.WORLD_SIZE, "jobsize", "jobid", "cluster", "user", "cali.channel");

  private final Format format;
  private final ReadOptions options;
  private final List<RunPlan> wholeRuns = new ArrayList<>();
  private final Map<List<String>, List<Member>> ranked = new LinkedHashMap<>();

  /** Of a parallel run but without a rank: one of its processes, or the sum of them all. */
  private final Map<List<String>, List<Member>> unranked = new LinkedHashMap<>();

  CaliperRuns(Format format, ReadOptions options) {
    this.format = format;
    this.options = options;
  }

  void add(Input input, RankSurvey survey, Map<String, String> globals) {
    OptionalInt rank = rankOf(input, survey, globals);
    if (rank.isPresent() && worldSize(globals) != 1) {
      alike(ranked, globals).add(member(input, rank.getAsInt(), globals));
    } else if (survey.sawNoRank() && worldSize(globals) > 1 && !isSpot(globals)) {
      List<Member> alike = alike(unranked, globals);
      alike.add(member(input, alike.size(), globals));
    } else {
      wholeRuns.add(RunPlan.of(format, List.of(input), options).describedBy(globals));
    }
  }

  List<RunPlan> finish() {
    List<RunPlan> runs = new ArrayList<>(wholeRuns);
    for (List<Member> alike : unranked.values()) {
      ProcessRuns.of(alike).forEach(together -> runs.addAll(launchedTogether(together)));
    }
    for (List<Member> alike : ranked.values()) {
      ProcessRuns.of(alike).forEach(run -> runs.add(ProcessRuns.plan(format, run, options)));
    }
    return runs;
  }

  /** The files form one run only if there is one per rank, and their names give the ranks. */
  private List<RunPlan> launchedTogether(List<Member> files) {
    RunPlan asOne = ProcessRuns.plan(format, files, options);
    boolean areItsRanks =
        files.size() == worldSize(asOne.metadata())
            && FileRanks.runs(format, asOne.inputs(), options).size() == 1;
    return files.size() == 1 || areItsRanks
        ? List.of(asOne)
        : files.stream()
            .map(file -> ProcessRuns.plan(format, List.of(file), options).asGuess())
            .toList();
  }

  private static OptionalInt rankOf(Input input, RankSurvey survey, Map<String, String> globals) {
    return survey.sawNoRank()
        ? rankOfFile(globals, FileRanks.named(input.fileName()))
        : survey.onlyRank();
  }

  /** The rank of a file whose records have none. Spot's hold all ranks, whatever their names. */
  static OptionalInt rankOfFile(Map<String, String> globals, OptionalInt namedRank) {
    OptionalInt stated = RunMetadata.count(globals, Attribute.RANK);
    return stated.isPresent() || isSpot(globals) ? stated : namedRank;
  }

  private static boolean isSpot(Map<String, String> globals) {
    return globals.keySet().stream().anyMatch(key -> key.startsWith("spot."));
  }

  private static int worldSize(Map<String, String> globals) {
    return RunMetadata.count(globals, Attribute.WORLD_SIZE).orElse(0);
  }

  private static List<Member> alike(
      Map<List<String>, List<Member>> groups, Map<String, String> globals) {
    return groups.computeIfAbsent(
        OF_THE_RUN.stream().map(key -> globals.getOrDefault(key, "")).toList(),
        unused -> new ArrayList<>());
  }

  /** The launch date is Adiak's, and the start time Caliper's own. */
  private static Member member(Input input, int rank, Map<String, String> globals) {
    String start = globals.containsKey("launchdate") ? "launchdate" : "starttime.sec";
    return new Member(
        List.of(input), rank, RunMetadata.number(globals, start), Double.NaN, globals);
  }
}
