package io.rankgrove.merge.internal.store;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Edge;
import io.rankgrove.model.Field;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.history.LoadCells;
import io.rankgrove.model.internal.merge.CaptureWindow;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.read.PartMarks;
import io.rankgrove.model.internal.read.RangePart;
import io.rankgrove.model.internal.read.RankCells;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Cells;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * Checks the ids and counts in data from another instance, which readers use to index and size
 * arrays. Each check throws {@link BadInputException}.
 */
public final class PeerDataChecks {
  private PeerDataChecks() {}

  public static JobProgress check(JobProgress progress, long maxRanks) {
    require(progress.declaredRanks() <= maxRanks, "a rank count is past the limit");
    require(progress.tally().heard().length() <= maxRanks, "a rank is past the limit");
    progress.ranks().forEach(rank -> checkRank(rank.rank(), maxRanks));
    return progress;
  }

  public static CallTree check(CallTree tree) {
    for (int id = 0; id < tree.size(); id++) {
      int parent = tree.parent(id);
      require(
          parent == Shape.ROOT || parent == Shape.BOOKMARK || isBelow(parent, id),
          "a node does not come after its parent");
    }
    return tree;
  }

  public static RankCells check(RankCells rank, CallTree tree, long maxRanks) {
    checkRank(rank.rank(), maxRanks);
    rank.entries().forEach(entry -> check(entry.cells(), tree.size()));
    check(rank.edges(), tree);
    return rank;
  }

  public static RankCells checkLoads(RankCells window, long maxRanks) {
    for (RankCells.Entry entry : window.entries()) {
      check(entry.cells(), maxRanks);
      require(new LoadCells(entry.cells()).isWhole(), "a rank's load is not whole");
    }
    return window;
  }

  public static PartMarks check(PartMarks marks, CallTree tree, long maxRanks) {
    for (PartMarks.OpenRegion open : marks.open()) {
      checkRank(open.rank(), maxRanks);
      require(isBelow(open.node(), tree.size()), "an open region is an unknown node");
    }
    require(marks.history().isPossible(), "a history is of an impossible time");
    return marks;
  }

  public static List<CaptureWindow> checkCaptures(List<CaptureWindow> captures, long maxRanks) {
    for (CaptureWindow capture : captures) {
      checkRank(capture.sender().rank(), maxRanks);
    }
    return captures;
  }

  public static RangePart.Block check(RangePart.Block block, Set<Integer> ranks) {
    require(ranks.contains(block.rank()), "time ranges are of an unknown rank");
    return block;
  }

  public static void check(Collection<Edge> edges, CallTree tree) {
    for (Edge edge : edges) {
      require(
          isBelow(edge.callee(), tree.size())
              && (edge.caller() == Shape.ROOT || isBelow(edge.caller(), tree.size())),
          "a call is between unknown nodes");
    }
  }

  private static void check(Cells cells, long idsBelow) {
    int last = -1;
    for (int node : cells.nodes()) {
      require(node > last && node < idsBelow, "a value is of an unknown node");
      last = node;
    }
    require(cells.fields().containsKey(Field.VALUE), "a column has no values");
    for (double[] numbers : cells.fields().values()) {
      require(numbers.length == cells.size(), "a column does not fit its nodes");
    }
  }

  private static void checkRank(int rank, long maxRanks) {
    require(isBelow(rank, maxRanks), "a rank is past the limit");
  }

  private static boolean isBelow(int number, long end) {
    return number >= 0 && number < end;
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new BadInputException(otherwise);
    }
  }
}
