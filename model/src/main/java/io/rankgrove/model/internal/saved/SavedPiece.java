package io.rankgrove.model.internal.saved;

import io.rankgrove.model.Counters;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobNames;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Window;
import java.util.stream.LongStream;

/**
 * A bounded part of a saved job. The job's name, and the sequences of the fragments and ranges in a
 * piece, mean nothing.
 */
public sealed interface SavedPiece {
  /** The rank in whose partition it is restored. */
  default int rank() {
    return 0;
  }

  /**
   * The first piece.
   *
   * @param savedMs the moment that the job's state and age refer to, since the epoch
   * @param stalled whether the server had heard nothing for too long by then
   */
  record Header(
      String job, long savedMs, long startedMs, long updatedMs, boolean stalled, Counters counters)
      implements SavedPiece {
    public Header {
      JobNames.check(job);
      require(LongStream.of(savedMs, startedMs, updatedMs).allMatch(SavedPiece::isTime), "time");
      require(
          LongStream.of(counters.applied(), counters.repeated(), counters.rejected())
              .allMatch(count -> count >= 0 && count < Long.MAX_VALUE / 4),
          "counter");
    }
  }

  /** Numbers of one thread's {@link Layer}, or the edges of a rank's call graph. */
  record Totals(long layer, Fragment fragment) implements SavedPiece {
    public Totals {
      require(layer >= 0, "layer");
    }

    @Override
    public int rank() {
      return fragment.rank();
    }
  }

  /** The time that the history covers. It comes before the windows. */
  record Extent(HistoryExtent extent) implements SavedPiece {
    public Extent {
      require(extent.isPossible(), "extent of its history");
    }
  }

  /** Numbers of one thread in one window of the history, summed over some ranks. */
  record WindowSums(long startMs, long layer, Fragment fragment) implements SavedPiece {
    public WindowSums {
      require(isTime(startMs) && layer >= 0, "window");
    }
  }

  /** Time ranges of one sender, with the rest of its {@link CaptureWindow}. */
  record Ranges(long resolutionNs, long coarseUntilNs, TimeRanges ranges) implements SavedPiece {
    public Ranges {
      require(resolutionNs >= 1 && resolutionNs <= Window.TIME_LIMIT_NS, "resolution");
      require(
          coarseUntilNs >= -Window.TIME_LIMIT_NS && coarseUntilNs <= Window.TIME_LIMIT_NS, "time");
    }

    @Override
    public int rank() {
      return ranges.rank();
    }
  }

  /**
   * What a sender says of itself, in a fragment without numbers: its host, the rank count, whether
   * it has finished or failed, parameters, metadata and its open path.
   *
   * @param heardMs when that arrived
   * @param stayedNs for how long it had been in the open call
   * @param life whether it counts among its rank's lives
   */
  record SenderState(long heardMs, long stayedNs, boolean life, Fragment fragment)
      implements SavedPiece {
    public SenderState {
      require(isTime(heardMs) && stayedNs >= 0, "time");
      require(fragment.columns().isEmpty() && fragment.partCount() == 1, "sender");
    }

    @Override
    public int rank() {
      return fragment.rank();
    }
  }

  private static boolean isTime(long epochMs) {
    return epochMs >= 0 && epochMs < Long.MAX_VALUE / 4;
  }

  private static void require(boolean holds, String what) {
    if (!holds) {
      throw RejectReason.BAD_FIELD.because("the saved job has an impossible %s", what);
    }
  }
}
