package io.rankgrove.client.internal.launch;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The environment of a process, and which of its ancestors set each variable.
 *
 * @param ancestry the process itself first; empty if it is unknown
 */
record Surroundings(Map<String, String> environment, List<Ancestor> ancestry) {
  String text(String name) {
    return environment.getOrDefault(name, "").strip();
  }

  boolean has(String name) {
    return !text(name).isEmpty();
  }

  /** -1 if the variable holds none. */
  int number(String name) {
    return text(name).matches("\\d{1,9}") ? Integer.parseInt(text(name)) : -1;
  }

  boolean areEqual(String one, String other) {
    return number(one) > 0 && number(one) == number(other);
  }

  String joined(List<String> names) {
    return names.stream()
        .filter(this::has)
        .map(name -> name + "=" + text(name) + ";")
        .collect(joining());
  }

  /** How far up the process is that set one of these variables; 0 for this process. */
  int depth(String... names) {
    for (int depth = 0; depth < ancestry.size(); depth++) {
      Map<String, String> given = ancestry.get(depth).environment();
      if (!given.isEmpty()
          && Stream.of(names).anyMatch(name -> !given.getOrDefault(name, "").equals(text(name)))) {
        return depth;
      }
    }
    return ancestry.size();
  }

  /** That process's id. Empty for this process. */
  String starter(String... names) {
    int depth = Math.min(depth(names), ancestry.size() - 1);
    return depth > 0 ? ancestry.get(depth).id() : "";
  }
}
