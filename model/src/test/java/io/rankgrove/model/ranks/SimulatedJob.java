package io.rankgrove.model.ranks;

import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.SampledFragments;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A program whose ranks work and then wait for the slowest, step after step, and the deltas that a
 * recorder would send of it. It knows nothing of how they are judged. Times are in seconds.
 */
final class SimulatedJob {
  static final long START_MS = 1_800_000_000_000L;
  static final String IN_WORLD = "communicator=MPI_COMM_WORLD";

  private static final int RANKS_PER_HOST = 8;

  private final int ranks;
  private final Random random;
  private final List<List<Call>> calls;
  private final double[] speeds;
  private double now;
  private double noise = 0.03;
  private double flushEvery = 1;
  private String waitingCall = "MPI_Allreduce";
  private boolean withLoaders;
  private int thread;
  private Map<Integer, String> failures = Map.of();
  private boolean ends = true;

  /** For how long a rank works in a function, before noise. */
  @FunctionalInterface
  interface Cost {
    double of(int rank, double time);
  }

  private record Call(String name, double start, double end, String envelope) {}

  SimulatedJob(int ranks, long seed) {
    this.ranks = ranks;
    random = new Random(seed);
    calls = IntStream.range(0, ranks).<List<Call>>mapToObj(rank -> new ArrayList<>()).toList();
    speeds = new double[ranks];
    noise(noise, 0.01);
  }

  /** Standard deviations, as shares: from step to step, and between the ranks for good. */
  SimulatedJob noise(double passing, double lasting) {
    noise = passing;
    Arrays.setAll(speeds, rank -> 1 + lasting * random.nextGaussian());
    return this;
  }

  SimulatedJob flushingEvery(double seconds) {
    flushEvery = seconds;
    return this;
  }

  SimulatedJob waitingIn(String name) {
    waitingCall = name;
    return this;
  }

  /**
   * Gives each rank a worker thread, of which rank 0's is busy all the time and the others idle.
   */
  SimulatedJob withLoaders() {
    withLoaders = true;
    return this;
  }

  /** Moves the program to a second thread, for which the main one waits. */
  SimulatedJob besideTheMainThread() {
    thread = 2;
    return this;
  }

  /** Steps for so long, each with a part in 'load' and one in 'solve'. */
  SimulatedJob steps(double seconds, Cost load, Cost solve) {
    for (double end = now + seconds; now < end; ) {
      double[] times = new double[ranks];
      Arrays.setAll(times, rank -> work(rank, "solve", work(rank, "load", now, load), solve));
      meet(times);
    }
    return this;
  }

  SimulatedJob steps(double seconds, Cost solve) {
    return steps(seconds, (rank, time) -> 0, solve);
  }

  /** One step in another function. */
  SimulatedJob once(String function, Cost cost) {
    meet(IntStream.range(0, ranks).mapToDouble(rank -> work(rank, function, now, cost)).toArray());
    return this;
  }

  /** Each rank stays in a call for good. Its envelope may follow its name, after a space. */
  SimulatedJob stuck(double seconds, IntFunction<String> callOfRank) {
    for (int rank = 0; rank < ranks; rank++) {
      String[] call = (callOfRank.apply(rank) + " ").split(" ", -1);
      calls.get(rank).add(new Call(call[0], now, Double.POSITIVE_INFINITY, call[1]));
    }
    now += seconds;
    ends = false;
    return this;
  }

  /** One rank dies, and the launcher ends the others a second later. */
  SimulatedJob crash(int rank, String failure) {
    failures = Map.of(rank, failure);
    return stuck(1, other -> other == rank ? "solve" : waitingCall);
  }

  List<Fragment> fragments() {
    List<Fragment> fragments = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      double end = failures.containsKey(rank) ? now - 1 : now;
      double to = flushEvery * random.nextDouble(0.01, 1);
      int first = 0;
      long sequence = 0;
      for (double from = 0; from < end; from = to, to += flushEvery, sequence++) {
        List<Call> own = calls.get(rank);
        while (own.get(first).end <= from) {
          first++;
        }
        double until = Math.min(to, end);
        Fragment.Builder delta = delta(rank, own.subList(first, own.size()), from, until);
        if (until == end && !failures.isEmpty()) {
          delta.metadata(Map.of(Fragment.FAILURE, failures.getOrDefault(rank, "signal:SIGTERM")));
        }
        boolean isLast = ends && until == end;
        fragments.add(stamped(delta.thread(thread).last(isLast), rank, sequence, from, until));
        if (thread != 0) {
          String joining = "program > ~pthread_join > ~(blocked)=" + (until - from);
          Fragment.Builder main = SampledFragments.delta(rank, 0, joining);
          fragments.add(stamped(main.last(isLast), rank, sequence, from, until));
        }
        if (withLoaders) {
          String path = rank == 0 ? "getitem=" + (until - from) : "getitem=0.001";
          Fragment.Builder worker = SampledFragments.delta(rank, 1, "program > " + path);
          fragments.add(stamped(worker, rank, sequence, from, until));
        }
      }
    }
    return fragments;
  }

  private double work(int rank, String function, double start, Cost cost) {
    double factor = speeds[rank] * Math.max(0.1, 1 + noise * random.nextGaussian());
    double end = start + factor * cost.of(rank, now);
    if (end > start) {
      calls.get(rank).add(new Call(function, start, end, ""));
    }
    return end;
  }

  private void meet(double[] arrivals) {
    now = Arrays.stream(arrivals).max().orElseThrow() + 0.002;
    for (int rank = 0; rank < ranks; rank++) {
      calls.get(rank).add(new Call(waitingCall, arrivals[rank], now, IN_WORLD));
    }
  }

  private static Fragment.Builder delta(int rank, List<Call> coming, double from, double to) {
    List<Call> touched = coming.stream().takeWhile(call -> call.start < to).toList();
    List<String> names = touched.stream().map(Call::name).distinct().toList();
    Shape.Builder shape = Shape.builder();
    shape.add(Shape.ROOT, "program");
    names.forEach(name -> shape.add(0, name));
    double[] seconds = new double[shape.size()];
    double[] laps = new double[shape.size()];
    for (Call call : touched) {
      int node = 1 + names.indexOf(call.name);
      seconds[node] += Math.min(to, call.end) - Math.max(from, call.start);
      laps[node] += call.end <= to ? 1 : 0;
    }
    Call open = touched.get(touched.size() - 1);
    return Fragment.builder("job", "source", 0)
        .rank(rank)
        .shape(shape.build())
        .columns(MetricColumn.of(Fragments.TIME, seconds).with(Field.LAPS, laps))
        .openNode(1 + names.indexOf(open.name))
        .metadata(open.envelope.isEmpty() ? Map.of() : Map.of(Fragment.OPEN_CALL, open.envelope));
  }

  private Fragment stamped(
      Fragment.Builder delta, int rank, long sequence, double from, double to) {
    long startNs = START_MS * 1_000_000;
    return delta
        .rankCount(ranks)
        .host("node" + rank / RANKS_PER_HOST)
        .sequence(sequence)
        .span(startNs + Math.round(from * 1e9), startNs + Math.round(to * 1e9))
        .build();
  }
}
