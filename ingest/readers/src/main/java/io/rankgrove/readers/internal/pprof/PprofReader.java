package io.rankgrove.readers.internal.pprof;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.frame.Location;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.RunMetadata;
import io.rankgrove.readers.internal.calls.StackTree;
import io.rankgrove.readers.internal.calls.StatedRanks;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads a profile twice, for its tables and then its samples, so that no sample is held. */
final class PprofReader {
  private static final int SAMPLE_LOCATIONS = 1;
  private static final int SAMPLE_VALUES = 2;
  private static final int SAMPLE_LABEL = 3;
  private static final int LABEL_KEY = 1;
  private static final int LABEL_NUMBER = 3;
  private static final int LABEL_UNIT = 4;

  /** The samples of one rank and thread, and the nodes at which their stacks end. */
  private record Samples(StackTree tree, BitSet leaves) {
    Stream<String> leafLabels() {
      Shape shape = tree.shape();
      return leaves.stream().mapToObj(leaf -> shape.node(leaf).label());
    }
  }

  private final ProfileTables tables;
  private final Stacks stacks;
  private final List<Metric> metrics;
  private final Limits limits;
  private final SortedMap<Location, Samples> samples = new TreeMap<>();
  private long nodes;

  PprofReader(Input input) throws IOException {
    tables = new ProfileTables(input);
    stacks = new Stacks(tables);
    metrics = tables.metrics();
    limits = input.limits();
    FieldCursor.visitAll(input, this::take);
    if (samples.isEmpty()) {
      samplesAt(Location.EVERYWHERE);
    }
  }

  FragmentMaker.Moment moment() throws IOException {
    return ProfileMoment.of(tables, samples.values().stream().flatMap(Samples::leafLabels));
  }

  /** What it has counted since its process began, by sample type and function. */
  Map<List<String>, Double> counters() {
    Map<List<String>, Double> counters = new HashMap<>();
    samples.values().forEach(some -> addCounters(some, counters));
    return counters;
  }

  private void addCounters(Samples some, Map<List<String>, Double> counters) {
    Shape shape = some.tree.shape();
    for (MetricColumn column : some.tree.columns(metrics)) {
      String type = column.metric().name();
      if (tables.number(ProfileTables.DURATION_NANOS) == 0
          && ProfileMoment.COUNTED_FROM_START.matcher(type).matches()) {
        double[] values = requireNonNull(column.fields().get(Field.VALUE));
        some.leaves.stream()
            .forEach(
                leaf ->
                    counters.merge(
                        List.of(type, shape.node(leaf).label()), values[leaf], Double::sum));
      }
    }
  }

  void send(OptionalInt rank, FragmentMaker out) throws IOException {
    String preferred = tables.setting(ProfileTables.DEFAULT_SAMPLE_TYPE);
    boolean exists = metrics.stream().anyMatch(metric -> metric.name().equals(preferred));
    out.metadata(
        Fragment.DEFAULT_METRIC, exists ? preferred : metrics.get(metrics.size() - 1).name());
    out.moment(moment());
    RunMetadata.send(tables.metadata(), out);
    SortedMap<Location, StackTree> trees = new TreeMap<>();
    samples.forEach((location, some) -> trees.put(location, some.tree));
    StatedRanks.send(rank, trees, metrics, out);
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
    Samples some = samplesAt(new Location(label(sample, "rank"), label(sample, "thread")));
    int nodesBefore = some.tree.size();
    int leaf = stacks.leaf(sample.numbers(SAMPLE_LOCATIONS), some.tree);
    nodes += some.tree.size() - nodesBefore;
    limits.check(Limit.FRAME_VALUES, nodes * metrics.size(), "the count of values");
    some.leaves.set(leaf);
    for (int i = 0; i < values.length; i++) {
      some.tree.add(leaf, metrics.get(i), (double) values[i]);
    }
  }

  private Samples samplesAt(Location location) {
    return samples.computeIfAbsent(
        location, unused -> new Samples(new StackTree(limits), new BitSet()));
  }

  /** Only a number whose unit is its key counts: a program's own "rank" may mean anything. */
  private int label(NestedMessage sample, String key) throws IOException {
    for (NestedMessage label : sample.messages(SAMPLE_LABEL)) {
      if (tables.string(label.number(LABEL_UNIT)).equals(key)
          && tables.string(label.number(LABEL_KEY)).equals(key)) {
        long number = label.number(LABEL_NUMBER);
        if (number < 0 || number > Integer.MAX_VALUE) {
          throw new BadInputException("a sample has the %s %d".formatted(key, number));
        }
        return (int) number;
      }
    }
    return Location.MERGED;
  }
}
