package io.rankgrove.readers.internal.calls;

import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/** A file's table of stack frames, each with an id and that of its caller, in any order. */
public final class LinkedFrames {
  /** Stands for a frame that only holds the roots, and gets no node. */
  public static final Callee TOP = Callee.named("(root)");

  /** The reason to count a sample that has no leaf. */
  public static final String BROKEN =
      "samples of frames that the file does not define are left out";

  private final Limits limits;
  private final Map<String, Callee> frames = new HashMap<>();
  private final Map<String, String> callers = new HashMap<>();
  private final Map<StackTree, Map<String, OptionalInt>> placed = new HashMap<>();

  public LinkedFrames(Limits limits) {
    this.limits = limits;
  }

  public void put(String id, Callee frame) {
    frames.put(id, frame);
    limits.check(Limit.NODES, frames.size(), "the frame count so far");
  }

  public void link(String caller, String callee) {
    callers.put(callee, caller);
  }

  /** Takes over the frames of a further part of the table. */
  public void addAll(LinkedFrames part) {
    part.frames.forEach(this::put);
    callers.putAll(part.callers);
  }

  /** Adds a frame's stack to a tree. Nothing if a frame is missing or the callers form a circle. */
  public OptionalInt leafIn(StackTree tree, String id) {
    Map<String, OptionalInt> known = placed.computeIfAbsent(tree, unused -> new HashMap<>());
    Set<String> unplaced = new LinkedHashSet<>();
    String outer = id;
    while (outer != null && !known.containsKey(outer) && unplaced.add(outer)) {
      outer = callers.get(outer);
    }
    OptionalInt position =
        outer == null ? OptionalInt.of(Shape.ROOT) : known.getOrDefault(outer, OptionalInt.empty());
    List<String> innermostFirst = new ArrayList<>(unplaced);
    for (int at = innermostFirst.size() - 1; at >= 0; at--) {
      Callee frame = frames.get(innermostFirst.get(at));
      if (frame == null) {
        position = OptionalInt.empty();
      } else if (position.isPresent() && !frame.equals(TOP)) {
        position = OptionalInt.of(tree.child(position.getAsInt(), frame));
      }
      known.put(innermostFirst.get(at), position);
    }
    return position.equals(OptionalInt.of(Shape.ROOT))
        ? OptionalInt.of(tree.leaf(List.of()))
        : position;
  }
}
