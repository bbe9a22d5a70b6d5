package io.rankgrove.bench.analysis;

import io.rankgrove.model.Metric;
import io.rankgrove.model.Node;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.ColumnInfo;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphBuilder;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.frame.Rows;
import io.rankgrove.model.frame.RunInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Makes seeded profiles of one program, with an exclusive and an inclusive time. A node's time
 * varies between ranks, so that a threshold keeps different rows on each.
 */
final class FrameBenchProfile {
  static final Metric TIME = Metric.exclusive("time", "usec");
  static final String SOLVER = "solve_";
  static final String MPI = "MPI_";

  /** About half of all rows are above it. Times are whole numbers, so that sums are exact. */
  static final int MIDDLE_TIME = 5_000;

  private static final long TREE_SEED = 1;
  private static final List<String> MPI_CALLS = List.of("Allreduce", "Irecv", "Isend", "Wait");
  private static final int ONE_CALL_OF_MPI_IN = 5;
  private static final int ONE_SOLVER_IN = 4;
  private static final int ONE_RENAMED_IN = 100;

  private FrameBenchProfile() {}

  /** Versions differ in all their times, and in the names of a few of the later nodes. */
  static GraphFrame frame(int nodes, int ranks, int version) {
    Graph graph = graph(nodes, version);
    SplittableRandom random = new SplittableRandom(version);
    int[] typical = random.ints(nodes, 4, 2 * MIDDLE_TIME).toArray();
    int[] rowNodes = new int[nodes * ranks];
    double[] times = new double[rowNodes.length];
    for (int row = 0; row < times.length; row++) {
      int time = typical[row % nodes];
      rowNodes[row] = row % nodes;
      times[row] = time + random.nextInt(-time / 4, time / 4);
    }
    Rows rows =
        new Rows(
            IntStream.range(0, ranks).mapToObj(rank -> new Location(rank, 0)).toList(),
            IntStream.rangeClosed(0, ranks).map(rank -> rank * nodes).toArray(),
            rowNodes);
    List<Column> columns = List.of(new Column(ColumnInfo.of(TIME), times));
    return new GraphFrame(graph, rows, columns, RunInfo.NONE).updateInclusive();
  }

  /** Only the calls of MPI, which are leaves, repeat a name. They are what a squash merges. */
  private static Graph graph(int size, int version) {
    SplittableRandom random = new SplittableRandom(TREE_SEED);
    GraphBuilder builder = new GraphBuilder();
    List<Node> nodes = new ArrayList<>(List.of(Node.under(null, "main", Map.of(), Map.of())));
    List<Integer> callers = new ArrayList<>(List.of(builder.add(nodes.get(0))));
    for (int handle = 1; handle < size; handle++) {
      int parent = callers.get(random.nextInt(callers.size() / 2, callers.size()));
      String label;
      if (random.nextInt(ONE_CALL_OF_MPI_IN) == 0) {
        label = MPI + MPI_CALLS.get(random.nextInt(MPI_CALLS.size()));
      } else {
        label = (random.nextInt(ONE_SOLVER_IN) == 0 ? SOLVER : "function_") + handle;
        label += handle > size / 2 && handle % ONE_RENAMED_IN == 0 ? "_v" + version : "";
        callers.add(handle);
      }
      nodes.add(Node.under(nodes.get(parent), label, Map.of(), Map.of()));
      builder.link(parent, builder.add(nodes.get(handle)));
    }
    return builder.build().graph();
  }
}
