package io.rankgrove.views.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;

/** Carries a frame's warnings in HTTP headers, for formats that have no place for them. */
public final class AnswerHeaders {
  public static final String HEADER = "Rankgrove-Warning";

  private static final int MOST_WARNINGS = 10;
  private static final int MOST_CHARACTERS = 400;

  private AnswerHeaders() {}

  /** Header values: percent-encoded but for spaces, and few and short enough for any client. */
  public static List<String> encode(List<String> warnings) {
    return warnings.stream()
        .limit(MOST_WARNINGS)
        .map(text -> text.substring(0, Math.min(text.length(), MOST_CHARACTERS)))
        .map(text -> URLEncoder.encode(text, UTF_8).replace('+', ' '))
        .toList();
  }

  public static String decode(String headerValue) {
    return URLDecoder.decode(headerValue, UTF_8);
  }
}
