package io.rankgrove.readers.internal;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import io.rankgrove.readers.ReadOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The ranks of files that hold one process each, from their names: the number after {@code rank},
 * or else the one number in which the names differ, if it counts from 0 without a gap.
 */
public final class FileRanks {
  private static final Pattern NAMED_RANK =
      Pattern.compile("(?<![a-z])rank[-_.]?(\\d{1,9})(?!\\d)", Pattern.CASE_INSENSITIVE);

  /** A number after one of these words counts runs, so it is passed over. */
  private static final Pattern NUMBER = Pattern.compile("(?i)(?<!\\d|(?:run|rep|trial)[-_.]?)\\d+");

  private static final int MOST_DIGITS = 9;

  private final Map<Input, Integer> ranks;

  private FileRanks(Map<Input, Integer> ranks) {
    this.ranks = ranks;
  }

  /** Places the files of one run, and notes the ranks that it takes from names. */
  public static FileRanks of(List<Input> inputs, ReadOptions options, Consumer<String> notes) {
    if (options.rank().isPresent()) {
      if (inputs.size() > 1) {
        throw ReadErrors.in(
            inputs.get(1).name(),
            Message.of(
                "it cannot have the same %s as %s; give one at a time",
                Message.option("rank"), inputs.get(0).name()));
      }
      return new FileRanks(Map.of(inputs.get(0), options.rank().getAsInt()));
    }
    Map<Input, Integer> ranks = fromNames(inputs);
    if (!ranks.isEmpty()) {
      notes.accept(
          "ranks from file names: "
              + ReadErrors.some(
                  inputs.stream().map(in -> in.fileName() + " is rank " + ranks.get(in)).toList()));
    }
    return new FileRanks(ranks);
  }

  /** Files whose names give each a rank of its own are one run; any other is a run by guess. */
  public static List<RunPlan> runs(Format format, List<Input> inputs, ReadOptions options) {
    if (inputs.size() == 1 || !fromNames(inputs).isEmpty()) {
      return List.of(RunPlan.of(format, inputs, options));
    }
    Map<String, List<Input>> byStem = new LinkedHashMap<>();
    for (Input input : inputs) {
      String stem = NAMED_RANK.matcher(input.fileName()).replaceFirst("rank");
      byStem
          .computeIfAbsent(input.path().resolveSibling(stem).toString(), key -> new ArrayList<>())
          .add(input);
    }
    List<RunPlan> runs = new ArrayList<>();
    for (List<Input> files : byStem.values()) {
      if (fromNames(files).isEmpty()) {
        files.forEach(file -> runs.add(RunPlan.of(format, List.of(file), options).asGuess()));
      } else {
        runs.add(RunPlan.of(format, files, options));
      }
    }
    return runs;
  }

  /** Whether their names give each a rank of its own. */
  public static boolean areRanks(List<Input> inputs) {
    return !fromNames(inputs).isEmpty();
  }

  /** Refuses a rank that was given for a file which holds several. */
  public static void checkGiven(OptionalInt rank, long ranksHeld) {
    if (rank.isPresent() && ranksHeld > 1) {
      throw new BadInputException(
          Message.of("the file holds %s ranks; leave %s out", ranksHeld, Message.option("rank")));
    }
  }

  /** The number in a name such as {@code wall.rank3.json}. */
  public static OptionalInt named(String fileName) {
    Matcher named = NAMED_RANK.matcher(fileName);
    return named.find() ? OptionalInt.of(Integer.parseInt(named.group(1))) : OptionalInt.empty();
  }

  /** None for a process by itself. */
  public OptionalInt of(Input input) {
    Integer rank = ranks.get(input);
    return rank == null ? OptionalInt.empty() : OptionalInt.of(rank);
  }

  /** Empty unless every file gets a rank of its own. */
  private static Map<Input, Integer> fromNames(List<Input> inputs) {
    Map<Input, Integer> ranks = new HashMap<>();
    inputs.forEach(input -> named(input.fileName()).ifPresent(rank -> ranks.put(input, rank)));
    if (Set.copyOf(ranks.values()).size() == inputs.size()) {
      return ranks;
    }
    return ranks.isEmpty() && inputs.size() > 1 ? counted(inputs) : Map.of();
  }

  private static Map<Input, Integer> counted(List<Input> inputs) {
    List<String> names = inputs.stream().map(Input::fileName).toList();
    if (names.stream().map(name -> NUMBER.matcher(name).replaceAll("0")).distinct().count() > 1) {
      return Map.of();
    }
    List<List<String>> numbers =
        names.stream()
            .map(name -> NUMBER.matcher(name).results().map(MatchResult::group).toList())
            .toList();
    for (int place = 0; place < numbers.get(0).size(); place++) {
      Map<Input, Integer> ranks = new HashMap<>();
      for (int file = 0; file < inputs.size(); file++) {
        String number = numbers.get(file).get(place);
        if (number.length() <= MOST_DIGITS && Integer.parseInt(number) < inputs.size()) {
          ranks.put(inputs.get(file), Integer.parseInt(number));
        }
      }
      if (Set.copyOf(ranks.values()).size() == inputs.size()) {
        return ranks;
      }
    }
    return Map.of();
  }
}
