package io.rankgrove.readers.internal.runs;

import io.rankgrove.model.Message;
import io.rankgrove.readers.Profiles;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Format;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.RunPlan;
import io.rankgrove.readers.internal.jobs.JobFormat;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One of the runs that some files or directories hold. */
public final class ProfileRun {
  private final RunPlan plan;
  private final Format format;
  private final ReadOptions options;

  private ProfileRun(RunPlan plan, Format format, ReadOptions options) {
    this.plan = plan;
    this.format = format;
    this.options = options;
  }

  /**
   * Sorts profiles into runs, and keeps those that {@link ReadOptions#withRuns} chooses; never
   * none. Paths are as for {@link Profiles#open}. {@code PATH#CHOICE} adds a choice to those of the
   * options.
   *
   * @param notes takes a line for the user about what was skipped or chosen
   * @throws BadInputException if a path is missing, unreadable or no profile, or nothing is left
   */
  public static List<ProfileRun> find(
      List<Path> paths, ReadOptions options, Consumer<String> notes) {
    List<String> choices = new ArrayList<>(options.runs());
    List<Path> plain = paths.stream().map(path -> RunChoice.split(path, choices)).toList();
    return of(Discovery.byFormat(plain, options, notes), options.withRuns(choices), notes);
  }

  /**
   * The same, but unless runs are chosen, a copy counts as its original and the successive profiles
   * of a process as one run.
   */
  public static List<ProfileRun> findDistinct(
      List<Path> paths, ReadOptions options, Consumer<String> notes) {
    List<String> choices = new ArrayList<>(options.runs());
    List<Path> plain = paths.stream().map(path -> RunChoice.split(path, choices)).toList();
    return distinct(Discovery.byFormat(plain, options, notes), options.withRuns(choices), notes);
  }

  /**
   * As {@link #findDistinct}, for a caller that reads one run: the only one, or a job's latest.
   *
   * @throws BadInputException also if there are several
   */
  public static ProfileRun findOne(List<Path> paths, ReadOptions options, Consumer<String> notes) {
    List<ProfileRun> runs = RunChoice.latestIfOfOneJob(findDistinct(paths, options, notes), notes);
    if (runs.size() > 1) {
      throw RunChoice.ambiguous(
          paths,
          runs,
          Message.of(
              "%s, %s or PATH#NAME",
              Message.option("run", "NAME"), Message.option("run", "KEY=VALUE")));
    }
    return runs.get(0);
  }

  static List<ProfileRun> distinct(
      Map<Format, List<Input>> files, ReadOptions options, Consumer<String> notes) {
    if (!options.runs().isEmpty()) {
      return of(files, options, notes);
    }
    List<ProfileRun> runs = of(FileCopies.leftOut(files, notes), options, notes);
    if (runs.size() == 1 || files.size() > 1) {
      return runs;
    }
    Format format = runs.get(0).format;
    List<Input> inputs = runs.stream().flatMap(run -> run.plan.inputs().stream()).toList();
    if (inputs.size() == runs.size() && FileCopies.areAllOne(inputs)) {
      inputs.stream().skip(1).forEach(copy -> FileCopies.note(copy, inputs.get(0), notes));
      return of(Map.of(format, inputs.subList(0, 1)), options, notes);
    }
    return runs.stream().anyMatch(ProfileRun::isGuessed) && format.areSuccessive(inputs, options)
        ? List.of(new ProfileRun(RunPlan.of(format, inputs, options), format, options))
        : runs;
  }

  static List<ProfileRun> of(
      Map<Format, List<Input>> files, ReadOptions options, Consumer<String> notes) {
    List<RunPlan> plans = new ArrayList<>();
    List<Format> formats = new ArrayList<>();
    files.forEach(
        (format, inputs) -> {
          for (RunPlan plan : format.runs(inputs, options)) {
            // Two tools may have measured one run or two, and nothing in their files says which.
            plans.add(files.size() > 1 ? plan.asGuess() : plan);
            formats.add(format);
          }
        });
    if (plans.isEmpty()) {
      throw Profiles.nothingToRead();
    }
    List<RunPlan> named = withUniqueNames(plans);
    List<ProfileRun> runs =
        IntStream.range(0, named.size())
            .mapToObj(at -> new ProfileRun(named.get(at), formats.get(at), options))
            .toList();
    return RunChoice.choose(runs, options.runs(), notes);
  }

  /**
   * As {@link #findDistinct}, for a caller that will treat each as a run by itself without asking.
   *
   * @throws BadInputException also if that {@link #isGuessed is a guess} and the options choose
   *     none
   */
  public static List<ProfileRun> findSeparate(
      List<Path> paths, ReadOptions options, Consumer<String> notes) {
    return separate(findDistinct(paths, options, notes), paths, options);
  }

  static List<ProfileRun> separate(List<ProfileRun> runs, List<Path> paths, ReadOptions options) {
    if (runs.size() > 1
        && options.runs().isEmpty()
        && runs.stream().anyMatch(ProfileRun::isGuessed)) {
      throw RunChoice.ambiguous(
          paths,
          runs,
          Message.of(
              "%s, or all as separate runs with %s",
              Message.option("run", "NAME"), Message.option("run", "*")));
    }
    return runs;
  }

  /** Unique among the runs found together: as a rule its first file's name, less the extension. */
  public String name() {
    return plan.name();
  }

  /** What its files say of it, such as Caliper's globals. Empty where only reading them tells. */
  public Map<String, String> metadata() {
    return plan.metadata();
  }

  /** Whether nothing says that it is a run by itself, and not part of one with the others found. */
  public boolean isGuessed() {
    return plan.guessed();
  }

  /** Every file that was found to belong to it, whether or not it needs reading. */
  public List<Path> paths() {
    return plan.inputs().stream().flatMap(Input::withCopies).map(Input::path).toList();
  }

  /**
   * Decides which of its files to read.
   *
   * @throws BadInputException if they contradict each other or hold nothing
   */
  public Profiles profiles() {
    return profiles(List.of());
  }

  /** Whether it is a job of its own, which is named NAME or NAME@RUN. */
  public boolean isJob() {
    return format instanceof JobFormat;
  }

  /** A warning of an option that means nothing to its format, though it may to another source's. */
  public Optional<Message> unusedOption() {
    return options.components().isEmpty() || format.hasComponents()
        ? Optional.empty()
        : Optional.of(
            Message.of(
                "%s has no effect on %s, which is no timemory profile",
                Message.option("component"), ReadErrors.oneLine(name())));
  }

  /** Refuses options that mean nothing to its format, for a caller that reads no other source. */
  public ProfileRun checkOptions() {
    if (unusedOption().isPresent()) {
      throw ReadErrors.in(
          plan.inputs().get(0).name(),
          Message.of(
              "it is read as %s, and only timemory's files have components; leave %s out",
              format.name(), Message.option("component")));
    }
    return this;
  }

  String format() {
    return format.name();
  }

  /** The same run, to be chosen by another name and by more metadata. */
  ProfileRun knownAs(String name, Map<String, String> more) {
    Map<String, String> metadata = new HashMap<>(metadata());
    metadata.putAll(more);
    return new ProfileRun(plan.named(name).describedBy(metadata), format, options);
  }

  public Profiles profiles(List<String> earlierNotes) {
    return Profiles.of(plan, earlierNotes, options);
  }

  /** Runs of one name get their directory before it, else their extension, else a number. */
  private static List<RunPlan> withUniqueNames(List<RunPlan> plans) {
    Map<String, List<RunPlan>> byName =
        plans.stream().collect(Collectors.groupingBy(RunPlan::name));
    Map<String, Boolean> apart = new HashMap<>();
    byName.forEach(
        (name, same) ->
            apart.put(name, same.stream().map(ProfileRun::directory).distinct().count() > 1));
    Set<String> taken = new HashSet<>();
    List<RunPlan> named = new ArrayList<>();
    for (RunPlan plan : plans) {
      String name = plan.name();
      if (apart.getOrDefault(name, false)) {
        name = directory(plan) + "-" + name;
      } else if (byName.getOrDefault(name, List.of()).size() > 1) {
        name = plan.inputs().get(0).fileName();
      }
      named.add(plan.named(taken.add(name) ? name : name + "-" + named.size()));
    }
    return named;
  }

  private static String directory(RunPlan plan) {
    Path file = plan.inputs().get(0).path().toAbsolutePath();
    return String.valueOf(file.resolveSibling("").normalize().getFileName());
  }
}
