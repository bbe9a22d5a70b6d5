package io.rankgrove.merge.internal.publish;

import io.rankgrove.model.Hashes;
import io.rankgrove.model.Metric;
import io.rankgrove.model.Node;
import io.rankgrove.model.internal.assemble.MetricNames;
import io.rankgrove.model.internal.summary.Moments;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.MergedTree.Measure;
import io.rankgrove.schemas.MergedTree.MergedCall;
import io.rankgrove.schemas.MergedTree.MergedMetric;
import io.rankgrove.schemas.MergedTree.MergedPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/** Adds up the partitions' paths side by side, and holds only the one in hand. */
final class PathMerge {
  private static final Comparator<MergedCall> CALL_ORDER =
      Comparator.comparingLong(MergedCall::callerId).thenComparingLong(MergedCall::calleeId);

  private record Column(Metric stored, MergedMetric shown, Moments sum) {}

  private record Input(PartialPaths paths, ObjIntConsumer<Moments> adder) {}

  private final List<Input> inputs = new ArrayList<>();
  private final List<Column> columns = new ArrayList<>();
  private final BitSet filledColumns = new BitSet();
  private final List<String> warnings;

  PathMerge(List<PartialPaths> partials) {
    List<Metric> all = new ArrayList<>();
    partials.forEach(partial -> all.addAll(partial.metrics()));
    MetricNames names = new MetricNames(all);
    warnings = names.warnings();
    Map<Metric, Integer> positions = new HashMap<>();
    names
        .shown()
        .forEach(
            (stored, shown) -> {
              positions.put(stored, columns.size());
              MergedMetric metric = new MergedMetric(shown.name(), shown.unit(), shown.inclusive());
              columns.add(new Column(stored, metric, new Moments()));
            });
    for (PartialPaths partial : partials) {
      int[] own = new int[partial.metrics().size()];
      Arrays.setAll(own, metric -> positions.getOrDefault(partial.metrics().get(metric), -1));
      inputs.add(new Input(partial, (moments, metric) -> add(moments, own[metric])));
    }
  }

  List<MergedMetric> metrics() {
    return columns.stream().map(Column::shown).toList();
  }

  List<String> warnings() {
    return warnings;
  }

  List<MergedCall> calls() {
    List<MergedCall> calls = new ArrayList<>();
    inputs.forEach(input -> calls.addAll(input.paths.calls()));
    return calls.isEmpty() ? calls : calls.stream().sorted(CALL_ORDER).distinct().toList();
  }

  /** In pre-order. May be called once. */
  void forEachPath(Consumer<MergedPath> action) {
    long[] parentIds = {MergedTree.NO_PARENT};
    List<Input> next = new ArrayList<>();
    for (findNext(next); !next.isEmpty(); findNext(next)) {
      int level = next.get(0).paths.level();
      Node node = next.get(0).paths.node();
      for (Input input : next) {
        if (!node.equals(input.paths.node())) {
          node = CallTree.withTextsOfBoth(node, input.paths.node());
        }
        input.paths.take(input.adder);
      }
      if (level + 1 == parentIds.length) {
        parentIds = Arrays.copyOf(parentIds, 2 * parentIds.length);
      }
      parentIds[level + 1] = Hashes.ofPath(parentIds[level], node);
      action.accept(new MergedPath(parentIds[level + 1], parentIds[level], node, takeMeasures()));
    }
  }

  /**
   * The inputs that stand at the next path. The deepest come first, as they are still in a subtree
   * that the others have left; those at one level have the same parent.
   */
  private void findNext(List<Input> next) {
    next.clear();
    for (Input input : inputs) {
      if (input.paths.level() != PartialPaths.END) {
        int order = next.isEmpty() ? 0 : compare(input.paths, next.get(0).paths);
        if (order < 0) {
          next.clear();
        }
        if (order <= 0) {
          next.add(input);
        }
      }
    }
  }

  private static int compare(PartialPaths a, PartialPaths b) {
    if (a.level() != b.level()) {
      return b.level() - a.level();
    }
    return a.node().hasSameKey(b.node()) ? 0 : Node.SIBLING_ORDER.compare(a.node(), b.node());
  }

  /** A metric that is never shown has no position. */
  private void add(Moments moments, int position) {
    if (position >= 0) {
      Column column = columns.get(position);
      column.sum.add(moments, column.stored.combine());
      filledColumns.set(position);
    }
  }

  private List<Measure> takeMeasures() {
    List<Measure> measures = new ArrayList<>(filledColumns.cardinality());
    for (int at = filledColumns.nextSetBit(0); at >= 0; at = filledColumns.nextSetBit(at + 1)) {
      Column column = columns.get(at);
      Moments sum = column.sum;
      measures.add(
          new Measure(
              column.shown,
              sum.ranks,
              column.stored.inUnit(sum.total, sum.denominator),
              sum.mean,
              sum.deviation(),
              sum.min,
              sum.minRank,
              sum.max,
              sum.maxRank,
              sum.laps));
      sum.ranks = 0;
    }
    filledColumns.clear();
    return measures;
  }
}
