package io.rankgrove.merge.internal.store;

import io.rankgrove.model.Counters;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.merge.PartitionCounters;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;

/** A job's progress in one partition, as it travels to the next stage or to another instance. */
public final class ProgressCodec {
  private ProgressCodec() {}

  public static void write(AvroWriter out, JobProgress progress) {
    write(out, progress.tally());
    out.writeInt(progress.declaredRanks())
        .writeList(
            progress.ranks(),
            rank ->
                out.writeInt(rank.rank())
                    .writeString(rank.host())
                    .writeInt(rank.threads())
                    .writeInt(rank.lives())
                    .writeBoolean(rank.finished())
                    .writeLong(rank.updatedMs()))
        .writeTexts(progress.parameters())
        .writeTexts(progress.metadata());
  }

  public static JobProgress read(AvroReader in) {
    return new JobProgress(
        readTally(in),
        in.readInt(),
        in.readList(
            () ->
                new RankStatus(
                    in.readInt(),
                    in.readString(),
                    in.readInt(),
                    in.readInt(),
                    in.readBoolean(),
                    in.readLong())),
        in.readTexts(),
        in.readTexts());
  }

  static void write(AvroWriter out, PartitionCounters tally) {
    Counters counters = tally.counters();
    out.writeLong(counters.applied())
        .writeLong(counters.repeated())
        .writeLong(counters.rejected())
        .writeLong(tally.updatedMs());
  }

  static PartitionCounters readTally(AvroReader in) {
    return new PartitionCounters(
        new Counters(in.readLong(), in.readLong(), in.readLong()), in.readLong());
  }
}
