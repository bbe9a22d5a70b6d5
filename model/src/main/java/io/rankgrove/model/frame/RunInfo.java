package io.rankgrove.model.frame;

import io.rankgrove.model.Internal;
import io.rankgrove.model.JobStatus;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a frame knows about its run besides the numbers.
 *
 * @param status the job's state when the frame was read; null for a frame from a file
 * @param warnings what a reader must know to trust the numbers, a sentence each
 */
public record RunInfo(
    Map<String, String> parameters,
    Map<String, String> metadata,
    @Nullable JobStatus status,
    List<String> warnings) {
  @Internal public static final RunInfo NONE = new RunInfo(Map.of(), Map.of(), null, List.of());

  /** The metadata that says why a frame lacks some of its job's metrics. */
  @Internal public static final String MISSING_METRICS = "missing_metrics";

  /** Copies what it is given, in the order given. */
  @Internal
  public RunInfo {
    parameters = Collections.unmodifiableMap(new LinkedHashMap<>(parameters));
    metadata = Collections.unmodifiableMap(new LinkedHashMap<>(metadata));
    warnings = List.copyOf(warnings);
  }

  @Internal
  public RunInfo withWarning(String warning) {
    List<String> all = Stream.concat(warnings.stream(), Stream.of(warning)).distinct().toList();
    return new RunInfo(parameters, metadata, status, all);
  }
}
