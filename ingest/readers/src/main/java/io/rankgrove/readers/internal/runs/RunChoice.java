package io.rankgrove.readers.internal.runs;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.model.internal.names.RunCriteria;
import io.rankgrove.model.internal.names.Wildcards;
import io.rankgrove.readers.internal.ReadErrors;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Chooses among runs by name or metadata, and tells users what there is to choose from. */
public final class RunChoice {
  private static final int KEYS_SHOWN = 3;
  private static final int LONGEST_VALUE_SHOWN = 24;

  private RunChoice() {}

  /** Each choice is a name or {@code KEY=VALUE}. */
  static List<ProfileRun> choose(
      List<ProfileRun> runs, List<String> choices, Consumer<String> notes) {
    if (choices.isEmpty()) {
      return runs;
    }
    RunCriteria criteria = new RunCriteria(choices);
    RunCriteria values = new RunCriteria(criteria.values());
    Set<String> jobs = chosenJobs(runs, criteria);
    Predicate<ProfileRun> fits =
        run -> criteria.admit(name -> Wildcards.matching(name).test(run.name()), run.metadata());
    List<ProfileRun> chosen =
        runs.stream()
            .filter(run -> run.isJob() ? jobs.contains(run.name()) : fits.test(run))
            // Saved jobs of different nights may have one name.
            .filter(run -> !run.isJob() || values.admit(run.name()::endsWith, run.metadata()))
            .toList();
    if (chosen.isEmpty()) {
      throw new BadInputException(
          ReadErrors.oneLine(
              "no run matches " + String.join(" ", choices) + "; there are: " + describe(runs)));
    }
    if (chosen.size() < runs.size()) {
      notes.accept(
          "chose %d of %d runs: %s"
              .formatted(
                  chosen.size(),
                  runs.size(),
                  ReadErrors.some(chosen.stream().map(ProfileRun::name).toList())));
    }
    return chosen;
  }

  /** Only the latest, if they are all runs of one job's name. Jobs are listed oldest first. */
  public static List<ProfileRun> latestIfOfOneJob(List<ProfileRun> runs, Consumer<String> notes) {
    ProfileRun latest = runs.get(runs.size() - 1);
    String name = JobSelector.nameOf(latest.name());
    if (runs.size() == 1
        || !runs.stream()
            .allMatch(
                run ->
                    run.isJob()
                        && JobSelector.nameOf(run.name()).equals(name)
                        && run.format().equals(latest.format()))) {
      return runs;
    }
    notes.accept(
        "chose the latest of %d runs of %s: %s".formatted(runs.size(), name, latest.name()));
    return List.of(latest);
  }

  /**
   * Jobs are named as on a server. A name that no job has is taken as a RUN, and a lone star or no
   * name as every job.
   */
  private static Set<String> chosenJobs(List<ProfileRun> runs, RunCriteria criteria) {
    List<JobSelector.Candidate> jobs = new ArrayList<>();
    runs.stream()
        .filter(ProfileRun::isJob)
        .forEach(
            run -> jobs.add(new JobSelector.Candidate(run.name(), jobs.size(), run.metadata())));
    Set<String> chosen = new HashSet<>();
    for (String name : criteria.names().isEmpty() ? List.of("*") : criteria.names()) {
      boolean isRun =
          name.equals("*") || new JobSelector(name, List.of()).selectEveryRun(jobs).isEmpty();
      chosen.addAll(new JobSelector(isRun ? "*@" + name : name, criteria.values()).select(jobs));
    }
    return chosen;
  }

  /** Moves what follows each {@code #} to the choices, as far as that leaves a path that exists. */
  static Path split(Path given, List<String> choices) {
    String text = given.toString();
    for (int end = text.length(); end > 0; end = text.lastIndexOf('#', end - 1)) {
      Path path = given.getFileSystem().getPath(text.substring(0, end));
      if (Files.exists(path)) {
        Arrays.stream(text.substring(end).split("#", -1)).skip(1).forEach(choices::add);
        return path;
      }
    }
    return given;
  }

  static BadInputException ambiguous(List<Path> paths, List<ProfileRun> runs, Message how) {
    String place = ReadErrors.some(paths.stream().map(Path::toString).toList());
    if (runs.stream().map(ProfileRun::format).distinct().count() > 1) {
      return ReadErrors.in(
          place,
          Message.of(
              "there are profiles of different formats here: %s; name one run's files, or choose with %s, %s",
              ReadErrors.some(
                  runs.stream().map(run -> run.name() + " (" + run.format() + ")").toList()),
              Message.option("from", "FORMAT"),
              how));
    }
    boolean guessed = runs.stream().anyMatch(ProfileRun::isGuessed);
    return ReadErrors.in(
        place,
        Message.of(
            "%s: %s; name one run's files, or choose with %s%s",
            guessed
                ? "nothing says whether these are separate runs or ranks of one"
                : "there are " + runs.size() + " runs here",
            describe(runs),
            how,
            guessed ? "; the files of ranks need 'rank0', 'rank1' and so on in their names" : ""));
  }

  /** Each run with a few values in which they differ. Fractions, mostly results, come last. */
  private static String describe(List<ProfileRun> runs) {
    List<String> keys =
        runs.get(0).metadata().keySet().stream()
            .filter(key -> tellsApart(runs, key))
            .sorted(
                Comparator.comparing((String key) -> value(runs.get(0), key).contains("."))
                    .thenComparing(Comparator.naturalOrder()))
            .limit(KEYS_SHOWN)
            .toList();
    return ReadErrors.some(runs.stream().map(run -> describe(run, keys)).toList());
  }

  private static String describe(ProfileRun run, List<String> keys) {
    return keys.isEmpty()
        ? run.name()
        : keys.stream()
            .map(key -> key + "=" + value(run, key))
            .collect(Collectors.joining(" ", run.name() + " (", ")"));
  }

  private static boolean tellsApart(List<ProfileRun> runs, String key) {
    Set<String> values = runs.stream().map(run -> value(run, key)).collect(Collectors.toSet());
    return values.size() > 1 && values.stream().allMatch(v -> v.length() <= LONGEST_VALUE_SHOWN);
  }

  private static String value(ProfileRun run, String key) {
    return run.metadata().getOrDefault(key, "");
  }
}
