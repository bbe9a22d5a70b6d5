package io.rankgrove.model.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Metric;
import io.rankgrove.model.Node;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Builds frames from nested maps and lists, as Hatchet does. */
final class Literals {
  private static final String NODE_ID = "_hatchet_nid";
  private static final String TIME = "time";

  private record Pending(int parent, @Nullable Object item) {}

  private final FrameBuilder builder = new FrameBuilder();
  private final Queue<Pending> pending = new ArrayDeque<>();

  /** The same list or map in two places is one node, which also ends a cycle. */
  private final IdentityHashMap<Object, Integer> byInstance = new IdentityHashMap<>();

  private final Map<Long, Integer> byNodeId = new HashMap<>();

  private Literals(List<?> roots) {
    roots.forEach(root -> pending.add(new Pending(Graph.NO_PARENT, root)));
  }

  static GraphFrame fromLiteral(List<?> roots) {
    Literals literals = new Literals(roots);
    return literals.build(literals::addLiteral);
  }

  static GraphFrame fromLists(List<?> roots) {
    Literals literals = new Literals(roots);
    literals.builder.metric(Metric.exclusive(TIME, ""));
    return literals.build(literals::addList).updateInclusive();
  }

  private GraphFrame build(ToIntFunction<Pending> add) {
    for (Pending next = pending.poll(); next != null; next = pending.poll()) {
      Integer known = byInstance.get(next.item());
      int handle = known != null ? known : add.applyAsInt(next);
      builder.link(next.parent(), handle);
      if (!(next.item() instanceof String)) {
        byInstance.put(next.item(), handle);
      }
    }
    return builder.build();
  }

  private int addList(Pending next) {
    List<?> items =
        next.item() instanceof List<?> list ? list : Collections.singletonList(next.item());
    if (items.isEmpty() || !(items.get(0) instanceof String name)) {
      throw new BadInputException("a node is a name, or a list of a name and then its children");
    }
    int handle = builder.add(next.parent(), name);
    builder.row(handle).set(TIME, 1);
    items.subList(1, items.size()).forEach(child -> pending.add(new Pending(handle, child)));
    return handle;
  }

  private int addLiteral(Pending next) {
    Map<?, ?> node = map(next.item(), "a node");
    Map<?, ?> metrics = map(node.get("metrics"), "'metrics'");
    int handle =
        metrics.get(NODE_ID) instanceof Number id && id.longValue() >= 0
            ? byNodeId.computeIfAbsent(id.longValue(), unused -> addNode(next, node, metrics))
            : addNode(next, node, metrics);
    if (!(Objects.requireNonNullElse(node.get("children"), List.of()) instanceof List<?> list)) {
      throw new BadInputException("'children' of a literal must be a list of nodes");
    }
    list.forEach(child -> pending.add(new Pending(handle, child)));
    return handle;
  }

  private int addNode(Pending next, Map<?, ?> node, Map<?, ?> metrics) {
    Map<String, String> attributes = texts(map(node.get("frame"), "'frame'"), value -> true);
    Object name =
        attributes.containsKey(Node.NAME) ? attributes.remove(Node.NAME) : node.get(Node.NAME);
    if (name == null) {
      throw new BadInputException("each node of a literal needs a 'frame' with a 'name'");
    }
    Map<String, String> annotations =
        texts(map(node.get("attributes"), "'attributes'"), value -> true);
    annotations.putAll(texts(metrics, value -> !(value instanceof Number)));
    int handle = builder.add(next.parent(), name.toString(), attributes, annotations);
    builder.row(handle);
    metrics.entrySet().stream()
        .filter(entry -> !NODE_ID.equals(entry.getKey()) && entry.getValue() instanceof Number)
        .sorted(Comparator.comparing(entry -> String.valueOf(entry.getKey())))
        .forEach(entry -> set(String.valueOf(entry.getKey()), (Number) entry.getValue()));
    return handle;
  }

  private void set(String name, Number value) {
    builder
        .metric(name.contains("(inc)") ? Metric.inclusive(name, "") : Metric.exclusive(name, ""))
        .set(name, value.doubleValue());
  }

  private static Map<?, ?> map(@Nullable Object item, String what) {
    if (Objects.requireNonNullElse(item, Map.of()) instanceof Map<?, ?> map) {
      return map;
    }
    throw new BadInputException(what + " of a literal must be a map");
  }

  private static Map<String, String> texts(Map<?, ?> map, Predicate<Object> wanted) {
    Map<String, String> texts = new HashMap<>();
    map.forEach(
        (key, value) -> {
          if (value != null && wanted.test(value)) {
            texts.put(String.valueOf(key), value.toString());
          }
        });
    return texts;
  }
}
