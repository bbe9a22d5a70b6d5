package io.rankgrove.readers.internal.tau;

import io.rankgrove.readers.internal.Decimals;
import io.rankgrove.readers.internal.Lines;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A line of a profile: a function in all its calls, or the last frames of one of its call paths.
 *
 * <pre>
 * "main => solve [{heat.c} {10,1}-{42,1}]" calls subroutines exclusive inclusive 0 GROUP="TAU_USER"
 * </pre>
 *
 * @param frames outermost first
 */
record Timer(
    List<String> frames,
    String group,
    double calls,
    double subroutines,
    double exclusive,
    double inclusive) {
  private static final String GROUP = "GROUP=\"";
  private static final Pattern ARROW = Pattern.compile(" => ");
  private static final Pattern SPACES = Pattern.compile("\\s+");
  private static final int NUMBERS = 4;

  /** Names may hold quotes, so the name ends at the last one before the group. */
  static Timer parse(String text, Lines lines) {
    String line = text.strip();
    int groupAt = line.lastIndexOf(GROUP);
    int end = groupAt > 0 && line.endsWith("\"") ? groupAt : line.length();
    int nameEnd = line.lastIndexOf('"', end - 1);
    if (!line.startsWith("\"") || nameEnd < 1) {
      throw lines.problem("a timer's name in quotes was expected, since the header counts more");
    }
    double[] numbers =
        SPACES
            .splitAsStream(line.substring(nameEnd + 1, end).strip())
            .mapToDouble(word -> Decimals.parse(word).orElse(Double.NEGATIVE_INFINITY))
            .toArray();
    if (numbers.length <= NUMBERS
        || Arrays.stream(numbers).anyMatch(Double::isInfinite)
        || !(numbers[0] >= 0)) {
      throw lines.problem(
          "a timer needs five numbers: calls, subroutines, exclusive, inclusive and 0");
    }
    String groups =
        line.substring(Math.min(end + GROUP.length(), line.length() - 1), line.length() - 1);
    return new Timer(
        Arrays.stream(ARROW.split(line.substring(1, nameEnd), -1)).map(String::strip).toList(),
        Arrays.stream(groups.split("\\|", -1))
            .map(String::strip)
            .filter(group -> !group.equals("TAU_CALLPATH"))
            .collect(Collectors.joining("|")),
        numbers[0],
        numbers[1],
        numbers[2],
        numbers[3]);
  }

  String last() {
    return frames.get(frames.size() - 1);
  }

  /** Its numbers with a multiple of another's added. */
  Timer plus(Timer other, int factor) {
    return new Timer(
        frames,
        group,
        calls + factor * other.calls,
        subroutines + factor * other.subroutines,
        exclusive + factor * other.exclusive,
        inclusive + factor * other.inclusive);
  }
}
