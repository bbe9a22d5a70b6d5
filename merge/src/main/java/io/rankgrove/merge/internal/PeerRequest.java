package io.rankgrove.merge.internal;

import io.rankgrove.merge.internal.store.JobSource;
import io.rankgrove.merge.internal.store.StoredFormat;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.history.HistoryTable;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.schemas.internal.AvroReader;
import java.util.List;

/**
 * What one instance asks another about a partition: one call of {@link JobSource}.
 *
 * @param installation the id of the fragments topic
 * @param table this and the starts of its windows are for a history
 */
record PeerRequest(
    Kind kind,
    String installation,
    int partition,
    String job,
    Scope scope,
    HistoryTable table,
    Interval starts) {
  private static final int EVERY_RANK = -1;

  enum Kind {
    JOBS,
    PROGRESS,
    OPEN,
    HISTORY,
    RANGES,
    NAMES
  }

  /** Throws {@link BadInputException} for anything but a request of this release. */
  static PeerRequest decode(byte[] bytes) {
    try {
      // A reply names no format, so it must be the one that the asker reads.
      if (StoredFormat.versionOf(bytes) != StoredFormat.VERSION) {
        throw new BadInputException("the request has another format");
      }
      return read(StoredFormat.open(bytes));
    } catch (BadInputException | IllegalStateException e) {
      throw new BadInputException(
          "this is not a request that the instance understands; run the same release of Rankgrove on all instances",
          e);
    }
  }

  private static PeerRequest read(AvroReader in) {
    Kind kind = in.readEnum(List.of(Kind.values()));
    String installation = in.readString();
    int partition = in.readInt();
    String job = in.readString();
    int rank = in.readInt();
    Scope scope = in.readBoolean() ? Scope.ALL : Scope.ALL.withoutStatistics();
    return new PeerRequest(
        kind,
        installation,
        partition,
        job,
        rank < 0 ? scope : scope.withRank(rank),
        in.readEnum(List.of(HistoryTable.values())),
        new Interval(in.readLong(), in.readLong()));
  }

  HistoryQuery historyQuery() {
    return new HistoryQuery(table, starts, scope.rank());
  }

  byte[] encode() {
    return StoredFormat.start()
        .writeInt(kind.ordinal())
        .writeString(installation)
        .writeInt(partition)
        .writeString(job)
        .writeInt(scope.rank().orElse(EVERY_RANK))
        .writeBoolean(scope.statistics())
        .writeInt(table.ordinal())
        .writeLong(starts.startMs())
        .writeLong(starts.endMs())
        .toBytes();
  }
}
