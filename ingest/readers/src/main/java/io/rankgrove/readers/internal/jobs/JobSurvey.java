package io.rankgrove.readers.internal.jobs;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.internal.base.TextMaps;
import io.rankgrove.model.internal.merge.ReservedMetadata;
import io.rankgrove.readers.internal.Input;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What tells a job from the others that lie beside it, gathered from some of its fragments. */
public final class JobSurvey {
  private final String name;

  /** Its files, each with the time at which what it has of the job begins. */
  private final Map<Input, Long> startsMs = new LinkedHashMap<>();

  private Map<String, String> metadata = Map.of();
  private Map<String, String> parameters = Map.of();

  JobSurvey(String name) {
    this.name = name;
  }

  /** Notes that the file has something of the job from this time, or earlier. */
  void add(Input file, long timeMs) {
    startsMs.merge(file, timeMs, Math::min);
  }

  void add(Input file, Fragment fragment) {
    long startedMs = ReservedMetadata.startedMs(fragment);
    if (startedMs > 0) {
      add(file, startedMs);
    }
    metadata = TextMaps.unite(metadata, fragment.metadata());
    parameters = TextMaps.unite(parameters, fragment.parameters());
  }

  String name() {
    return name;
  }

  long startedMs() {
    return Collections.min(startsMs.values());
  }

  /** Oldest first, so that a restarted rank's lives are heard in their order. */
  List<Input> inputs() {
    return startsMs.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Its parameters and metadata. */
  Map<String, String> notes() {
    Map<String, String> notes = new TreeMap<>(ReservedMetadata.without(metadata));
    notes.putAll(parameters);
    return notes;
  }
}
