package io.rankgrove.readers.internal.runs;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import io.rankgrove.readers.internal.ReadErrors;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Chooses among runs by name or metadata, and tells users what there is to choose from. */
public final class RunChoice {
  private static final String PREVIOUS = "@prev";
  private static final int KEYS_SHOWN = 3;
  private static final int LONGEST_VALUE_SHOWN = 24;

  private RunChoice() {}

  /** A run must match one of the names, if any are given, and one of the values of each key. */
  static List<ProfileRun> choose(
      List<ProfileRun> runs, List<String> choices, Consumer<String> notes) {
    if (choices.isEmpty()) {
      return runs;
    }
    Collection<List<String>> alternatives =
        choices.stream()
            .map(choice -> resolve(choice, runs, choices))
            .collect(Collectors.groupingBy(RunChoice::key))
            .values();
    List<ProfileRun> chosen = runs.stream().filter(run -> matchesAll(run, alternatives)).toList();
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
    String name = latest.name().replaceFirst("@[^@]*$", "");
    if (runs.size() == 1
        || !runs.stream()
            .allMatch(run -> isRunOf(name, run) && run.format().equals(latest.format()))) {
      return runs;
    }
    notes.accept(
        "chose the latest of %d runs of %s: %s".formatted(runs.size(), name, latest.name()));
    return List.of(latest);
  }

  /**
   * A job's NAME stands for its latest run that has the values asked for, and NAME@prev for the one
   * before.
   */
  private static String resolve(String choice, List<ProfileRun> runs, List<String> choices) {
    if (choice.endsWith("@") && runs.stream().anyMatch(ProfileRun::isJob)) {
      return choice.substring(0, choice.length() - 1);
    }
    int back = choice.endsWith(PREVIOUS) ? 2 : 1;
    String name = back == 1 ? choice : choice.substring(0, choice.length() - PREVIOUS.length());
    Collection<List<String>> values =
        choices.stream()
            .filter(other -> !key(other).isEmpty())
            .collect(Collectors.groupingBy(RunChoice::key))
            .values();
    List<ProfileRun> own =
        runs.stream().filter(run -> isRunOf(name, run) && matchesAll(run, values)).toList();
    return own.size() < back ? choice : own.get(own.size() - back).name();
  }

  private static boolean isRunOf(String name, ProfileRun run) {
    return run.isJob() && (run.name().equals(name) || run.name().startsWith(name + "@"));
  }

  private static boolean matchesAll(ProfileRun run, Collection<List<String>> alternatives) {
    return alternatives.stream()
        .allMatch(any -> any.stream().anyMatch(choice -> matches(run, choice)));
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

  public static BadInputException ambiguous(List<Path> paths, List<ProfileRun> runs, Message how) {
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

  private static boolean matches(ProfileRun run, String choice) {
    String key = key(choice);
    return key.isEmpty()
        ? fits(run.name(), choice)
        : run.name().equals(choice)
            || (run.metadata().containsKey(key)
                && fits(value(run, key), choice.substring(key.length() + 1)));
  }

  /** Whether the text is the pattern, in which {@code *} stands for anything. */
  private static boolean fits(String text, String pattern) {
    String[] pieces = pattern.split("\\*", -1);
    if (pieces.length == 1 || !text.startsWith(pieces[0])) {
      return text.equals(pattern);
    }
    int at = pieces[0].length();
    for (int piece = 1; piece < pieces.length - 1; piece++) {
      at = text.indexOf(pieces[piece], at);
      if (at < 0) {
        return false;
      }
      at += pieces[piece].length();
    }
    return text.substring(at).endsWith(pieces[pieces.length - 1]);
  }

  private static String key(String choice) {
    return choice.substring(0, Math.max(0, choice.indexOf('=')));
  }

  private static String value(ProfileRun run, String key) {
    return run.metadata().getOrDefault(key, "");
  }
}
