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

  public Interval within(HistoryExtent extent) {
    return new Interval(since.applyAsLong(extent), until.applyAsLong(extent));
  }
}
