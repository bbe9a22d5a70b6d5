package io.rankgrove.views.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.stream.Stream;

/** What travels beside a question or an answer when a command asks a server. */
public final class AnswerHeaders {
  /** A warning each, for formats that have no place for them. */
  public static final String WARNING = "Rankgrove-Warning";

  /** Has the value {@link #FAILED} if a diff fails its gate. */
  public static final String GATE = "Rankgrove-Gate";

  public static final String FAILED = "failed";

  /** Says in a request how its user names options, such as {@link #COMMAND_LINE}. */
  public static final String WORDING = "Rankgrove-Wording";

  public static final String COMMAND_LINE = "command-line";

  private static final int MOST_WARNINGS = 10;
  private static final int MOST_CHARACTERS = 400;

  private AnswerHeaders() {}

  /** Header values: percent-encoded but for spaces, and few and short enough for any client. */
  public static List<String> encode(List<String> warnings) {
    int leftOut = warnings.size() - MOST_WARNINGS;
    return Stream.concat(
            warnings.stream().limit(MOST_WARNINGS),
            leftOut > 0 ? Stream.of("and " + leftOut + " more") : Stream.<String>empty())
        .map(text -> text.substring(0, Math.min(text.length(), MOST_CHARACTERS)))
        .map(text -> URLEncoder.encode(text, UTF_8).replace('+', ' '))
        .toList();
  }

  public static String decode(String headerValue) {
    return URLDecoder.decode(headerValue, UTF_8);
  }
}
