package io.rankgrove.model.scaling.internal;

import io.rankgrove.model.Message;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Warnings about many runs, each given once with the first run that it is about. */
public final class RunWarnings {
  private final Map<String, Set<String>> runsByWarning = new LinkedHashMap<>();

  public void add(String run, String warning) {
    runsByWarning.computeIfAbsent(warning, unused -> new LinkedHashSet<>()).add(run);
  }

  public List<Message> messages() {
    return runsByWarning.entrySet().stream()
        .map(
            warning -> {
              Set<String> runs = warning.getValue();
              String more = runs.size() > 1 ? " and " + (runs.size() - 1) + " more" : "";
              return Message.text(runs.iterator().next() + more + ": " + warning.getKey());
            })
        .toList();
  }
}
