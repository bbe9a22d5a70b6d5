package io.rankgrove.remote;

import io.rankgrove.server.json.AlertList;
import io.rankgrove.views.option.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Picks from repeated listings of alerts what has not been told yet. Not thread-safe. */
public final class AlertNews {

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT)
          .withZone(ZoneId.systemDefault());

  private final Map<String, AlertList.Entry> told = new HashMap<>();

  /** Takes a listing as a server gives it, and returns the news from the oldest on. */
  public List<AlertList.Entry> in(List<AlertList.Entry> listing) {
    List<AlertList.Entry> news = new ArrayList<>();
    for (AlertList.Entry alert : listing) {
      if (!alert.equals(told.put(alert.id(), alert))) {
        news.add(0, alert);
      }
    }
    return news;
  }

  /** A line for a person. */
  public static String describe(AlertList.Entry alert) {
    Long untilMs = alert.untilMs();
    String when =
        untilMs == null
            ? " since " + localTime(alert.sinceMs())
            : " is over after " + Durations.describe(Duration.ofMillis(untilMs - alert.sinceMs()));
    return "job " + alert.job() + ": " + alert.kind() + when + ": " + alert.evidence();
  }

  public static String localTime(long timeMs) {
    return TIME.format(Instant.ofEpochMilli(timeMs));
  }
}
