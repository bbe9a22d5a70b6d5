package io.rankgrove.model.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Internal;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Node;
import io.rankgrove.model.internal.base.Interruption;
import io.rankgrove.model.internal.tree.Cells;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A call tree turned over: each function is a root, with its callers below it and theirs below
 * them. A node stands for the call paths that end in its chain of callers.
 */
@Internal
public final class CallersTree {
  /** A tree has as many callers as its nodes' depths add up to, which grows with the square. */
  private static final int MOST_CALLERS = 250_000;

  /** A node of the new tree: a function, below the handle of the one that it calls. */
  private record Call(int callee, Identity function) {}

  private final GraphFrame frame;
  private final List<Node> nodes = new ArrayList<>();
  private final GraphBuilder builder = new GraphBuilder();

  /** By level and old id, the handle that has the node's values; NO_PARENT past its root. */
  private final List<int[]> levels = new ArrayList<>();

  private final GraphBuilder.Numbered turned;
  private final boolean whole;

  /**
   * Lists as many levels of callers as the limits allow, and at least one.
   *
   * @throws BadInputException for a call graph
   */
  public CallersTree(GraphFrame frame, Limits limits) {
    Graph graph = frame.graph();
    if (!graph.isTree()) {
      throw new BadInputException(
              "callers need a call tree, and this is a call graph, which does not say how much of a"
                  + " function's value belongs to each caller")
          .forOption("callers");
    }
    this.frame = frame;
    long valuesPerLevel =
        (long) Math.max(frame.rows().size(), graph.size()) * frame.columns().size();
    BitSet open = frame.rows().nodesOf(frame.rows().all());
    int[] reached = IntStream.range(0, graph.size()).toArray();
    long callers = 0;
    while (!open.isEmpty()) {
      callers += open.cardinality();
      boolean fits =
          callers <= MOST_CALLERS
              && valuesPerLevel * (levels.size() + 1) <= limits.get(Limit.FRAME_VALUES);
      if (!fits && levels.size() >= 2) {
        break;
      }
      addLevel(open, reached);
    }
    whole = open.isEmpty();
    turned = builder.build();
  }

  /**
   * Every node has the values of its root's function, as far as that was called through the node's
   * chain. An inclusive value counts a recursion once.
   */
  public GraphFrame withFunctionValues() {
    List<RowMapping> mappings =
        RowLayout.join(turned.graph(), levels.stream().map(this::source).toList());
    Rows rows = mappings.isEmpty() ? frame.rows() : mappings.get(0).rows();
    List<Column> given =
        frame.columns().stream().filter(c -> c.info().combine().isPresent()).toList();
    List<Column> sums =
        given.stream().map(c -> new Column(c.info(), Cells.absent(rows.size()))).toList();
    for (int level = 0; level < levels.size(); level++) {
      Interruption.check();
      List<Column> once = new NestedMembers(frame, groups(levels.get(level))).countedOnce(given);
      for (int at = 0; at < sums.size(); at++) {
        Combine rule = given.get(at).info().combine().orElseThrow();
        mappings.get(level).combineInto(sums.get(at).values(), once.get(at).values(), 1, rule);
      }
    }
    return new GraphFrame(turned.graph(), rows, MetricColumnGroups.complete(sums), run());
  }

  /** Each exclusive value stands once, at the end of its chain, for tools that add up stacks. */
  public GraphFrame asStacks() {
    int[] ends = noHandles();
    for (int[] level : levels) {
      Arrays.setAll(ends, id -> level[id] == Graph.NO_PARENT ? ends[id] : level[id]);
    }
    GraphFrame own = frame.generateExclusive();
    return own.withColumns(own.columns().stream().filter(c -> !c.info().inclusive()).toList())
        .moved(turned.graph(), source(ends))
        .updateInclusive()
        .withRun(run());
  }

  /** Takes each open node one caller further, and closes those that arrive at a root. */
  private void addLevel(BitSet open, int[] reached) {
    Graph graph = frame.graph();
    int[] callees = levels.isEmpty() ? noHandles() : levels.get(levels.size() - 1);
    int[] handles = noHandles();
    Map<Call, Integer> calls = new HashMap<>();
    for (int id = open.nextSetBit(0); id >= 0; id = open.nextSetBit(id + 1)) {
      Node function = graph.node(reached[id]);
      handles[id] =
          calls.computeIfAbsent(
              new Call(callees[id], Identity.of(graph, reached[id])),
              call -> add(call.callee(), function));
      reached[id] = graph.parent(reached[id]);
      open.set(id, reached[id] != Graph.NO_PARENT);
    }
    levels.add(handles);
  }

  private int add(int callee, Node function) {
    Node above = callee == Graph.NO_PARENT ? null : nodes.get(callee);
    Node node = Node.under(above, function.label(), function.attributes(), function.annotations());
    nodes.add(node);
    int handle = builder.add(node);
    if (above != null) {
      builder.link(callee, handle);
    }
    return handle;
  }

  private int[] noHandles() {
    int[] handles = new int[frame.graph().size()];
    Arrays.fill(handles, Graph.NO_PARENT);
    return handles;
  }

  private RowSource source(int[] handles) {
    BitSet moving = Bits.where(handles.length, id -> handles[id] != Graph.NO_PARENT);
    int[] ids =
        Arrays.stream(handles).map(h -> h == Graph.NO_PARENT ? h : turned.ids()[h]).toArray();
    return RowSource.of(frame).keeping(frame.rows().ofNodes(moving)).toNodes(ids);
  }

  /** Names each group by its first member. A node without a handle is alone. */
  private static int[] groups(int[] handles) {
    Map<Integer, Integer> firsts = new HashMap<>();
    int[] groups = new int[handles.length];
    Arrays.setAll(
        groups,
        id -> handles[id] == Graph.NO_PARENT ? id : firsts.computeIfAbsent(handles[id], h -> id));
    return groups;
  }

  private RunInfo run() {
    return whole
        ? frame.run()
        : frame
            .run()
            .withWarning(
                "the tree is large, so callers are listed only to a depth of %d; a query for fewer paths lists more"
                    .formatted(levels.size() - 1));
  }
}
