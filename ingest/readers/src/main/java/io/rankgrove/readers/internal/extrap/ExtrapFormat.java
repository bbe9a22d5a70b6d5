package io.rankgrove.readers.internal.extrap;

import io.rankgrove.model.scaling.internal.ValueTable;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Json;
import io.rankgrove.readers.internal.ReadErrors;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Extra-P's input formats. */
public enum ExtrapFormat {
  TEXT,
  JSON,
  JSON_LINES;

  /** What Extra-P calls the path of values that name none. */
  static final String NO_PATH = "<root>";

  private static final Pattern KEYWORD =
      Pattern.compile("(?im)^[ \\t]*+(PARAMETER|POINTS|DATA)[ \\t]");
  private static final Pattern LEVELS = Pattern.compile("->");
  private static final Pattern SPACE = Pattern.compile("(?U)\\s+");

  /** The format that the start of a file looks like. */
  public static Optional<ExtrapFormat> of(Input input) {
    if (input.hasJsonKey("/params") || input.hasJsonKey("/*/params")) {
      return Optional.of(JSON_LINES);
    }
    if (Stream.of("/measurements", "/callpaths", "/coordinates").anyMatch(input::hasJsonKey)) {
      return Optional.of(JSON);
    }
    // One keyword alone may be the name of a function in folded stacks.
    Stream<MatchResult> found = KEYWORD.matcher(input.head().text()).results();
    long keywords = found.map(word -> word.group(1).toUpperCase(Locale.ROOT)).distinct().count();
    return keywords > 1 ? Optional.of(TEXT) : Optional.empty();
  }

  /**
   * Adds a file's values, of which there is at least one, to a table.
   *
   * @throws BadInputException naming the file, the line and the cause
   */
  public void read(Input input, ValueTable table) {
    ReadErrors.naming(
        input.name(),
        () -> {
          ValueCollector entries = new ValueCollector(input.name(), table);
          switch (this) {
            case TEXT -> TextReader.read(input, entries);
            case JSON -> Json.read(input, json -> new JsonReader(json, entries).read());
            case JSON_LINES -> Json.read(input, json -> new JsonLinesReader(json, entries).read());
          }
          return entries.finish();
        });
  }

  static List<String> levels(String callPath) {
    return Stream.of(LEVELS.split(callPath, -1)).map(ExtrapFormat::tidy).toList();
  }

  /** The text with single spaces, and none at its ends. */
  static String tidy(String text) {
    return SPACE.matcher(text).replaceAll(" ").strip();
  }
}
