package io.rankgrove.views.option;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import io.rankgrove.model.internal.history.Coverage;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.history.Stretch.Moment;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses and describes the time range of a job that a user asks for. */
public final class Stretches {
  private static final Pattern CLOCK_TIME =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)?[T ]?(?:(\\d\\d?)(:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?) ?(Z|UTC|[+-]\\d\\d:?\\d\\d)?)?");

  public static final Option<Duration> LAST =
      Option.of(
          "last",
          "TIME",
          "Only this much before the job's newest data, such as 5m.",
          OptionValue::duration);
  public static final Option<Moment> SINCE =
      moment(
          "since", "From 14:30, 2026-03-01T13:30:00Z, 10m before the newest data, or start+10m.");

  public static final Option<Moment> UNTIL = moment("until", "Up to such a moment.");

  private Stretches() {}

  public static Option<Moment> moment(String name, String description) {
    return Option.of(Option.Kind.MOMENT, name, "MOMENT", description, Stretches::parseMoment);
  }

  /** The stretch that the three options give, if any is there. */
  public static Optional<Stretch> parse(Arguments given) {
    Optional<Moment> last = given.get(LAST).map(Moment::beforeNewest);
    Optional<Moment> since = given.get(SINCE);
    Optional<Moment> until = given.get(UNTIL);
    if (last.isPresent() && (since.isPresent() || until.isPresent())) {
      throw new BadInputException(
          Message.of(
              "give either %s, or %s and %s", LAST.mention(), SINCE.mention(), UNTIL.mention()));
    }
    return between(last.or(() -> since), until);
  }

  /** Empty if neither end is given. */
  public static Optional<Stretch> between(Optional<Moment> start, Optional<Moment> until) {
    Stretch asked =
        new Stretch(start.orElse(Stretch.WHOLE.since()), until.orElse(Stretch.WHOLE.until()));
    return start.isEmpty() && until.isEmpty() ? Optional.empty() : Optional.of(asked);
  }

  /** Rewrites a local clock time as UTC, for a server that may be in another time zone. */
  public static String zoned(String moment) {
    return clockTime(moment, ZonedDateTime.now(ZoneId.systemDefault()))
        .map(Instant::toString)
        .orElse(moment);
  }

  public static String describe(Coverage coverage) {
    Interval covered = coverage.time();
    return "the %s from %s to %s, at a resolution of %s"
        .formatted(
            Durations.describe(Duration.ofMillis(covered.lengthMs())),
            toTheSecond(covered.startMs()),
            toTheSecond(covered.endMs()),
            Durations.describe(Duration.ofMillis(coverage.resolutionMs())));
  }

  /** The same for JSON. */
  public static Map<String, Long> fields(Coverage coverage) {
    Map<String, Long> fields = new LinkedHashMap<>();
    fields.put("sinceMs", coverage.time().startMs());
    fields.put("untilMs", coverage.time().endMs());
    fields.put("resolutionMs", coverage.resolutionMs());
    return fields;
  }

  private static String toTheSecond(long epochMs) {
    return DateTimeFormatter.ISO_INSTANT.format(
        Instant.ofEpochMilli(epochMs).truncatedTo(ChronoUnit.SECONDS));
  }

  private static Moment parseMoment(OptionValue value) {
    String text = value.stripped();
    return clockTime(text, ZonedDateTime.now(ZoneId.systemDefault()))
        .map(Moment::at)
        .or(
            () ->
                text.startsWith("start+")
                    ? Durations.parse(text.substring("start+".length())).map(Moment::afterStart)
                    : Durations.parse(text).map(Moment::beforeNewest))
        .orElseThrow(() -> unreadable(value.text()));
  }

  /** A time without a date means its most recent occurrence. */
  static Optional<Instant> clockTime(String text, ZonedDateTime now) {
    Matcher typed = CLOCK_TIME.matcher(text.strip().toUpperCase(Locale.ROOT));
    if (!typed.matches() || (typed.group(1) == null && typed.group(2) == null)) {
      return Optional.empty();
    }
    try {
      ZoneId zone = typed.group(4) == null ? now.getZone() : ZoneId.of(typed.group(4));
      LocalTime time =
          typed.group(2) == null
              ? LocalTime.MIDNIGHT
              : LocalTime.parse(
                  "0".repeat(2 - typed.group(2).length()) + typed.group(2) + typed.group(3));
      if (typed.group(1) != null) {
        return Optional.of(LocalDate.parse(typed.group(1)).atTime(time).atZone(zone).toInstant());
      }
      ZonedDateTime today = now.withZoneSameInstant(zone).with(time);
      return Optional.of((today.isAfter(now) ? today.minusDays(1) : today).toInstant());
    } catch (DateTimeException e) {
      throw unreadable(text);
    }
  }

  private static BadInputException unreadable(String text) {
    return new BadInputException(
        "'"
            + text
            + "' is not a moment such as 14:30, '2026-03-01 14:30', 2026-03-01T13:30:00Z, 10m (before the job's newest data) or start+10m");
  }
}
