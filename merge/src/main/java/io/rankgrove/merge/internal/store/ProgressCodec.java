package io.rankgrove.merge.internal.store;

import io.rankgrove.model.Counters;
import io.rankgrove.model.RankFailure;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.internal.catalog.RankTally;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.merge.PartitionCounters;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;
import io.rankgrove.schemas.internal.JobEditCodec;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A job's progress in one partition, as it travels to the next stage or to another instance. */
public final class ProgressCodec {
  /** Stored by position, so a new kind goes last. */
  private static final List<RankFailure.Kind> KINDS = List.of(RankFailure.Kind.values());

  private ProgressCodec() {}

  public static void write(AvroWriter out, JobProgress progress) {
    write(out, progress.counts());
    out.writeInt(progress.declaredRanks())
        .writeList(progress.ranks(), rank -> write(out, rank))
        .writeTexts(progress.parameters())
        .writeTexts(progress.metadata());
    RankTally tally = progress.tally();
    out.writeBytes(tally.heard().toByteArray())
        .writeInt(tally.threads())
        .writeList(tally.hosts(), out::writeString)
        .writeLong(tally.updatedMs())
        .writeLong(progress.endedMs());
    JobEditCodec.write(out, progress.edits());
  }

  public static JobProgress read(AvroReader in, int format) {
    PartitionCounters counts = readTally(in, format);
    int declaredRanks = in.readInt();
    List<RankStatus> ranks = in.readList(() -> readRank(in, format));
    Map<String, String> parameters = in.readTexts();
    Map<String, String> metadata = in.readTexts();
    if (format == 1) {
      return new JobProgress(counts, declaredRanks, ranks, parameters, metadata);
    }
    RankTally tally =
        new RankTally(
            BitSet.valueOf(in.readBytes()),
            in.readInt(),
            Set.copyOf(in.readList(in::readString)),
            in.readLong());
    return new JobProgress(
        counts,
        declaredRanks,
        ranks,
        tally,
        in.readLong(),
        parameters,
        metadata,
        JobEditCodec.read(in));
  }

  static void write(AvroWriter out, PartitionCounters counts) {
    Counters counters = counts.counters();
    out.writeLong(counters.applied())
        .writeLong(counters.repeated())
        .writeLong(counters.rejected())
        .writeLong(counts.updatedMs())
        .writeLong(counts.startedMs());
  }

  /** Format 1 has no start, so the only time that it has stands in. */
  static PartitionCounters readTally(AvroReader in, int format) {
    Counters counters = new Counters(in.readLong(), in.readLong(), in.readLong());
    long updatedMs = in.readLong();
    return new PartitionCounters(counters, format == 1 ? updatedMs : in.readLong(), updatedMs);
  }

  static void write(AvroWriter out, Optional<RankFailure> failure) {
    out.writeBoolean(failure.isPresent());
    failure.ifPresent(
        it -> out.writeInt(it.kind().ordinal()).writeString(it.detail()).writeLong(it.timeMs()));
  }

  static Optional<RankFailure> readFailure(AvroReader in, int rank) {
    return in.readBoolean()
        ? Optional.of(new RankFailure(rank, in.readEnum(KINDS), in.readString(), in.readLong()))
        : Optional.empty();
  }

  private static void write(AvroWriter out, RankStatus rank) {
    out.writeInt(rank.rank())
        .writeString(rank.host())
        .writeInt(rank.threads())
        .writeInt(rank.lives())
        .writeBoolean(rank.finished())
        .writeLong(rank.updatedMs());
    write(out, rank.failure());
  }

  private static RankStatus readRank(AvroReader in, int format) {
    int rank = in.readInt();
    return new RankStatus(
        rank,
        in.readString(),
        in.readInt(),
        in.readInt(),
        in.readBoolean(),
        in.readLong(),
        format == 1 ? Optional.empty() : readFailure(in, rank));
  }
}
