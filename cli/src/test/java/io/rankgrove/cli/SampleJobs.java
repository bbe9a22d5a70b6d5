package io.rankgrove.cli;

import static io.rankgrove.testing.Format2Jobs.LONG_SOURCE;
import static io.rankgrove.testing.Format2Jobs.SOLVER;
import static io.rankgrove.testing.Format2Jobs.START_MS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.client.Publisher;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Sender;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.files.FileNotice;
import io.rankgrove.model.internal.files.SnapshotMark;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import io.rankgrove.schemas.FragmentCodec;
import io.rankgrove.schemas.internal.FileNoticeCodec;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.server.Service;
import io.rankgrove.testing.Fragments;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Sends a server the jobs of {@code schemas/samples/README.md}, by each way in that it has. */
record SampleJobs(Service service) {
  private static final long STEP_MS = 5_000;
  private static final double NONE = Double.NaN;

  void startSolver() throws Exception {
    try (Publisher publisher = service.newPublisher()) {
      for (int step = 0; step < 2; step++) {
        solverDeltas(step).forEach(delta -> publisher.send(delta).join());
        publisher.send(solverRanges(step)).join();
      }
    }
    send(solverDelta(0, 0));
    send(solverDelta(0, 9).columns(MetricColumn.of(Metric.exclusive("time", "B"), 1, 1, 1)));
    rankgrove("jobs", "pin", SOLVER);
    rankgrove("jobs", "set", SOLVER, "compiler=gcc");
    rankgrove("jobs", "rename", SOLVER, "baseline");
  }

  void endSolver() throws Exception {
    for (int step = 2; step < 4; step++) {
      send(SharedService.encode(solverDeltas(step).toArray(Fragment[]::new)));
      send(SharedService.encodeRanges(List.of(solverRanges(step))));
    }
  }

  void graph() throws Exception {
    Shape.Builder shape = Shape.builder();
    shape.add(Shape.ROOT, "f");
    shape.add(Shape.ROOT, "g");
    shape.link(Shape.ROOT, 0);
    shape.link(0, 1);
    shape.link(1, 0);
    Fragment.Builder graph =
        Fragment.builder("graph", "a.prof", 7).cumulative(true).shape(shape.build());
    send(graph.columns(MetricColumn.of(Fragments.TIME, 4, 5)));
    send(InputRecords.revision("graph", "a.prof", 7));
    send(graph.sequence(8).part(0, 2).columns(MetricColumn.of(Fragments.TIME, 40, 50)));
  }

  void files() throws Exception {
    String source = Sender.FILE_PREFIX + "a";
    Fragment.Builder content = Fragments.of(Fragments.TIME, "main=9").job("files").source(source);
    send(FileNoticeCodec.encode("files", new FileNotice.KeyUse("key", "digest")));
    send(content.sequence(100).cumulative(true).last(true));
    send(
        FileNoticeCodec.encode(
            "files",
            new FileNotice.Version(
                source,
                100,
                List.of(0),
                List.of("name"),
                new SnapshotMark("heap", 1, false),
                FileNotice.PathSources.NONE)));
  }

  /** Sent again, it changes nothing. */
  void upload() throws Exception {
    post("/api/v1/jobs/uploaded/profiles?wait=true", text("main;read 3\n"), "Idempotency-Key", "k");
    post("/api/v1/jobs/uploaded/profiles?wait=true", text("main;write 4\n"));
  }

  /** Sent again, they change nothing. */
  void pushes() throws Exception {
    push("cpu{env=test,instance=a}", 0, "", "main;solve 250");
    push("cpu{env=test,instance=b}", 0, "", "main;solve 100");
    push("cpu{env=test,instance=a}", 10, "", "main;solve 250");
    push(
        "inuse_space{env=test,instance=a}",
        10,
        "&units=bytes&aggregationType=average",
        "main;cache 4096");
  }

  /** One life of the only rank, which fails or finishes. */
  void restarted(boolean fails) throws Exception {
    send(
        Fragments.of(Fragments.TIME, "main=1")
            .job("restarted")
            .source(fails ? "first" : "second")
            .last(!fails)
            .metadata(fails ? Map.of(Fragment.FAILURE, "signal:SIGSEGV " + START_MS) : Map.of()));
  }

  void deleted() throws Exception {
    send(Fragments.of(Fragments.TIME, "main=1").job("deleted"));
    rankgrove("jobs", "delete", "deleted");
  }

  /** The long source makes the ledgers too large to share an entry. */
  void many() throws Exception {
    List<Fragment> endings = new ArrayList<>();
    List<TimeRanges> ranges = new ArrayList<>();
    for (int rank = 0; rank < 64; rank++) {
      endings.add(
          Fragment.builder("many", LONG_SOURCE, 0).rank(rank).rankCount(64).last(true).build());
      ranges.add(TimeRanges.builder("many", LONG_SOURCE, 0).rank(rank).build());
    }
    send(SharedService.encode(endings.toArray(Fragment[]::new)));
    send(SharedService.encodeRanges(ranges));
  }

  void wide() {
    Shape.Builder shape = Shape.builder();
    IntStream.range(0, 1_030).forEach(id -> shape.add(Shape.ROOT, "f" + id));
    double[] values = IntStream.range(0, shape.size()).asDoubleStream().toArray();
    try (Publisher publisher = service.newPublisher()) {
      Fragment.Builder delta = inStep(0, Fragment.builder("wide", "source", 0));
      publisher
          .send(delta.shape(shape.build()).columns(MetricColumn.of(Fragments.TIME, values)).build())
          .join();
    }
  }

  Run rankgrove(Object... arguments) {
    return Run.rankgrove(Map.of("RANKGROVE_SERVER", service.url()), new byte[0], arguments)
        .succeeded();
  }

  private static List<Fragment> solverDeltas(int step) {
    List<Fragment> deltas = new ArrayList<>();
    IntStream.range(0, 3).forEach(rank -> deltas.add(solverDelta(rank, step).build()));
    Shape.Builder worker = Shape.builder();
    worker.add(worker.add(Shape.BOOKMARK, deltas.get(0).shape().node(1)), "task");
    deltas.add(
        inStep(step, Fragment.builder(SOLVER, "source", step))
            .thread(1)
            .host("node0")
            .shape(worker.build())
            .columns(MetricColumn.of(Fragments.TIME, NONE, 1))
            .build());
    return deltas;
  }

  private static Fragment.Builder solverDelta(int rank, int step) {
    Shape.Builder shape = Shape.builder();
    int main = shape.add(Shape.ROOT, "main");
    shape.add(main, "solve", Map.of("file", "solve.c"), Map.of("phase", "warm"));
    int receive = shape.add(main, "MPI_Recv");
    Map<String, String> metadata =
        step == 0
            ? Map.of("commit", "5e1f", "rankgrove.started", Long.toString(START_MS - 1_000))
            : Map.of();
    if (step == 3 && rank == 0) {
      metadata = Map.of(Fragment.OPEN_CALL, "peer=1;tag=7;communicator=MPI_COMM_WORLD");
    } else if (step == 3 && rank == 1) {
      metadata = Map.of(Fragment.FAILURE, "abort:42 " + (START_MS + 20_000));
    }
    // Rank 0's sequence 2 never comes.
    return inStep(step, Fragment.builder(SOLVER, "source", rank == 0 && step > 1 ? step + 1 : step))
        .rank(rank)
        .rankCount(4)
        .host("node" + rank)
        .parameters(step == 0 ? Map.of("n", "4096") : Map.of())
        .metadata(metadata)
        .openNode(rank == 0 ? receive : Fragment.NOTHING_OPEN)
        .last(rank == 2 && step == 3)
        .shape(shape.build())
        .columns(
            solverTime(rank == 1 ? 4 : 2),
            MetricColumn.of(
                new Metric("peak", "MB", 1, false, true, Combine.MAX, false),
                NONE,
                100 + 10 * step + rank,
                NONE),
            MetricColumn.of(
                    new Metric("util", "", 1, false, false, Combine.SUM, true),
                    NONE,
                    step + 1,
                    NONE)
                .with(Field.DENOMINATOR, NONE, 10, NONE));
  }

  /** The seconds of {@code solve} are two calls, of a quarter and three quarters. */
  private static MetricColumn solverTime(double solve) {
    double wait = 4.5 - solve;
    return MetricColumn.of(Fragments.TIME, 0.5, solve, wait)
        .with(Field.LAPS, 0, 2, 1)
        .with(Field.COUNT, 0, 2, 1)
        .with(Field.SUM, 0, solve, wait)
        .with(Field.SUM_OF_SQUARES, 0, solve * solve * 10 / 16, wait * wait)
        .with(Field.MIN, 0, solve / 4, wait)
        .with(Field.MAX, 0, solve * 3 / 4, wait);
  }

  private static TimeRanges solverRanges(int step) {
    long endNs = startNs(step + 1);
    Track waiting = Track.builder("mpi").add(endNs - 2_500_000_000L, endNs, "MPI_Recv").build();
    return TimeRanges.builder(SOLVER, "source", step).tracks(waiting).build();
  }

  private static Fragment.Builder inStep(int step, Fragment.Builder delta) {
    return delta.span(startNs(step), startNs(step + 1));
  }

  private static long startNs(int step) {
    return MILLISECONDS.toNanos(START_MS + step * STEP_MS);
  }

  private void push(String name, int second, String options, String stacks) throws Exception {
    long from = MILLISECONDS.toSeconds(START_MS) + second;
    post(
        "/ingest?name=%s&from=%s&until=%s%s"
            .formatted(URLEncoder.encode("pushed." + name, UTF_8), from, from + 10, options),
        text(stacks));
  }

  private void send(Fragment.Builder fragment) throws Exception {
    send(FragmentCodec.encode(fragment.build()));
  }

  private void send(byte[] records) throws Exception {
    post("/api/v1/fragments?wait=true", records);
  }

  private void post(String target, byte[] body, String... headers) throws Exception {
    Post answer = Post.toUrl(service.url() + target, body, headers);
    assertThat(answer.status()).as("%s", answer.json()).isEqualTo(200);
  }

  private static byte[] text(String text) {
    return text.getBytes(UTF_8);
  }
}
