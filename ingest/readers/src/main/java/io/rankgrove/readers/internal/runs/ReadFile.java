package io.rankgrove.readers.internal.runs;

import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.internal.files.FileNotice;
import io.rankgrove.model.internal.files.SnapshotMark;
import io.rankgrove.readers.internal.FragmentMaker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * What a reading found in a file.
 *
 * @param layout a hash of which numbers went to which rank, thread and metric
 * @param ranks the rank of each fragment
 * @param measuredRanks those that have a tree, or all if none has
 */
public record ReadFile(
    long layout, List<Integer> ranks, SortedSet<Integer> measuredRanks, SnapshotMark snapshot) {
  /** Notes the fragments of a file as they pass. */
  static final class Collector {
    private static final long ODD_MULTIPLIER = 0x9E3779B97F4A7C15L;

    private final List<Integer> ranks = new ArrayList<>();
    private final SortedSet<Integer> measured = new TreeSet<>();
    private long layout;

    void add(Fragment fragment) {
      ranks.add(fragment.rank());
      // Whether a file fills in ranks without a tree depends on the files beside it.
      if (fragment.shape().size() > 0) {
        measured.add(fragment.rank());
        mix(fragment.rank());
        mix(fragment.thread());
        for (MetricColumn column : fragment.columns()) {
          mix(column.metric().name().hashCode());
          mix(Arrays.hashCode(column.fields().get(Field.VALUE)));
        }
      }
    }

    /** Takes the order of a snapshot that does not state one. */
    ReadFile finish(FragmentMaker.Moment moment, long modifiedNs) {
      if (measured.isEmpty()) {
        measured.addAll(ranks);
        measured.forEach(this::mix);
      }
      SnapshotMark snapshot =
          moment.kind().isEmpty()
              ? SnapshotMark.NONE
              : new SnapshotMark(
                  FileNotice.name(moment.kind() + measured),
                  moment.order() > 0 ? moment.order() : modifiedNs,
                  !moment.adding().isEmpty());
      return new ReadFile(layout, ranks, measured, snapshot);
    }

    private void mix(int number) {
      layout = (Long.rotateLeft(layout, Integer.SIZE) + number + 1) * ODD_MULTIPLIER;
    }
  }
}
