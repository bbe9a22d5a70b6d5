package io.rankgrove.server.demo;

import io.rankgrove.client.FragmentSink;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Shape;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;

/**
 * Plays a program on clocks of its own, one for each rank, and sends what recorders would have. No
 * time passes while it does, so many ranks cost next to nothing. Not thread-safe.
 */
final class SimulatedJob {
  private static final int THREADS = 3;
  private static final int RANKS_PER_HOST = 8;
  private static final double NOISE = 0.06;
  private static final double NS_PER_MS = 1e6;
  private static final String SOURCE = "demo";
  private static final Map<String, String> METADATA = Map.of("demo", "simulated data");

  private final String name;
  private final BlastWave code;
  private final SplittableRandom random;
  private final Shape shape;

  /** In the order of the shape, which is also the order in which they run. */
  private final List<Call> calls = new ArrayList<>();

  private final SimulatedThread[][] threads;
  private final long[] clocksNs;

  /** When each rank's main thread is back from a call in the background. */
  private final long[] mainFreeNs;

  private final long startNs;
  private long sentUntilNs;
  private long sequence;
  private int step;

  SimulatedJob(String name, BlastWave code, long startNs) {
    this.name = name;
    this.code = code;
    this.startNs = startNs;
    random = new SplittableRandom(name.hashCode());
    Shape.Builder nodes = Shape.builder();
    add(nodes, Shape.ROOT, code.program());
    shape = nodes.build();
    threads = new SimulatedThread[code.ranks()][THREADS];
    clocksNs = new long[code.ranks()];
    mainFreeNs = new long[code.ranks()];
    skipTo(startNs);
    startAfresh();
  }

  /** The time, since the epoch, that the foremost rank has reached. */
  long nowNs() {
    return Arrays.stream(clocksNs).max().orElseThrow();
  }

  /** Lets every rank sleep. Call it only when all is sent. */
  void skipTo(long epochNs) {
    Arrays.fill(clocksNs, epochNs);
    sentUntilNs = epochNs;
  }

  void runSteps(int count) {
    boolean[] runs = new boolean[calls.size()];
    for (int end = step + count; step < end; step++) {
      for (int node = 0; node < runs.length; node++) {
        int parent = shape.parent(node);
        runs[node] = calls.get(node).runsIn(step) && (parent == Shape.ROOT || runs[parent]);
        if (runs[node]) {
          run(node);
        }
      }
    }
  }

  /** Sends what has run since the last time. */
  CompletableFuture<Void> send(FragmentSink sink, boolean last) {
    List<CompletableFuture<Void>> sent = new ArrayList<>();
    long nowNs = nowNs();
    for (int rank = 0; rank < threads.length; rank++) {
      // Thread 0 comes last, since it may end the rank.
      for (int thread = THREADS - 1; thread >= 0; thread--) {
        sent.add(
            sink.send(
                TimeRanges.builder(name, SOURCE, sequence)
                    .rank(rank)
                    .thread(thread)
                    .window(new Window(startNs, clocksNs[rank]))
                    .tracks(threads[rank][thread].tracks())
                    .build()));
        sent.add(
            sink.send(
                Fragment.builder(name, SOURCE, sequence)
                    .rank(rank)
                    .thread(thread)
                    .rankCount(threads.length)
                    .host("node" + (rank / RANKS_PER_HOST + 1))
                    .span(sentUntilNs, nowNs)
                    .openNode(thread == 0 && !last ? openNode(rank) : Fragment.NOTHING_OPEN)
                    .parameters(code.parameters())
                    .metadata(METADATA)
                    .shape(shape)
                    .columns(threads[rank][thread].columns())
                    .last(last && thread == 0)
                    .build()));
      }
    }
    sequence++;
    sentUntilNs = nowNs;
    startAfresh();
    return CompletableFuture.allOf(sent.toArray(CompletableFuture<?>[]::new));
  }

  private int openNode(int rank) {
    return calls.stream().map(Call::label).toList().indexOf(code.openCall(rank));
  }

  private void add(Shape.Builder nodes, int parent, Call call) {
    int node = nodes.add(parent, call.label());
    calls.add(call);
    call.callees().forEach(callee -> add(nodes, node, callee));
  }

  private void startAfresh() {
    for (SimulatedThread[] ofRank : threads) {
      Arrays.setAll(ofRank, thread -> new SimulatedThread(shape));
    }
  }

  private void run(int node) {
    Call call = calls.get(node);
    long allHereNs = nowNs();
    for (int rank = 0; rank < threads.length; rank++) {
      long fromNs = clocksNs[rank];
      for (int thread = 0; thread < (call.kind() == Call.Kind.THREADED ? THREADS : 1); thread++) {
        double noise = 1 + NOISE * (2 * random.nextDouble() - 1);
        long lengthNs = (long) (call.cost().ms(rank, step) * noise * NS_PER_MS);
        long endNs = (call.kind() == Call.Kind.COLLECTIVE ? allHereNs : fromNs) + lengthNs;
        long beginNs = thread == 0 ? Math.max(fromNs, mainFreeNs[rank]) : fromNs;
        if (beginNs < endNs) {
          threads[rank][thread].work(node, step, call.kind().category, beginNs, endNs);
        }
        if (call.kind() == Call.Kind.IN_BACKGROUND) {
          mainFreeNs[rank] = endNs;
        } else {
          clocksNs[rank] = Math.max(clocksNs[rank], endNs);
        }
      }
    }
  }
}
