package io.rankgrove.server.routes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.NotFoundResponse;
import io.javalin.http.UnsupportedMediaTypeResponse;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobNames;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.server.backend.Jobs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.eclipse.jetty.util.UrlEncoded;

/** Reads what several routes take from a request. */
final class Requests {
  /** The path of a job, below which a route adds its own part. */
  static final String JOB_PATH = "/api/v1/jobs/{name}";

  private static final int JOBS_SUGGESTED = 5;
  private static final int DEFAULT_TIMEOUT_SECONDS = 60;
  private static final int MAX_TIMEOUT_SECONDS = 86_400;

  private Requests() {}

  /** The job that the path names; 404 if there is none. */
  static JobStatus job(Context request, Jobs jobs) {
    return job(request.pathParam("name"), jobs);
  }

  /** The job of this name; 404 if there is none. */
  static JobStatus job(String name, Jobs jobs) {
    return jobs.status(JobNames.check(name)).orElseThrow(() -> noSuchJob(name, jobs));
  }

  /** The data of the job of this name; 404 if there is none. */
  static JobData data(String name, Jobs jobs) {
    return jobs.data(job(name, jobs).job());
  }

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

  /** The query without what names sources and says how to read them. */
  static List<Map.Entry<String, String>> settings(Context request, String... sourceParameters) {
    List<String> others = new ArrayList<>(List.of(sourceParameters));
    others.addAll(List.of("from", "component"));
    return query(request).stream().filter(given -> !others.contains(given.getKey())).toList();
  }

  /** The sources that a query parameter names; at least one. */
  static List<String> sources(Context request, String parameter) {
    List<String> sources = request.queryParams(parameter);
    if (sources.isEmpty()) {
      throw new BadInputException(
          "name a source with " + parameter + "=job:NAME or " + parameter + "=upload:PART");
    }
    return sources;
  }

  /** For a route that takes one source. */
  static String source(Context request) {
    List<String> sources = sources(request, "source");
    if (sources.size() > 1) {
      throw new BadInputException(
          "source is given "
              + sources.size()
              + " times, but this route takes one; ask for each by itself");
    }
    return sources.get(0);
  }

  /** A slip in a parameter's name would store data in the wrong place, so it is refused. */
  static void checkNames(Context request, List<String> known) {
    for (Map.Entry<String, String> given : query(request)) {
      if (!known.contains(given.getKey())) {
        throw new BadInputException(
            "there is no parameter '%s'; the known ones are %s"
                .formatted(given.getKey(), String.join(", ", known)));
      }
    }
  }

  /** A query parameter that is true, false, or given without a value for true. */
  static boolean flag(Context request, String name, boolean ifAbsent) {
    String text = request.queryParam(name);
    if (text == null) {
      return ifAbsent;
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "", "true" -> true;
      case "false" -> false;
      default -> throw new BadInputException(name + " must be true or false, not '" + text + "'");
    };
  }

  /** A query parameter that is a whole number from 0 up. */
  static OptionalLong number(Context request, String name, long max) {
    String text = request.queryParam(name);
    if (text == null) {
      return OptionalLong.empty();
    }
    if (!text.matches("\\d{1,19}") || Long.compareUnsigned(Long.parseUnsignedLong(text), max) > 0) {
      throw new BadInputException(
          "%s must be a whole number from 0 to %s, not '%s'".formatted(name, max, text));
    }
    return OptionalLong.of(Long.parseLong(text));
  }

  /** How long a sender wants to wait for the merger: not at all, unless it says {@code wait}. */
  static Duration patience(Context request) {
    Duration timeout = timeout(request);
    return flag(request, "wait", false) ? timeout : Duration.ZERO;
  }

  /** Gzip is told by the content, so the header matters only if it names something else. */
  static void checkEncoding(Context request) {
    String encoding = Objects.toString(request.header(Header.CONTENT_ENCODING), "");
    if (!encoding.matches("(?i)|identity|(x-)?gzip")) {
      throw new UnsupportedMediaTypeResponse(
          "the Content-Encoding '%s' is not supported; use gzip or none".formatted(encoding));
    }
  }

  /** How long to wait for the merger. */
  static Duration timeout(Context request) {
    String text = request.queryParam("timeout");
    if (text == null) {
      return Duration.ofSeconds(DEFAULT_TIMEOUT_SECONDS);
    }
    if (!text.matches("\\d{1,9}(\\.\\d+)?")) {
      throw new BadInputException("timeout must be a number of seconds, not '" + text + "'");
    }
    double seconds = Math.min(Double.parseDouble(text), MAX_TIMEOUT_SECONDS);
    return Duration.ofMillis(Math.round(seconds * 1_000));
  }

  private static NotFoundResponse noSuchJob(String name, Jobs jobs) {
    List<JobStatus> known = jobs.list();
    String latest =
        known.stream()
            .sorted(Comparator.comparingLong(JobStatus::updatedMs).reversed())
            .limit(JOBS_SUGGESTED)
            .map(JobStatus::job)
            .collect(Collectors.joining(", "));
    String hint = known.size() > JOBS_SUGGESTED ? "the latest are " : "the server has ";
    return new NotFoundResponse(
        "there is no job '" + name + "'; " + hint + (known.isEmpty() ? "none yet" : latest));
  }
}
