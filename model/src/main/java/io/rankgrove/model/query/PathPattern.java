package io.rankgrove.model.query;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.internal.base.Interruption;
import io.rankgrove.model.internal.base.Walks;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;

/**
 * Finds the nodes on all paths that fit a list of steps, in time proportional to steps times links.
 *
 * <p>A sweep down the graph finds the nodes that can stand at each step after a fitting beginning.
 * The same sweep upwards keeps those of them from which the path can also be finished.
 */
final class PathPattern implements Expression {
  private static final long MAX_NODES = Limit.DEPTH.defaultValue();

  /** Some nodes in a row, each of which must pass the condition. */
  record Step(Quantifier quantifier, Expression condition) {}

  /** Exactly one of the nodes, or any number of them. */
  private record Slot(BitSet nodes, boolean repeats) {}

  private final List<Step> steps;

  PathPattern(List<Step> steps) {
    long length = steps.stream().mapToLong(step -> Math.max(1, step.quantifier().least())).sum();
    if (length > MAX_NODES) {
      throw new BadInputException(
          String.format(
              Locale.ROOT,
              "the query's path is %,d nodes long, past the limit of %,d; use \"*\" for long runs",
              length,
              MAX_NODES));
    }
    this.steps = List.copyOf(steps);
  }

  @Override
  public BitSet evaluate(QueryDomain subject) {
    List<Slot> slots = new ArrayList<>();
    for (Step step : steps) {
      Interruption.check();
      BitSet passing = step.condition().evaluate(subject);
      slots.addAll(Collections.nCopies(step.quantifier().least(), new Slot(passing, false)));
      if (step.quantifier().open()) {
        slots.add(new Slot(passing, true));
      }
    }
    Graph graph = subject.frame().graph();
    sweep(slots, graph::children, graph.size());
    Collections.reverse(slots);
    int[][] callers = graph.callers();
    sweep(slots, id -> callers[id], graph.size());
    BitSet found = new BitSet();
    slots.forEach(slot -> found.or(slot.nodes()));
    return found;
  }

  /** Narrows each slot to the nodes that the slots before it lead to. */
  private static void sweep(List<Slot> slots, IntFunction<int[]> links, int nodeCount) {
    BitSet entries = new BitSet(nodeCount);
    entries.set(0, nodeCount);
    for (int i = 0; i < slots.size(); i++) {
      Interruption.check();
      Slot slot = slots.get(i);
      BitSet here = (BitSet) entries.clone();
      here.and(slot.nodes());
      if (slot.repeats()) {
        here = Walks.closure(here, links, slot.nodes()::get);
      } else {
        entries.clear();
      }
      for (int id = here.nextSetBit(0); id >= 0; id = here.nextSetBit(id + 1)) {
        for (int next : links.apply(id)) {
          entries.set(next);
        }
      }
      slots.set(i, new Slot(here, slot.repeats()));
    }
  }
}
