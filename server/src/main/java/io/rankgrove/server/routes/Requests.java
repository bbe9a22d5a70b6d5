package io.rankgrove.server.routes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import io.rankgrove.model.BadInputException;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.option.OptionValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.eclipse.jetty.util.UrlEncoded;

/** Reads what several routes take from a request. */
final class Requests {
  /** The path of a job, below which a route adds its own part. */
  static final String JOB_PATH = "/api/v1/jobs/{name}";

  static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(1);
  private static final Duration MAX_TIMEOUT = Duration.ofDays(1);

  static final Option<Boolean> WAIT =
      Option.flag(
          "wait",
          "Answer only once the merger has dealt with the records, or the timeout has passed.");
  static final Option<Duration> TIMEOUT =
      Option.of(
          "timeout",
          "TIME",
          "How long to wait for the merger, at most a day (default: 60 seconds).",
          OptionValue::duration);

  private Requests() {}

  /** The query in order. Javalin's own map groups parameters by name. */
  static List<Map.Entry<String, String>> query(Context request) {
    List<Map.Entry<String, String>> parameters = new ArrayList<>();
    try {
      UrlEncoded.decodeTo(
          Objects.toString(request.queryString(), ""),
          (name, value) -> parameters.add(Map.entry(name, value)),
          UTF_8);
    } catch (IllegalArgumentException e) {
      throw new BadInputException("the query is not percent-encoded UTF-8; write % as %25", e);
    }
    return parameters;
  }

  /** A slip in a parameter's name would store data in the wrong place, so it is refused. */
  static Arguments arguments(Context request, List<? extends Option<?>> known) {
    return Arguments.parse(known, query(request), CallerWording.of(request));
  }

  /** How long a sender wants to wait for the merger: not at all, unless it says {@code wait}. */
  static Duration patience(Arguments given) {
    return patience(given, WAIT);
  }

  static Duration patience(Arguments given, Option<Boolean> wait) {
    if (given.has(TIMEOUT) && !given.has(wait)) {
      throw new BadInputException(
          "timeout says how long to wait for the merger; give wait=true too");
    }
    return given.has(wait) ? timeout(given) : Duration.ZERO;
  }

  /** A parameter's name and value. */
  static String[] pair(OptionValue value) {
    String[] pair = value.text().split("=", 2);
    if (pair.length < 2 || pair[0].isEmpty()) {
      throw value.needs("NAME=VALUE, as in param=size=128");
    }
    return pair;
  }

  static Duration timeout(Arguments given) {
    return Collections.min(List.of(given.get(TIMEOUT).orElse(DEFAULT_TIMEOUT), MAX_TIMEOUT));
  }
}
