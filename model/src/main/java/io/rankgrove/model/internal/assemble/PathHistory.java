package io.rankgrove.model.internal.assemble;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.frame.ColumnInfo;
import io.rankgrove.model.frame.GraphBuilder;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.read.JobHistory;
import io.rankgrove.model.internal.read.ResolvedRank;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Cells;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One call path's value in each window of a stretch, summed over ranks and threads. */
public record PathHistory(
    List<String> path, ColumnInfo metric, List<Point> points, List<String> warnings) {
  /** The value is NaN where the path did not run. */
  public record Point(Interval window, double value) {}

  private record Choice(MetricScan.Subject subject) implements Consumer<ResolvedRank> {
    @Override
    public void accept(ResolvedRank window) {}
  }

  /**
   * Reads the windows twice: which node a path means is known only once the tree is whole.
   *
   * @param metric null for the default one, inclusive
   */
  public static PathHistory of(JobHistory history, String path, @Nullable String metric) {
    MetricScan scan = new MetricScan(history);
    MetricScan.Subject subject = scan.read(metric, true, Choice::new).subject();
    CallTree tree = scan.tree();
    BitSet all = new BitSet();
    all.set(0, tree.size());
    GraphBuilder.Numbered numbered = TreeGraphs.of(tree, all, List.of());
    int[] treeIds = new int[tree.size()];
    all.stream().forEach(id -> treeIds[numbered.ids()[id]] = id);
    long[] pathIds = TreeGraphs.pathIds(tree);
    int found = new PathFinder(numbered.graph(), id -> pathIds[treeIds[id]]).find(path);

    Measure measure = subject.metric().chosen();
    Map<Integer, Cells> byWindow = new HashMap<>();
    scan.readAgain(
        window -> {
          Cells cells = measure.ofRank(window);
          int at = cells == null ? -1 : Arrays.binarySearch(cells.nodes(), treeIds[found]);
          if (at >= 0) {
            byWindow.merge(
                window.rank(),
                requireNonNull(cells).slice(at, at + 1),
                (a, b) -> a.plus(b, measure.combine()));
          }
        });
    List<Point> points = new ArrayList<>();
    for (Interval window : history.windows()) {
      Cells cell = byWindow.get(points.size());
      points.add(new Point(window, cell == null ? Double.NaN : measure.inUnit(cell)[0]));
    }
    return new PathHistory(
        numbered.graph().path(found), measure.info(), points, subject.warnings());
  }
}
