package io.rankgrove.readers.internal.caliper;

import io.rankgrove.model.Limits;
import io.rankgrove.model.Node;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.internal.calls.Callee;
import io.rankgrove.readers.internal.calls.StackTree;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The one tree of a file's regions, functions, kernels and sampled lines, over all its ranks. */
final class RegionTree {
  static final String SOURCE_LINE = "sourceloc#cali.sampler.pc";
  static final String MODULE = "module#cali.sampler.pc";
  static final String SAMPLED_FUNCTION = "source.function#cali.sampler.pc";

  private static final List<String> ACTIVITY_NAMES =
      List.of("cupti.kernel.name", "rocm.kernel.name", "cupti.activity.kind", "rocm.activity");
  private static final Pattern FILE_AND_LINE = Pattern.compile("(?s)(.*):(\\d+)");
  private static final Pattern BOOKKEEPING =
      Pattern.compile(
          "(?s)(cali|spot|event)\\..*|iteration#.*|.*\\.kernel\\.name|.*\\.pc|callpath\\.address");
  private static final String UNKNOWN = "UNKNOWN";
  private static final int MOST_VALUES_LISTED = 8;

  private final StackTree tree;
  private final Map<String, Optional<String>> annotationNames = new HashMap<>();
  private final Map<Integer, Map<String, SortedSet<String>>> texts = new HashMap<>();
  private final Map<Integer, Set<Integer>> statements = new HashMap<>();
  private boolean sampled;

  RegionTree(Limits limits) {
    tree = new StackTree(limits);
  }

  int child(int parent, String label) {
    return tree.child(parent, Callee.named(label.isEmpty() ? UNKNOWN : label));
  }

  /** Where a record's numbers go; {@link Shape#ROOT} if it lies outside every region. */
  int place(Snapshot record) {
    int position = record.function == Shape.ROOT ? record.region : record.function;
    sampled |= record.function != Shape.ROOT;
    if (position == Shape.ROOT && record.texts.containsKey(SAMPLED_FUNCTION)) {
      position = child(position, record.text(SAMPLED_FUNCTION));
    }
    if (position != Shape.ROOT && !record.texts.isEmpty()) {
      position = statement(activity(position, record), record.text(SOURCE_LINE));
      annotate(position, record.texts);
    }
    return position;
  }

  /** Whether the numbers are samples, so that a caller without any has measured zero. */
  boolean areSampled() {
    return sampled;
  }

  /** The tree as it stands, and for each of its positions the one that takes its numbers. */
  record Finished(Shape shape, int[] targets) {}

  /** A function that was sampled on one line only keeps its numbers, and is told that line. */
  Finished finish() {
    Shape all = tree.shape();
    int[] targets = IntStream.range(0, all.size()).toArray();
    Map<Integer, Map<String, String>> annotations = new HashMap<>();
    statements.forEach(
        (function, lines) -> {
          if (lines.size() == 1) {
            int only = lines.iterator().next();
            targets[only] = function;
            Map<String, String> line = all.node(only).attributes();
            if (!UNKNOWN.equals(line.get("file"))) {
              annotations.put(function, new HashMap<>(line));
            }
          }
        });
    texts.forEach(
        (position, values) -> {
          Map<String, String> own =
              annotations.computeIfAbsent(targets[position], k -> new HashMap<>());
          values.forEach((name, seen) -> own.put(name, String.join(", ", seen)));
        });
    Shape.Builder annotated = Shape.builder();
    for (int at = 0; at < all.size(); at++) {
      Node node = all.node(at);
      for (Map.Entry<String, String> text : annotations.getOrDefault(at, Map.of()).entrySet()) {
        node = node.annotated(text.getKey(), text.getValue());
      }
      annotated.add(all.parent(at), node);
    }
    return new Finished(annotated.build(), targets);
  }

  /** A GPU's kernel or copy lies below the region that launched it. */
  private int activity(int region, Snapshot record) {
    for (String attribute : ACTIVITY_NAMES) {
      if (record.texts.containsKey(attribute)) {
        return child(region, record.text(attribute));
      }
    }
    return region;
  }

  private int statement(int function, String source) {
    Matcher line = FILE_AND_LINE.matcher(source);
    if (!line.matches()) {
      return function;
    }
    sampled = true;
    String label = source.substring(line.group(1).lastIndexOf('/') + 1);
    int position =
        tree.child(
            function, new Callee(label, Map.of("file", line.group(1), "line", line.group(2))));
    statements.computeIfAbsent(function, unused -> new HashSet<>()).add(position);
    return position;
  }

  private void annotate(int position, Map<String, String> values) {
    values.forEach(
        (attribute, value) ->
            annotationNames
                .computeIfAbsent(attribute, RegionTree::annotationName)
                .ifPresent(name -> note(position, name, value)));
  }

  private void note(int position, String name, String value) {
    SortedSet<String> seen =
        texts
            .computeIfAbsent(position, unused -> new HashMap<>())
            .computeIfAbsent(name, unused -> new TreeSet<>());
    if (seen.add(value) && seen.size() > MOST_VALUES_LISTED) {
      seen.remove(seen.last());
    }
  }

  private static Optional<String> annotationName(String attribute) {
    return switch (attribute) {
      case MODULE -> Optional.of("module");
      case SAMPLED_FUNCTION -> Optional.of("function");
      case Attribute.RANK, Attribute.OPENMP_THREAD, Attribute.POSIX_THREAD, Node.NAME ->
          Optional.empty();
      default -> Optional.of(attribute).filter(name -> !BOOKKEEPING.matcher(name).matches());
    };
  }
}
