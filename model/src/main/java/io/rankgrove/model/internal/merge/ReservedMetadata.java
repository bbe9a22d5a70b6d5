package io.rankgrove.model.internal.merge;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.RankFailure;
import io.rankgrove.model.RankFailure.Kind;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the metadata entries by which a sender tells the merger when it began and how it died. */
public final class ReservedMetadata {
  private static final String PREFIX = "rankgrove.";
  public static final String STARTED = PREFIX + "started";

  /** Of a saved job that was pinned. */
  public static final String PINNED = PREFIX + "pinned";

  /** In the merged tree of a renamed job, its current name. */
  public static final String NAME = PREFIX + "name";

  /** The milliseconds from one flush of a sender to its next. */
  public static final String INTERVAL = PREFIX + "interval";

  /** Says of a saved job that it was hung. */
  public static final String HUNG = PREFIX + "hung";

  private static final Set<String> IN_FIELDS =
      Set.of(STARTED, Fragment.FAILURE, Fragment.OPEN_CALL);
  private static final int MAX_DETAIL_LENGTH = 200;
  private static final Pattern MILLISECONDS = Pattern.compile("\\d{1,18}");
  private static final Pattern FAILURE =
      Pattern.compile(
          "(exit|signal|abort|mpi_error|exception):(.+?)(?: (\\d{1,18}))?", Pattern.DOTALL);

  private ReservedMetadata() {}

  /** The entries that are for users. */
  public static Map<String, String> without(Map<String, String> metadata) {
    if (metadata.isEmpty() || metadata.keySet().stream().noneMatch(key -> key.startsWith(PREFIX))) {
      return metadata;
    }
    Map<String, String> shown = new TreeMap<>(metadata);
    shown.keySet().removeIf(key -> key.startsWith(PREFIX));
    return Collections.unmodifiableMap(shown);
  }

  /** The reserved entries that a ledger has no field for, and keeps among its metadata. */
  static Map<String, String> others(Map<String, String> metadata) {
    Map<String, String> kept = new TreeMap<>();
    metadata.forEach(
        (key, value) -> {
          if (key.startsWith(PREFIX) && !IN_FIELDS.contains(key)) {
            kept.put(key, value);
          }
        });
    return kept;
  }

  /** What the fragment says of its open call; empty if nothing. */
  static String openCall(Fragment fragment) {
    String call = fragment.metadata().get(Fragment.OPEN_CALL);
    return call == null ? "" : asOneLine(call);
  }

  /** The time by which the fragment's process had started, by its own clock; 0 if unknown. */
  public static long startedMs(Fragment fragment) {
    return startedMs(fragment.metadata(), millis(fragment.startNs()));
  }

  public static long startedMs(Map<String, String> metadata, long otherwise) {
    String given = metadata.get(STARTED);
    return given != null && MILLISECONDS.matcher(given).matches()
        ? Long.parseLong(given)
        : otherwise;
  }

  /**
   * The failure that a fragment reports, with a time of 0 if it gives none. A report in an unknown
   * form still counts: rejecting the fragment would lose both the failure and its numbers.
   */
  static @Nullable RankFailure failure(Fragment fragment) {
    String report = fragment.metadata().get(Fragment.FAILURE);
    if (report == null || report.isBlank()) {
      return null;
    }
    long endMs = millis(fragment.endNs());
    Matcher parts = FAILURE.matcher(report);
    if (!parts.matches()) {
      return new RankFailure(fragment.rank(), Kind.OTHER, asOneLine(report), endMs);
    }
    Kind kind = Kind.valueOf(parts.group(1).toUpperCase(Locale.ROOT));
    if (kind == Kind.EXIT && parts.group(2).equals("0")) {
      return null;
    }
    long timeMs = parts.group(3) == null ? endMs : Long.parseLong(parts.group(3));
    return new RankFailure(fragment.rank(), kind, asOneLine(parts.group(2)), timeMs);
  }

  /** Makes a fragment one from which {@link #failure} reads this failure. */
  public static void report(RankFailure failure, Fragment.Builder fragment) {
    String kind = failure.kind().name().toLowerCase(Locale.ROOT);
    String report =
        failure.kind() == Kind.OTHER
            ? failure.detail()
            : kind + ":" + failure.detail() + " " + failure.timeMs();
    fragment
        .metadata(Map.of(Fragment.FAILURE, report))
        .span(0, TimeUnit.MILLISECONDS.toNanos(failure.timeMs()));
  }

  private static long millis(long epochNs) {
    return TimeUnit.NANOSECONDS.toMillis(Math.max(0, epochNs));
  }

  /** It goes into warnings, which terminals print. */
  private static String asOneLine(String text) {
    StringBuilder line = new StringBuilder();
    text.codePoints()
        .limit(MAX_DETAIL_LENGTH)
        .map(point -> Character.isISOControl(point) ? '?' : point)
        .forEach(line::appendCodePoint);
    return line.toString();
  }
}
