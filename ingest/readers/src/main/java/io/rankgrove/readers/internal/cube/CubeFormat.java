package io.rankgrove.readers.internal.cube;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Metric;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Fragments;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Problems;
import io.rankgrove.readers.internal.RunRanks;
import io.rankgrove.readers.internal.SingleFileFormat;
import io.rankgrove.readers.internal.Slice;
import io.rankgrove.readers.internal.Unpacked;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A {@code .cubex} file, which holds a whole run. */
public final class CubeFormat implements SingleFileFormat {
  /** The archive's first member, by the name that starts its header. */
  private static final Pattern FIRST_MEMBER =
      Pattern.compile("(\\./)?(\\d+\\.(data|index)|anchor\\.xml|remapping\\.spec)\\x00");

  /** A row has all locations and a fragment has one, so they are read in batches of 64 MB. */
  private static final long BATCH_VALUES = 8L << 20;

  private final long batchValues;

  public CubeFormat() {
    this(BATCH_VALUES);
  }

  CubeFormat(long batchValues) {
    this.batchValues = batchValues;
  }

  @Override
  public String name() {
    return "cube";
  }

  @Override
  public boolean recognises(Input input) {
    return FIRST_MEMBER.matcher(input.head().text()).lookingAt();
  }

  @Override
  public void read(Input input, ReadOptions options, Fragments out) throws IOException {
    try (Unpacked unpacked = input.unpacked();
        FileChannel file = FileChannel.open(unpacked.path())) {
      Archive archive = new Archive(file);
      Anchor anchor = archive.anchor(input.limits());
      long paths = anchor.tree().size();
      List<Anchor.Place> locations = anchor.locations();
      input
          .limits()
          .check(
              Limit.INPUT_BYTES,
              paths * locations.size() * Double.BYTES,
              "the size of one metric's values");
      anchor.attributes().forEach(out::metadata);
      List<StoredMetric> metrics = storedMetrics(archive, anchor, out);
      RunRanks ranks = RunRanks.of(locations.stream().mapToInt(Anchor.Place::rank), options, out);
      int batch = (int) Math.max(1, batchValues / Math.max(1, paths * metrics.size()));
      BitSet zeroSoFar = new BitSet();
      metrics.forEach(metric -> metric.markListed(zeroSoFar));
      for (int from = 0; from < locations.size(); from += batch) {
        int to = Math.min(from + batch, locations.size());
        readBatch(anchor, metrics, locations.subList(from, to), zeroSoFar, ranks, out);
      }
    }
  }

  private static void readBatch(
      Anchor anchor,
      List<StoredMetric> metrics,
      List<Anchor.Place> locations,
      BitSet zeroSoFar,
      RunRanks ranks,
      Fragments out)
      throws IOException {
    Shape tree = anchor.tree();
    Anchor.Place last = anchor.locations().get(anchor.locations().size() - 1);
    List<double[][]> values = new ArrayList<>();
    for (StoredMetric metric : metrics) {
      values.add(metric.read(locations));
    }
    for (int i = 0; i < locations.size(); i++) {
      LocationColumns columns = new LocationColumns(tree);
      for (int metric = 0; metric < metrics.size(); metric++) {
        columns.add(metrics.get(metric), values.get(metric)[i]);
      }
      Anchor.Place place = locations.get(i);
      columns.clearNonZero(zeroSoFar);
      if (place.equals(last)) {
        // The file says that these were measured as zero, which is not the same as missing.
        columns.keepZeros(zeroSoFar);
      }
      out.add(ranks.shownAs(place.rank()), place.thread(), tree, columns.finish());
    }
  }

  /** Derived metrics, and those that were zero throughout, have no members. */
  private static List<StoredMetric> storedMetrics(Archive archive, Anchor anchor, Fragments out)
      throws IOException {
    List<StoredMetric> metrics = new ArrayList<>();
    List<String> composites = new ArrayList<>();
    for (Anchor.Definition metric : anchor.metrics()) {
      Optional<Slice> index = archive.member(metric.id() + ".index");
      Optional<Slice> data = archive.member(metric.id() + ".data");
      Optional<ValueType> type = ValueType.named(metric.valueType());
      if (index.isPresent() != data.isPresent()) {
        throw new BadInputException(
            "the archive lacks %d.%s, of the metric '%s'; it is cut short or corrupt"
                .formatted(metric.id(), index.isEmpty() ? "index" : "data", metric.name()));
      } else if (index.isPresent() && type.isPresent()) {
        metrics.add(new StoredMetric(anchor, metric, type.get(), index.get(), data.get()));
        if (metric.name().equals("time") && type.get().combine() == Combine.SUM) {
          out.metadata(Fragment.DEFAULT_METRIC, Metric.partnerName(metric.name(), false));
        }
      } else if (index.isPresent()) {
        composites.add(metric.name() + " (" + metric.valueType() + ")");
      }
    }
    String leftOut =
        "metrics that are not single numbers are left out: " + Problems.some(composites);
    if (metrics.isEmpty()) {
      throw new BadInputException(
          "no metric of anchor.xml has values" + (composites.isEmpty() ? "" : "; " + leftOut));
    }
    if (!composites.isEmpty()) {
      out.metadata(Fragment.WARNING, leftOut);
    }
    return metrics;
  }
}
