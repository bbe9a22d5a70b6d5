package io.rankgrove.server.listing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.server.json.JobSummary;
import java.time.Duration;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An order of jobs. Equal ones go by their start and then their name, so each job has a place of
 * its own, and a page begins after a place whether or not a job is still there.
 *
 * @param key one of {@link #KEYS}, or {@link #PARAMETER} and a name
 */
record JobOrder(String key, boolean reverse) {
  static final List<String> KEYS =
      List.of("name", "started", "updated", "duration", "ranks", "state");
  static final String PARAMETER = "param:";

  /** Keeps a cursor short enough for a URL. */
  private static final int MAX_TEXT_LENGTH = 200;

  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");

  /** In either direction numbers come first, then texts, and then the jobs without a value. */
  enum Kind {
    NUMBER,
    TEXT,
    ABSENT
  }

  /** Where a job stands. */
  record Place(Kind kind, double number, String text, long startedMs, String job) {}

  /** What a job can be sorted by. */
  record Row(
      String job,
      String state,
      long startedMs,
      long updatedMs,
      @Nullable Long durationMs,
      int rankCount,
      Map<String, String> parameters,
      Map<String, String> metadata) {
    static Row of(JobStatus it) {
      Long durationMs = it.duration().map(Duration::toMillis).orElse(null);
      return new Row(
          it.job(),
          it.state().word(),
          it.startedMs(),
          it.updatedMs(),
          durationMs,
          it.rankCount(),
          it.parameters(),
          it.metadata());
    }

    static Row of(JobSummary it) {
      return new Row(
          it.job(),
          it.state(),
          it.startedMs(),
          it.updatedMs(),
          it.durationMs(),
          it.rankCount(),
          it.parameters(),
          it.metadata());
    }
  }

  Place placeOf(Row job) {
    return switch (key) {
      case "name" -> ofText(JobSelector.nameOf(job.job()), job);
      case "started" -> ofNumber(job.startedMs(), job);
      case "updated" -> ofNumber(job.updatedMs(), job);
      case "duration" -> ofNumber(job.durationMs(), job);
      case "ranks" -> ofNumber(job.rankCount(), job);
      case "state" -> ofText(job.state(), job);
      default -> ofValue(key.substring(PARAMETER.length()), job);
    };
  }

  Comparator<Place> comparator() {
    Comparator<Place> rising =
        Comparator.comparingDouble(Place::number)
            .thenComparing(Place::text)
            .thenComparingLong(Place::startedMs)
            .thenComparing(Place::job);
    return Comparator.comparing(Place::kind).thenComparing(reverse ? rising.reversed() : rising);
  }

  String cursorAt(Place place) {
    // No job's name has a slash.
    String fields =
        String.join(
            "/",
            fingerprint(),
            place.kind.name(),
            "" + place.number,
            "" + place.startedMs,
            place.job,
            place.text);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(fields.getBytes(UTF_8));
  }

  /** Empty unless it is a cursor of this order. */
  Optional<Place> placeAt(String cursor) {
    try {
      String[] fields = new String(Base64.getUrlDecoder().decode(cursor), UTF_8).split("/", 6);
      return fields.length == 6 && fields[0].equals(fingerprint())
          ? Optional.of(
              new Place(
                  Kind.valueOf(fields[1]),
                  Double.parseDouble(fields[2]),
                  fields[5],
                  Long.parseLong(fields[3]),
                  fields[4]))
          : Optional.empty();
    } catch (IllegalArgumentException noCursor) {
      return Optional.empty();
    }
  }

  private String fingerprint() {
    return Integer.toHexString((key + reverse).hashCode());
  }

  private static Place ofValue(String name, Row job) {
    String value =
        (job.parameters().containsKey(name) ? job.parameters() : job.metadata()).get(name);
    if (value == null) {
      return ofNumber(null, job);
    }
    return value.length() <= MAX_TEXT_LENGTH && NUMBER.matcher(value).matches()
        ? ofNumber(Double.valueOf(value), job)
        : ofText(value, job);
  }

  private static Place ofNumber(@Nullable Number number, Row job) {
    return number == null
        ? new Place(Kind.ABSENT, 0, "", job.startedMs(), job.job())
        : new Place(Kind.NUMBER, number.doubleValue(), "", job.startedMs(), job.job());
  }

  private static Place ofText(String text, Row job) {
    int end =
        text.offsetByCodePoints(
            0, Math.min(MAX_TEXT_LENGTH, text.codePointCount(0, text.length())));
    return new Place(Kind.TEXT, 0, text.substring(0, end), job.startedMs(), job.job());
  }
}
