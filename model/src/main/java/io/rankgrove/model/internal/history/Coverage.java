package io.rankgrove.model.internal.history;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What a stretch became when it was widened to whole windows and cut to the job's data.
 *
 * @param resolutionMs the width of its oldest window, which is its widest
 */
public record Coverage(Interval time, long resolutionMs) {
  /** The metadata that a job has when only a stretch of it is read. */
  public static final String SINCE = "history_since";

  public Map<String, String> asMetadata() {
    Map<String, String> metadata = new LinkedHashMap<>();
    metadata.put(SINCE, Instant.ofEpochMilli(time.startMs()).toString());
    metadata.put("history_until", Instant.ofEpochMilli(time.endMs()).toString());
    metadata.put("history_resolution_ms", Long.toString(resolutionMs));
    return metadata;
  }
}
