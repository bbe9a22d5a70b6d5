package io.rankgrove.readers.internal.extrap;

import io.rankgrove.model.scaling.internal.NumberTexts;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Lines;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lines that start with PARAMETER, POINTS, METRIC, REGION or DATA. */
final class TextReader {
  private static final List<String> KEYWORDS =
      List.of("PARAMETER", "POINTS", "METRIC", "REGION", "DATA");

  /** A comma between two digits may be a decimal one, so it separates nothing. */
  private static final Pattern SEPARATOR = Pattern.compile("[ ;]|(?<!\\d),|,(?!\\d)");

  private static final Pattern BRACKETS = Pattern.compile("[ ,;]*+\\(([^()]*+)\\)[ ,;]*+");

  private final Lines lines;
  private final ValueCollector entries;
  private final List<String> parameters = new ArrayList<>();
  private final List<double[]> points = new ArrayList<>();
  private String region = ExtrapFormat.NO_PATH;
  private String metric = "";
  private int nextPoint;
  private long lastDataLine;

  private TextReader(Lines lines, ValueCollector entries) {
    this.lines = lines;
    this.entries = entries;
  }

  static void read(Input input, ValueCollector entries) throws IOException {
    try (Lines lines = input.lines()) {
      TextReader reader = new TextReader(lines, entries);
      for (String line = lines.next(); line != null; line = lines.next()) {
        reader.take(ExtrapFormat.tidy(line));
      }
      reader.endSeries();
    }
  }

  private void take(String line) {
    if (line.isEmpty() || line.startsWith("#")) {
      return;
    }
    String word = line.split(" ", 2)[0];
    String rest = line.substring(word.length()).strip();
    String keyword = word.toUpperCase(Locale.ROOT);
    if (parameters.isEmpty() && !KEYWORDS.contains(word) && !keyword.matches("PARAMETER|METRIC")) {
      // A title may stand above the first keyword.
      return;
    }
    switch (keyword) {
      case "PARAMETER" -> addParameters(rest);
      case "POINTS" -> addPoints(rest);
      case "METRIC" -> {
        endSeries();
        metric = rest;
      }
      case "REGION" -> {
        endSeries();
        region = rest;
      }
      case "DATA" -> addData(rest);
      default ->
          throw lines.problem(
              "a line must start with %s or #".formatted(String.join(", ", KEYWORDS)));
    }
  }

  private void addParameters(String names) {
    if (!points.isEmpty()) {
      throw lines.problem("PARAMETER must come before POINTS");
    }
    words(names).forEach(parameters::add);
  }

  private void addPoints(String text) {
    if (parameters.isEmpty() || lastDataLine > 0) {
      throw lines.problem("POINTS must come after PARAMETER and before DATA");
    }
    if (points.isEmpty()) {
      entries.parameters(lines.number(), parameters);
    }
    if (parameters.size() == 1 && !text.contains("(")) {
      Arrays.stream(numbers(text)).forEach(value -> points.add(new double[] {value}));
      return;
    }
    Matcher group = BRACKETS.matcher(text);
    int at = 0;
    do {
      if (!group.region(at, text.length()).lookingAt()) {
        throw lines.problem("each point must be in brackets, as in (2 10) (4 10)");
      }
      points.add(point(group.group(1).strip()));
      at = group.end();
    } while (at < text.length());
  }

  private double[] point(String text) {
    boolean onlyCommas = parameters.size() > 1 && words(text).count() == 1;
    double[] point = numbers(onlyCommas ? text.replace(',', ' ') : text);
    if (point.length != parameters.size()) {
      throw lines.problem(
          "point %d needs a value for each of %s, but has %d"
              .formatted(points.size() + 1, String.join(", ", parameters), point.length));
    }
    return point;
  }

  private void addData(String text) {
    if (nextPoint == points.size()) {
      throw lines.problem(
          points.isEmpty()
              ? "DATA must come after PARAMETER and POINTS"
              : "there are more DATA lines than the %d points; start the next series with REGION or METRIC"
                  .formatted(points.size()));
    }
    lastDataLine = lines.number();
    entries.add(lastDataLine, region, metric, points.get(nextPoint++), numbers(text));
  }

  /** Nothing says which point a short series lacks. */
  private void endSeries() {
    if (nextPoint > 0 && nextPoint < points.size()) {
      throw ValueCollector.problem(
          lastDataLine,
          "the series ends after %d DATA lines, but there are %d points"
              .formatted(nextPoint, points.size()));
    }
    nextPoint = 0;
  }

  private double[] numbers(String text) {
    double[] numbers = words(text).mapToDouble(this::number).toArray();
    if (numbers.length == 0) {
      throw lines.problem("a number is missing");
    }
    return numbers;
  }

  private double number(String word) {
    return NumberTexts.parse(word)
        .orElseThrow(() -> lines.problem(ValueCollector.notANumber(word)));
  }

  private static Stream<String> words(String text) {
    return SEPARATOR.splitAsStream(text).filter(word -> !word.isEmpty());
  }
}
