package io.rankgrove.merge.internal.publish;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Metric;
import io.rankgrove.model.Node;
import io.rankgrove.model.internal.summary.MemoryAllowance;
import io.rankgrove.model.internal.summary.Moments;
import io.rankgrove.schemas.MergedTree.MergedCall;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.ModelCodec;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** A cursor over the paths of a {@link Partial}. */
final class PartialPaths {
  /** The level after the last path. */
  static final int END = -1;

  /** A call here and in the set of all partitions' calls. */
  private static final int BYTES_PER_CALL = 96;

  private final PayloadReader payloads;
  private final List<Metric> metrics;
  private final List<MergedCall> calls;
  private final Moments moments = new Moments();
  private AvroReader section;
  private int level = END;
  private @Nullable Node node;

  PartialPaths(PayloadReader payloads, MemoryAllowance memory) {
    this.payloads = payloads;
    AvroReader in = payloads.section();
    metrics = in.readList(() -> ModelCodec.readMetric(in));
    calls =
        in.readList(
            () -> {
              memory.take(BYTES_PER_CALL);
              return new MergedCall(in.readLong(), in.readLong());
            });
    section = in;
    readNode();
  }

  List<Metric> metrics() {
    return metrics;
  }

  List<MergedCall> calls() {
    return calls;
  }

  /** How many ancestors the path in hand has. */
  int level() {
    return level;
  }

  Node node() {
    return requireNonNull(node);
  }

  /** Gives the moments of the path in hand, each with its metric's position, and moves on. */
  void take(ObjIntConsumer<Moments> action) {
    for (int left = section.readCount(1); left > 0; left--) {
      int metric = section.readInt();
      if (metric < 0 || metric >= metrics.size()) {
        throw new BadInputException("a partition's summary has a value of an unknown metric");
      }
      MomentsCodec.read(section, metrics.get(metric), moments);
      action.accept(moments, metric);
    }
    readNode();
  }

  private void readNode() {
    if (section.remaining() == 0) {
      if (payloads.remaining() == 0) {
        level = END;
        return;
      }
      section = payloads.section();
    }
    int next = section.readInt();
    if (next < 0 || next > level + 1) {
      throw new BadInputException("a partition's summary has a node without its parent");
    }
    level = next;
    node = ModelCodec.readNode(section);
  }
}
