package io.rankgrove.views.option;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.history.Stretch.Moment;
import io.rankgrove.model.internal.read.JobHistory;
import io.rankgrove.views.frame.Parameter;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stretches of a job's time as users type and read them. */
public final class Stretches {
  private static final Pattern CLOCK_TIME =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)?[T ]?(?:(\\d\\d?)(:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?) ?(Z|UTC|[+-]\\d\\d:?\\d\\d)?)?");

  private Stretches() {}

  /** The stretch that the parameters of {@link Parameter.Role#STRETCH} give, if any is there. */
  public static Optional<Stretch> parse(Function<Parameter, Optional<String>> given) {
    Optional<Moment> last =
        given.apply(Parameter.LAST).map(Durations::parse).map(Moment::beforeNewest);
    Optional<Moment> since = given.apply(Parameter.SINCE).map(Stretches::moment);
    Optional<Moment> until = given.apply(Parameter.UNTIL).map(Stretches::moment);
    if (last.isPresent() && (since.isPresent() || until.isPresent())) {
      throw new BadInputException("give either --last, or --since and --until");
    }
    Optional<Moment> start = last.or(() -> since);
    return start
        .or(() -> until)
        .map(
            any ->
                new Stretch(
                    start.orElse(Stretch.WHOLE.since()), until.orElse(Stretch.WHOLE.until())));
  }

  /** The same moment in words that mean the same to a server in another time zone. */
  public static String zoned(String moment) {
    return clockTime(moment, ZonedDateTime.now(ZoneId.systemDefault()))
        .map(Instant::toString)
        .orElse(moment);
  }

  public static String describe(JobHistory history) {
    Interval covered = history.covered();
    return "the %s from %s to %s, at a resolution of %s"
        .formatted(
            Durations.describe(Duration.ofMillis(covered.lengthMs())),
            toTheSecond(covered.startMs()),
            toTheSecond(covered.endMs()),
            Durations.describe(Duration.ofMillis(history.resolutionMs())));
  }

  private static String toTheSecond(long epochMs) {
    return DateTimeFormatter.ISO_INSTANT.format(
        Instant.ofEpochMilli(epochMs).truncatedTo(ChronoUnit.SECONDS));
  }

  private static Moment moment(String given) {
    String text = given.strip();
    try {
      return clockTime(text, ZonedDateTime.now(ZoneId.systemDefault()))
          .map(Moment::at)
          .orElseGet(
              () ->
                  text.startsWith("start+")
                      ? Moment.afterStart(Durations.parse(text.substring("start+".length())))
                      : Moment.beforeNewest(Durations.parse(text)));
    } catch (BadInputException e) {
      throw unreadable(given);
    }
  }

  /** A time without a date is the latest that it has been. */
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
