package io.rankgrove.model.internal.saved;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Counters;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobNames;
import io.rankgrove.model.Metric;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.history.HistoryTable;
import io.rankgrove.model.internal.history.LoadCells;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Window;
import java.util.List;
import java.util.stream.IntStream;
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

  /** The work and waiting of some ranks in one window, as {@link LoadCells}. */
  record WindowLoads(long startMs, int thread, Metric metric, Cells loads) implements SavedPiece {
    public WindowLoads {
      require(isTime(startMs) && thread >= 0 && isSum(metric), "window");
      require(areSound(loads, Integer.MAX_VALUE) && new LoadCells(loads).isWhole(), "load");
    }
  }

  /**
   * One thread's time on some paths, in any number of windows.
   *
   * @param extent comes with each, since no other piece tells it to the rank's partition
   * @param nodes a fragment without numbers, which has the rank, the thread and the paths
   */
  record RankWindows(HistoryExtent extent, Metric metric, Fragment nodes, List<RankWindow> windows)
      implements SavedPiece {
    public RankWindows {
      require(extent.isPossible(), "extent of its history");
      require(isSum(metric) && nodes.columns().isEmpty(), "history of a rank");
      for (RankWindow window : windows) {
        require(
            isTime(window.startMs) && extent.hasWindowAt(HistoryTable.PATHS, window.startMs),
            "window");
        require(areSound(window.cells, nodes.shape().size()), "history of a rank");
      }
    }

    @Override
    public int rank() {
      return nodes.rank();
    }
  }

  /** Its cells are at positions of the piece's shape. */
  record RankWindow(long startMs, Cells cells) {}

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

  private static boolean isSum(Metric metric) {
    return metric.combine() == Combine.SUM && !metric.ratio();
  }

  private static boolean areSound(Cells cells, int idsBelow) {
    int[] ids = cells.nodes();
    return ids.length > 0
        && ids[0] >= 0
        && ids[ids.length - 1] < idsBelow
        && IntStream.range(1, ids.length).allMatch(i -> ids[i - 1] < ids[i])
        && cells.fields().containsKey(Field.VALUE)
        && cells.fields().values().stream().allMatch(numbers -> numbers.length == ids.length);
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
