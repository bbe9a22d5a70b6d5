package io.rankgrove.readers.internal.timemory;

import io.rankgrove.model.Node;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the file and line that timemory's macros and Python profiler put into a label. */
final class SourceLines {
  private static final Pattern EXTENSION_AND_LINE =
      Pattern.compile(
          "\\.(?:c|cc|cpp|cxx|cu|cuh|hip|h|hh|hpp|hxx|f|f\\d\\d|py)(:)(\\d{1,9})(?=/|]?$)",
          Pattern.CASE_INSENSITIVE);

  private SourceLines() {}

  /**
   * The name, file and line in {@code func@file:line/tail}, {@code func/file:line/tail} or {@code
   * func[file:line]}; nothing for other labels.
   */
  static Map<String, String> annotations(String label) {
    Matcher found = label.indexOf(':') < 0 ? null : EXTENSION_AND_LINE.matcher(label);
    if (found == null || !found.find()) {
      return Map.of();
    }
    int colon = found.start(1);
    String tail = label.substring(found.end());
    boolean bracketed = tail.equals("]");
    int separator = label.lastIndexOf(bracketed ? '[' : '@', colon);
    if (separator < 0) {
      separator = label.lastIndexOf('/', colon);
    }
    String head = label.substring(0, Math.max(0, separator)).strip();
    if (head.isEmpty()) {
      return Map.of();
    }
    return Map.of(
        Node.NAME,
        bracketed ? withoutBrackets(head) : head + tail,
        "file",
        label.substring(separator + 1, colon),
        "line",
        found.group(2));
  }

  private static String withoutBrackets(String name) {
    boolean enclosed = name.startsWith("[") && name.indexOf(']') == name.length() - 1;
    return enclosed ? name.substring(1, name.length() - 1) : name;
  }
}
