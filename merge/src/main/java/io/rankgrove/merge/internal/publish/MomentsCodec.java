package io.rankgrove.merge.internal.publish;

import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.summary.Moments;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;

/** Moments in a partial. Those of a single rank follow from its total, and are left out. */
final class MomentsCodec {
  private MomentsCodec() {}

  static void write(AvroWriter out, Metric metric, Moments moments) {
    boolean hasLaps = !Double.isNaN(moments.laps);
    out.writeInt(moments.ranks).writeInt(moments.minRank).writeDouble(moments.total);
    out.writeBoolean(hasLaps);
    if (hasLaps) {
      out.writeDouble(moments.laps);
    }
    if (metric.ratio()) {
      out.writeDouble(moments.denominator);
    }
    if (moments.ranks > 1) {
      out.writeInt(moments.maxRank).writeDouble(moments.mean).writeDouble(moments.squares);
      out.writeDouble(moments.min).writeDouble(moments.max);
    }
  }

  static void read(AvroReader in, Metric metric, Moments into) {
    into.ranks = in.readInt();
    into.minRank = in.readInt();
    into.total = in.readDouble();
    into.laps = in.readBoolean() ? in.readDouble() : Double.NaN;
    into.denominator = metric.ratio() ? in.readDouble() : Double.NaN;
    boolean several = into.ranks > 1;
    into.maxRank = several ? in.readInt() : into.minRank;
    into.mean = several ? in.readDouble() : metric.inUnit(into.total, into.denominator);
    into.squares = several ? in.readDouble() : 0;
    into.min = several ? in.readDouble() : into.mean;
    into.max = several ? in.readDouble() : into.mean;
  }
}
