package io.rankgrove.readers.internal.tau;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.readers.internal.calls.Callee;
import io.rankgrove.readers.internal.calls.StackTree;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Joins a thread's timers into a tree. TAU names only the last {@code TAU_CALLPATH_DEPTH} frames of
 * a path, two by default, so a path that starts at no root hangs under the one that it continues.
 */
final class TimerTree {
  private static final Pattern LINE = Pattern.compile("\\} \\{(\\d+)");

  private final StackTree tree;
  private final IdentityHashMap<Timer, Integer> positions = new IdentityHashMap<>();
  private final List<Timer> placed = new ArrayList<>();
  private final Map<String, String> groups = new HashMap<>();
  private int loose;

  TimerTree(Collection<Timer> timers, Limits limits) {
    tree = new StackTree(limits);
    timers.forEach(timer -> groups.putIfAbsent(timer.last(), timer.group()));
    List<Timer> paths = timers.stream().filter(timer -> timer.frames().size() > 1).toList();
    List<Timer> roots = roots(timers, paths);
    Set<String> rootNames = roots.stream().map(Timer::last).collect(Collectors.toSet());
    Map<Boolean, List<Timer>> fromRoot =
        paths.stream()
            .collect(Collectors.partitioningBy(path -> rootNames.contains(path.frames().get(0))));
    roots.forEach(this::placeAsNamed);
    fromRoot.getOrDefault(true, List.of()).forEach(this::placeAsNamed);
    placeCutPaths(fromRoot.getOrDefault(false, List.of()), paths);
  }

  Shape shape() {
    return tree.shape();
  }

  /** Whether some paths start at a caller that has no one place in the tree. */
  boolean hasLoosePaths() {
    return loose > 0;
  }

  double[] column(int size, ToDoubleFunction<Timer> number) {
    double[] column = Cells.absent(size);
    positions.forEach(
        (timer, at) -> column[at] = Combine.SUM.apply(column[at], number.applyAsDouble(timer)));
    return column;
  }

  /** A function's own line covers all its calls; those that no path accounts for had no caller. */
  private static List<Timer> roots(Collection<Timer> timers, List<Timer> paths) {
    Map<String, Timer> remainders = new LinkedHashMap<>();
    timers.stream().filter(t -> t.frames().size() == 1).forEach(t -> remainders.put(t.last(), t));
    for (Timer path : paths) {
      // The lines of samples, such as "[SAMPLE] f", do not add up in this way.
      remainders.computeIfPresent(
          path.last(), (name, all) -> name.startsWith("[") ? null : all.plus(path, -1));
    }
    return remainders.values().stream().filter(rest -> rest.calls() >= 1).toList();
  }

  private void placeCutPaths(List<Timer> cut, List<Timer> paths) {
    Map<List<String>, List<Timer>> byCallers =
        cut.stream().collect(Collectors.groupingBy(TimerTree::callers));
    Set<Integer> lengths = byCallers.keySet().stream().map(List::size).collect(Collectors.toSet());
    Map<List<String>, Long> endings =
        paths.stream()
            .flatMap(path -> endings(path, lengths))
            .filter(byCallers::containsKey)
            .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
    Iterator<Timer> others =
        cut.stream()
            .sorted(Comparator.comparing(path -> endings.getOrDefault(callers(path), 0L) == 1))
            .iterator();
    // Attach each cut path to its only possible caller. If none can be, start a new root for one.
    for (int next = 0; next < placed.size() || others.hasNext(); ) {
      if (next < placed.size()) {
        Timer caller = placed.get(next++);
        endings(caller, lengths)
            .filter(ending -> endings.getOrDefault(ending, 0L) == 1)
            .flatMap(ending -> byCallers.getOrDefault(ending, List.of()).stream())
            .forEach(path -> place(path, requireNonNull(positions.get(caller))));
      } else {
        Timer path = others.next();
        if (!positions.containsKey(path)) {
          loose++;
          placeAsNamed(path);
        }
      }
    }
  }

  private void placeAsNamed(Timer timer) {
    int parent = Shape.ROOT;
    for (String frame : callers(timer)) {
      parent = child(parent, frame);
    }
    place(timer, parent);
  }

  private void place(Timer timer, int parent) {
    if (!positions.containsKey(timer)) {
      positions.put(timer, child(parent, timer.last()));
      placed.add(timer);
    }
  }

  /** A frame is a name, then the language and the place if TAU knows them. */
  private int child(int parent, String frame) {
    String group = groups.getOrDefault(frame, "");
    Map<String, String> annotations = group.isEmpty() ? Map.of() : Map.of("group", group);
    int source = frame.lastIndexOf(" [{");
    int fileEnd = frame.indexOf('}', Math.max(0, source));
    if (source < 0 || fileEnd < 0 || !frame.endsWith("}]")) {
      return tree.child(parent, Callee.named(frame), annotations);
    }
    String name = frame.substring(0, source).strip();
    Matcher line = LINE.matcher(frame);
    Map<String, String> attributes =
        Map.of(
            "file",
            frame.substring(source + " [{".length(), fileEnd),
            "line",
            line.find(fileEnd) ? line.group(1) : "");
    String label = name.endsWith(" C") ? name.substring(0, name.length() - 2).strip() : name;
    return tree.child(parent, Callee.function(label, attributes), annotations);
  }

  private static List<String> callers(Timer timer) {
    return timer.frames().subList(0, timer.frames().size() - 1);
  }

  private static Stream<List<String>> endings(Timer timer, Set<Integer> lengths) {
    int size = timer.frames().size();
    return lengths.stream()
        .filter(length -> length <= size)
        .map(length -> timer.frames().subList(size - length, size));
  }
}
