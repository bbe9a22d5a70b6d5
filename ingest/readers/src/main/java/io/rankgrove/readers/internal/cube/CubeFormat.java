package io.rankgrove.readers.internal.cube;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Metric;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.DecompressedFile;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.SingleFileFormat;
import io.rankgrove.readers.internal.Slice;
import io.rankgrove.readers.internal.ThreadNumbering;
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
  public void read(Input input, ReadOptions options, FragmentMaker out) throws IOException {
    try (DecompressedFile unpacked = input.unpacked();
        FileChannel file = FileChannel.open(unpacked.path())) {
      Archive archive = new Archive(file);
      Anchor anchor = archive.anchor(input.limits());
      List<Anchor.Place> locations = anchor.locations();
      long metricBytes = (long) anchor.tree().size() * locations.size() * Double.BYTES;
      input.limits().check(Limit.INPUT_BYTES, metricBytes, "the size of one metric's values");
      anchor.attributes().forEach(out::metadata);
      List<StoredMetric> metrics = storedMetrics(archive, anchor, out);
      ThreadNumbering<Integer> numbering = new ThreadNumbering<>();
      locations.forEach(place -> numbering.add(place.rank(), place.thread(), place.id()));
      readLocations(anchor.tree(), metrics, numbering.finish(options, out), out);
    }
  }

  private void readLocations(
      Shape tree,
      List<StoredMetric> metrics,
      List<ThreadNumbering.Numbered<Integer>> locations,
      FragmentMaker out)
      throws IOException {
    int batch = (int) Math.max(1, batchValues / Math.max(1, (long) tree.size() * metrics.size()));
    BitSet zeroSoFar = new BitSet();
    metrics.forEach(metric -> metric.markListed(zeroSoFar));
    List<double[][]> values = new ArrayList<>();
    for (int at = 0; at < locations.size(); at++) {
      if (at % batch == 0) {
        int[] ids =
            locations.subList(at, Math.min(at + batch, locations.size())).stream()
                .mapToInt(ThreadNumbering.Numbered::source)
                .toArray();
        values.clear();
        for (StoredMetric metric : metrics) {
          values.add(metric.read(ids));
        }
      }
      LocationColumns columns = new LocationColumns(tree);
      for (int metric = 0; metric < metrics.size(); metric++) {
        columns.add(metrics.get(metric), values.get(metric)[at % batch]);
      }
      columns.clearNonZero(zeroSoFar);
      if (at == locations.size() - 1) {
        // The file says that these were measured as zero, which is not the same as missing.
        columns.keepZeros(zeroSoFar);
      }
      out.add(locations.get(at).rank(), locations.get(at).thread(), tree, columns.finish());
    }
  }

  /** Derived metrics, and those that were zero throughout, have no members. */
  private static List<StoredMetric> storedMetrics(Archive archive, Anchor anchor, FragmentMaker out)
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
        "metrics that are not single numbers are left out: " + ReadErrors.some(composites);
    if (metrics.isEmpty()) {
      throw new BadInputException(
          "no metric of anchor.xml has values" + (composites.isEmpty() ? "" : "; " + leftOut));
    }
    if (!composites.isEmpty()) {
      out.warn(leftOut);
    }
    return metrics;
  }
}
