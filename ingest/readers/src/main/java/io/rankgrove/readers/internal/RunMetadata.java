package io.rankgrove.readers.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;

/** Passes on what a profile says of its run, within what a fragment may carry. */
public final class RunMetadata {
  private static final int MOST_BYTES = 128 * 1024;

  private RunMetadata() {}

  /** Where there is too much, the longest entries are left out, such as a list of libraries. */
  public static void send(Map<String, String> metadata, FragmentMaker out) {
    List<Map.Entry<String, String>> entries = new ArrayList<>(new TreeMap<>(metadata).entrySet());
    entries.sort(Comparator.comparingInt(entry -> entry.getValue().length()));
    long bytes = 0;
    for (Map.Entry<String, String> entry : entries) {
      bytes += (entry.getKey() + entry.getValue()).getBytes(UTF_8).length;
      if (bytes <= MOST_BYTES) {
        out.metadata(entry.getKey(), entry.getValue());
      }
    }
  }

  /** The value as a number; NaN if it is absent or no number. */
  public static double number(Map<String, String> metadata, String key) {
    return Decimals.parse(metadata.getOrDefault(key, "").strip()).orElse(Double.NaN);
  }

  /** The value as a count or a rank, if it is one. */
  public static OptionalInt count(Map<String, String> metadata, String key) {
    return Decimals.count(metadata.getOrDefault(key, "").strip());
  }
}
