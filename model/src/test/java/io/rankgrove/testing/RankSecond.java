package io.rankgrove.testing;

import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import java.util.List;
import java.util.Map;

/**
 * How a rank of a small MPI program has spent a second.
 *
 * @param seconds in each of {@link #CALLS}
 * @param open the one that it is in
 * @param laps of each call that it has made
 */
public record RankSecond(
    List<Double> seconds, String open, int laps, Map<String, String> metadata) {

  private static final List<String> CALLS = List.of("solve", "MPI_Allreduce", "MPI_Recv");

  /** In a loop that waits for the rest of each step. */
  public static RankSecond working(double share) {
    return new RankSecond(List.of(share, 1 - share, 0.0), "solve", 10, Map.of());
  }

  public static RankSecond stuckIn(String call) {
    return new RankSecond(
        CALLS.stream().map(it -> it.equals(call) ? 1.0 : 0).toList(), call, 0, Map.of());
  }

  public static RankSecond receivingFrom(int peer) {
    String call = "peer=" + peer + ";tag=7;communicator=MPI_COMM_WORLD";
    return new RankSecond(
        stuckIn("MPI_Recv").seconds, "MPI_Recv", 0, Map.of(Fragment.OPEN_CALL, call));
  }

  public Fragment delta(String job, int rank, int ranks, long sequence, long endMs) {
    Shape.Builder shape = Shape.builder();
    shape.add(Shape.ROOT, "main");
    CALLS.forEach(call -> shape.add(0, call));
    return Fragment.builder(job, "source", sequence)
        .rank(rank)
        .rankCount(ranks)
        .host("node" + rank)
        .span((endMs - 1_000) * 1_000_000, endMs * 1_000_000)
        .shape(shape.build())
        .columns(
            MetricColumn.of(Fragments.TIME, 0, seconds.get(0), seconds.get(1), seconds.get(2))
                .with(Field.LAPS, new double[] {0, laps, laps, 0}))
        .openNode(1 + CALLS.indexOf(open))
        .metadata(metadata)
        .build();
  }
}
