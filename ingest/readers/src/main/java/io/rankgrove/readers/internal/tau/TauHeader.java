package io.rankgrove.readers.internal.tau;

import io.rankgrove.readers.internal.Lines;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The first two lines of a profile.
 *
 * <pre>
 * 23 templated_functions_MULTI_TIME
 * # Name Calls Subrs Excl Incl ProfileCalls # &lt;metadata&gt;...
 * </pre>
 *
 * @param timers how many lines of timers follow
 * @param metric TAU's name for what was measured
 */
record TauHeader(int timers, String metric, Map<String, String> metadata) {
  static final Pattern FIRST_LINE =
      Pattern.compile("(\\d{1,9})\\s+templated_functions(?:_MULTI_(.*)|_(\\w+))?");
  static final String TIME = "TIME";

  private static final Pattern ATTRIBUTE =
      Pattern.compile("<name>([^<]*+)</name>\\s*+<value>([^<]*+)</value>");

  static TauHeader read(Lines lines) throws IOException {
    Matcher first = FIRST_LINE.matcher(lines.require("its header").strip());
    if (!first.matches()) {
      throw lines.problem("a TAU profile starts as in '23 templated_functions_MULTI_TIME'");
    }
    String second = lines.require("the names of its columns").strip();
    if (!second.startsWith("#")) {
      throw lines.problem("the names of the columns must follow, as in '# Name Calls Subrs'");
    }
    Map<String, String> metadata = new HashMap<>();
    ATTRIBUTE
        .matcher(second)
        .results()
        .forEach(found -> metadata.put(unescaped(found.group(1)), unescaped(found.group(2))));
    String metric =
        Stream.of(metadata.remove("Metric Name"), first.group(2), first.group(3), TIME)
            .filter(name -> name != null && !name.isBlank())
            .findFirst()
            .orElseThrow();
    return new TauHeader(Integer.parseInt(first.group(1)), metric, metadata);
  }

  /** TAU escapes these and nothing else, so its metadata is not always XML that a parser takes. */
  private static String unescaped(String text) {
    return text.replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&quot;", "\"")
        .replace("&apos;", "'")
        .replace("&#xa;", "\n")
        .replace("&amp;", "&");
  }
}
