package io.rankgrove.model.internal.trend;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What the labels of a series say, such as {@code gcc/night-07} beside {@code clang/night-08}. */
final class RunLabels {
  /** The key for a label without what counts its runs, such as {@code gcc/night-*}. */
  static final String NAME = "name";

  /** Before a level from 1, the key for a directory's name. */
  static final String DIRECTORY = "dir";

  /** Splits before and after each separator, and leaves the dots of versions alone. */
  private static final Pattern WORD_EDGE =
      Pattern.compile("(?<=[-_/@ ])|(?=[-_/@ ])|(?<=\\.)(?!\\d)|(?=\\.\\D)");

  /** Before the counter, as in {@code 11/20} or {@code week48/day3}, but not {@code gcc12/run3}. */
  private static final Pattern LARGER_UNIT =
      Pattern.compile("(?i)(year|month|week|w|day|night)?\\d+");

  private static final Pattern DIGITS = Pattern.compile("\\d+(\\.\\d+)*");

  /** A word that runs share with fewer others than this, on average, counts them. */
  private static final int RUNS_OF_A_NAME = 4;

  private final List<String> labels;
  private final List<List<String>> words;

  RunLabels(List<TrendRun> runs) {
    labels = runs.stream().map(TrendRun::label).toList();
    words =
        labels.stream()
            .map(label -> List.of(WORD_EDGE.split(WrittenDates.masked(label), -1)))
            .toList();
  }

  /** The runs with the keys that their labels give, unless they have their own of those names. */
  static List<TrendRun> withKeys(List<TrendRun> runs) {
    List<String> names = new RunLabels(runs).names();
    List<TrendRun> keyed = new ArrayList<>();
    for (TrendRun run : runs) {
      Map<String, String> keys = new HashMap<>(run.keys());
      keys.putIfAbsent(NAME, names.get(keyed.size()));
      String[] levels = run.label().split("/", -1);
      for (int level = 0; levels.length > 1 && level < levels.length; level++) {
        keys.putIfAbsent(DIRECTORY + (level + 1), levels[level]);
      }
      keyed.add(run.withKeys(keys));
    }
    return keyed;
  }

  static boolean gives(String key) {
    return key.equals(NAME) || key.matches(DIRECTORY + "\\d+");
  }

  /** Whether a number in them counts the runs, as in {@code build-107} or {@code v1.2}. */
  boolean areNumbered() {
    List<String> counter = counter();
    return distinct(counter, word -> word) > 1 && distinct(counter, RunLabels::withoutNumbers) == 1;
  }

  /** Compares positions, first by the word that counts the runs. */
  Comparator<Integer> order() {
    Comparator<Integer> whole = ValueOrder.of(NAME, labels);
    if (!areNumbered()) {
      return whole;
    }
    List<List<String>> columns = columns();
    List<String> counter = counter();
    Comparator<Integer> order = ValueOrder.natural(counter).thenComparing(whole);
    for (int at = columns.indexOf(counter) - 1; at >= 0; at--) {
      if (columns.get(at).stream().allMatch(LARGER_UNIT.asMatchPredicate())) {
        order = ValueOrder.natural(columns.get(at)).thenComparing(order);
      }
    }
    return order;
  }

  private List<String> names() {
    List<StringBuilder> names = labels.stream().map(label -> new StringBuilder()).toList();
    int few = Math.max(1, labels.size() / RUNS_OF_A_NAME);
    for (List<String> column : columns()) {
      UnaryOperator<String> mask =
          List.<UnaryOperator<String>>of(word -> word, RunLabels::withoutNumbers).stream()
              .filter(candidate -> distinct(column, candidate) <= few)
              .findFirst()
              .orElse(word -> word.isEmpty() ? "" : "*");
      IntStream.range(0, names.size())
          .forEach(at -> names.get(at).append(mask.apply(column.get(at))));
    }
    return names.stream().map(StringBuilder::toString).toList();
  }

  /** The first of the words that have the most values. */
  private List<String> counter() {
    return columns().stream()
        .max(Comparator.comparingLong(column -> distinct(column, word -> word)))
        .orElseThrow();
  }

  private List<List<String>> columns() {
    return IntStream.range(0, words.stream().mapToInt(List::size).max().orElse(0))
        .mapToObj(at -> words.stream().map(all -> at < all.size() ? all.get(at) : "").toList())
        .toList();
  }

  private static long distinct(List<String> column, UnaryOperator<String> mask) {
    return column.stream().map(mask).distinct().count();
  }

  private static String withoutNumbers(String word) {
    return DIGITS.matcher(word).replaceAll("*");
  }
}
