package io.rankgrove.model.internal.history;

import java.time.Duration;
import java.time.Instant;
import java.util.function.ToLongFunction;

/** A requested time range, whose ends may be relative to the job's start or newest data. */
public record Stretch(Moment since, Moment until) {
  public static final Stretch WHOLE = new Stretch(extent -> 0, extent -> Long.MAX_VALUE);

  /** Gives milliseconds since the epoch. */
  @FunctionalInterface
  public interface Moment extends ToLongFunction<HistoryExtent> {
    static Moment at(Instant instant) {
      return extent -> instant.toEpochMilli();
    }

    static Moment afterStart(Duration offset) {
      return extent -> extent.firstMs() + offset.toMillis();
    }

    static Moment beforeNewest(Duration offset) {
      return extent -> extent.newestMs() - offset.toMillis();
    }
  }

  public static Stretch last(Duration length) {
    return new Stretch(Moment.beforeNewest(length), WHOLE.until);
  }

  public static Stretch of(Interval time) {
    return new Stretch(extent -> time.startMs(), extent -> time.endMs());
  }

  /** The part of this stretch in another, whose end then counts as the newest data. */
  public Stretch inside(Stretch outer) {
    return new Stretch(
        extent -> Math.max(since.applyAsLong(outer.cut(extent)), outer.since.applyAsLong(extent)),
        extent -> Math.min(until.applyAsLong(outer.cut(extent)), outer.until.applyAsLong(extent)));
  }

  private HistoryExtent cut(HistoryExtent extent) {
    return HistoryExtent.of(
        new Interval(extent.firstMs(), Math.min(extent.newestMs(), until.applyAsLong(extent))));
  }

  /** For data that is no history, and covers this time. */
  public Interval within(Interval time) {
    return within(HistoryExtent.of(time));
  }

  public Interval within(HistoryExtent extent) {
    return new Interval(since.applyAsLong(extent), until.applyAsLong(extent));
  }
}
