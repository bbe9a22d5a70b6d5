package io.rankgrove.schemas.internal;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Edge;
import io.rankgrove.model.Metric;
import io.rankgrove.model.Node;
import io.rankgrove.model.internal.history.HistoryExtent;
import java.util.Collection;
import java.util.List;

/** Encodes the model's values that occur in several records and in the stores. */
public final class ModelCodec {
  private static final List<Combine> COMBINES = List.of(Combine.values());

  private ModelCodec() {}

  public static void writeMetric(AvroWriter out, Metric metric) {
    out.writeString(metric.name())
        .writeString(metric.unit())
        .writeDouble(metric.scale())
        .writeBoolean(metric.inclusive())
        .writeBoolean(metric.threadScoped())
        .writeInt(metric.combine().ordinal())
        .writeBoolean(metric.ratio());
  }

  public static Metric readMetric(AvroReader in) {
    return new Metric(
        in.readString(),
        in.readString(),
        in.readDouble(),
        in.readBoolean(),
        in.readBoolean(),
        in.readEnum(COMBINES),
        in.readBoolean());
  }

  public static AvroWriter writeExtent(AvroWriter out, HistoryExtent extent) {
    return out.writeLong(extent.firstMs())
        .writeLong(extent.newestMs())
        .writeBoolean(extent.partial())
        .writeLong(extent.ranksFromMs())
        .writeInt(extent.pathLevel());
  }

  public static HistoryExtent readExtent(AvroReader in) {
    return new HistoryExtent(
        in.readLong(), in.readLong(), in.readBoolean(), in.readLong(), in.readInt());
  }

  public static void writeNode(AvroWriter out, Node node) {
    out.writeString(node.label())
        .writeInt(node.depth())
        .writeLong(node.hash())
        .writeLong(node.rollingHash())
        .writeTexts(node.attributes())
        .writeTexts(node.annotations());
  }

  public static Node readNode(AvroReader in) {
    String label = in.readString();
    return new Node(
        in.readInt(), in.readLong(), in.readLong(), label, in.readTexts(), in.readTexts());
  }

  public static void writeEdges(AvroWriter out, Collection<Edge> edges) {
    out.writeList(edges, edge -> out.writeInt(edge.caller()).writeInt(edge.callee()));
  }

  public static List<Edge> readEdges(AvroReader in) {
    return in.readList(() -> new Edge(in.readInt(), in.readInt()));
  }
}
