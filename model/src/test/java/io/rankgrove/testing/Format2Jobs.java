package io.rankgrove.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.rankgrove.model.Counters;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Node;
import io.rankgrove.model.RankFailure;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.assemble.FrameAssembler;
import io.rankgrove.model.internal.assemble.PathHistory;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobHistory;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.model.internal.read.JobStretch;
import io.rankgrove.model.internal.read.OpenCall;
import io.rankgrove.model.internal.read.OpenPaths;
import io.rankgrove.model.internal.read.RangeSnapshot;
import io.rankgrove.model.internal.read.RankLoads;
import io.rankgrove.model.time.Track;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** What the jobs among the samples of format 2 hold, wherever they are read from. */
public final class Format2Jobs {
  public static final String SOLVER = "solver@r1";
  public static final String LONG_SOURCE = "s".repeat(150);
  public static final long START_MS = 1_767_225_600_000L;

  private static final long NS_PER_MS = 1_000_000;

  private Format2Jobs() {}

  /** Takes the name under which the solver is found. */
  public static void assertAll(String solver, Function<String, JobData> jobs) {
    for (String name : List.of(solver, "restored")) {
      assertSolver(jobs.apply(name));
      assertSolversEditsAndCounters(jobs.apply(name));
    }
    assertGraph(jobs.apply("graph"));
    assertUploaded(jobs.apply("uploaded"));
    assertPushed(jobs.apply("pushed"));
    assertWide(jobs.apply("wide"));
  }

  /** All that its ranks sent. */
  public static void assertSolver(JobData job) {
    assertTotals(job);
    assertHistory(job);
    assertRanges(job);
    assertRanks(job);
  }

  /** What the server added to that. */
  public static void assertSolversEditsAndCounters(JobData job) {
    JobStatus status = status(job);
    assertThat(status.pinned()).isTrue();
    assertThat(status.parameters()).isEqualTo(Map.of("n", "4096", "compiler", "gcc"));
    assertThat(status.counters()).as("16 deltas, 4 of ranges").isEqualTo(new Counters(20, 1, 1));
  }

  /** Only the first version, since the second lacks a part. */
  public static void assertGraph(JobData job) {
    GraphFrame frame = frame(job, Scope.ALL);
    assertThat(frame.graph().isTree()).isFalse();
    assertThat(IntStream.range(0, frame.rows().size()).boxed())
        .extracting(
            row -> frame.graph().node(frame.rows().node(row)).label(), frame.column("time")::get)
        .containsExactly(tuple("f", 4.0), tuple("g", 5.0));
  }

  private static void assertUploaded(JobData job) {
    assertThat(values(job, 0, 0, "samples")).contains("main/read=3", "main/write=4");
  }

  public static void assertPushed(JobData job) {
    assertThat(values(job, 0, 0, "cpu")).contains("main/solve=5");
    assertThat(values(job, 1, 0, "cpu")).contains("main/solve=1");
    assertThat(values(job, 0, 0, "inuse_space")).contains("main/cache=4096");
    assertThat(status(job).metadata())
        .containsEntry("env", "test")
        .containsEntry("push_interval_sec", "10");
  }

  /** Its values are in two blocks. */
  private static void assertWide(JobData job) {
    assertThat(values(job, 0, 0, "time"))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 1_030).mapToObj(id -> "f" + id + "=" + id).toList());
  }

  public static List<String> values(JobData job, int rank, int thread, String column) {
    return Fragments.entries(frame(job, Scope.ALL.withRank(rank).withThread(thread)), column);
  }

  public static JobStatus status(JobData job) {
    try (JobSnapshot snapshot = job.open(Scope.ALL)) {
      return snapshot.status();
    }
  }

  /** Such as {@code 0 mpi MPI_Recv 3000-4000}: the rank first, and milliseconds from an origin. */
  public static List<String> ranges(JobData job, long originMs) {
    List<String> texts = new ArrayList<>();
    try (RangeSnapshot ranges = job.ranges(Scope.ALL)) {
      ranges.forEachRank(
          (rank, blocks) -> {
            for (Track track : blocks.stream().flatMap(it -> it.tracks().stream()).toList()) {
              for (int i = 0; i < track.size(); i++) {
                long fromMs = track.startNs(i) / NS_PER_MS - originMs;
                long toMs = track.endNs(i) / NS_PER_MS - originMs;
                texts.add(
                    "%s %s %s %s-%s"
                        .formatted(rank, track.category(), track.name(i), fromMs, toMs));
              }
            }
          });
    }
    return texts;
  }

  private static void assertTotals(JobData job) {
    List<String> usual = List.of("main=2", "main/solve=8", "main/MPI_Recv=10");
    assertThat(values(job, 0, 0, "time")).containsExactlyInAnyOrderElementsOf(usual);
    assertThat(values(job, 2, 0, "time")).containsExactlyInAnyOrderElementsOf(usual);
    assertThat(values(job, 1, 0, "time"))
        .containsExactlyInAnyOrder("main=2", "main/solve=16", "main/MPI_Recv=2");
    assertThat(values(job, 0, 1, "time")).containsExactly("main/solve/task=4");
    assertThat(values(job, 1, 0, "time (inc)")).contains("main=20");
    assertThat(values(job, 1, 0, "laps.time")).contains("main/solve=8", "main/MPI_Recv=4");
    assertThat(values(job, 1, 0, "min.time")).contains("main/solve=1");
    assertThat(values(job, 1, 0, "mean.time")).contains("main/solve=2");
    assertThat(values(job, 1, 0, "max.time")).contains("main/solve=3");
    assertThat(values(job, 2, 0, "peak")).containsExactly("main/solve=132");
    assertThat(values(job, 2, 0, "util")).containsExactly("main/solve=0.25");

    GraphFrame frame = frame(job, Scope.ALL);
    assertThat(IntStream.range(0, frame.graph().size()).mapToObj(frame.graph()::node))
        .extracting(Node::label, Node::attributes, Node::annotations)
        .contains(tuple("solve", Map.of("file", "solve.c"), Map.of("phase", "warm")));
  }

  private static void assertHistory(JobData job) {
    assertThat(PathHistory.of(new JobHistory(job, Stretch.WHOLE), "solve", "time").points())
        .extracting(point -> point.window().startMs() - START_MS, PathHistory.Point::value)
        .containsExactly(
            tuple(0L, 8.0), tuple(5_000L, 8.0), tuple(10_000L, 8.0), tuple(15_000L, 8.0));

    Stretch middle = Stretch.of(new Interval(START_MS + 5_000, START_MS + 15_000));
    assertThat(values(new JobStretch(job, middle), 1, 0, "time"))
        .containsExactlyInAnyOrder("main=1", "main/solve=8", "main/MPI_Recv=1");

    List<RankLoads.Rank> loads = RankLoads.of(job, Stretch.WHOLE).ranks();
    assertThat(loads).extracting(RankLoads.Rank::rank).containsExactly(0, 1, 2);
    assertThat(loads.get(1).work()).containsExactly(4.5, 4.5, 4.5, 4.5);
    assertThat(loads.get(2).waiting()).containsExactly(2.5, 2.5, 2.5, 2.5);
  }

  private static void assertRanges(JobData job) {
    assertThat(ranges(job, START_MS))
        .containsExactlyInAnyOrder(
            "0 mpi MPI_Recv 2500-5000",
            "0 mpi MPI_Recv 7500-10000",
            "0 mpi MPI_Recv 12500-15000",
            "0 mpi MPI_Recv 17500-20000");
  }

  private static void assertRanks(JobData job) {
    JobStatus status = status(job);
    assertThat(status.state()).isEqualTo(JobState.FAILED);
    assertThat(status.failure())
        .contains(new RankFailure(1, RankFailure.Kind.ABORT, "42", START_MS + 20_000));
    assertThat(status.startedMs()).isEqualTo(START_MS - 1_000);
    assertThat(status.endedMs()).isEqualTo(START_MS + 20_000);
    assertThat(status.missingRanks()).containsExactly(3);
    assertThat(status.ranks())
        .extracting(RankStatus::host, RankStatus::threads, RankStatus::finished)
        .containsExactly(
            tuple("node0", 2, false), tuple("node1", 1, false), tuple("node2", 1, true));
    assertThat(status.parameters()).containsEntry("n", "4096");
    assertThat(status.metadata()).containsEntry("commit", "5e1f");
    assertThat(OpenPaths.of(job, Duration.ofDays(1)).groups())
        .extracting(OpenPaths.Group::path, OpenPaths.Group::calls)
        .containsExactly(
            tuple(
                List.of("main", "MPI_Recv"),
                List.of(new OpenCall(0, 0, "1", "7", "MPI_COMM_WORLD", ""))));
  }

  private static GraphFrame frame(JobData job, Scope scope) {
    return FrameAssembler.assemble(job, scope, Limits.DEFAULT);
  }
}
