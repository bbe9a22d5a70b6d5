package io.rankgrove.readers.internal.pprof;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.RunMetadata;
import io.rankgrove.readers.internal.calls.OneProcess;
import io.rankgrove.readers.internal.calls.StackTree;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Reads a profile twice, for its tables and then its samples, so that no sample is held. */
final class PprofReader {
  private static final int SAMPLE_LOCATIONS = 1;
  private static final int SAMPLE_VALUES = 2;

  private final ProfileTables tables;
  private final Stacks stacks;
  private final List<Metric> metrics;
  private final StackTree tree;
  private final BitSet leaves = new BitSet();

  PprofReader(Input input) throws IOException {
    tables = new ProfileTables(input);
    stacks = new Stacks(tables);
    metrics = tables.metrics();
    tree = new StackTree(input.limits());
    FieldCursor.visitAll(input, this::take);
  }

  FragmentMaker.Moment moment() throws IOException {
    Shape shape = tree.shape();
    return ProfileMoment.of(tables, leaves.stream().mapToObj(leaf -> shape.node(leaf).label()));
  }

  /** What it has counted since its process began, by sample type and function. */
  Map<List<String>, Double> counters() {
    Shape shape = tree.shape();
    Map<List<String>, Double> counters = new HashMap<>();
    for (MetricColumn column : tree.columns(metrics)) {
      String type = column.metric().name();
      if (tables.number(ProfileTables.DURATION_NANOS) == 0
          && ProfileMoment.COUNTED_FROM_START.matcher(type).matches()) {
        double[] values = requireNonNull(column.fields().get(Field.VALUE));
        leaves.stream()
            .forEach(
                leaf ->
                    counters.merge(
                        List.of(type, shape.node(leaf).label()), values[leaf], Double::sum));
      }
    }
    return counters;
  }

  void send(OptionalInt rank, FragmentMaker out) throws IOException {
    String preferred = tables.setting(ProfileTables.DEFAULT_SAMPLE_TYPE);
    boolean exists = metrics.stream().anyMatch(metric -> metric.name().equals(preferred));
    out.metadata(
        Fragment.DEFAULT_METRIC, exists ? preferred : metrics.get(metrics.size() - 1).name());
    out.moment(moment());
    RunMetadata.send(tables.metadata(), out);
    OneProcess.send(rank, tree.shape(), tree.columns(metrics), out);
  }

  private void take(FieldCursor fields) throws IOException {
    if (fields.field() != ProfileTables.SAMPLE) {
      fields.skip();
      return;
    }
    NestedMessage sample = fields.message();
    long[] values = sample.numbers(SAMPLE_VALUES);
    if (values.length != metrics.size()) {
      throw new BadInputException(
          "a sample has %d values for %d sample types".formatted(values.length, metrics.size()));
    }
    int leaf = stacks.leaf(sample.numbers(SAMPLE_LOCATIONS), tree);
    leaves.set(leaf);
    for (int i = 0; i < values.length; i++) {
      tree.add(leaf, metrics.get(i), (double) values[i]);
    }
  }
}
