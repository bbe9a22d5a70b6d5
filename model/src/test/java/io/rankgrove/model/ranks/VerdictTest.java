package io.rankgrove.model.ranks;

import static io.rankgrove.testing.Fragments.TIME;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.heap.HeapJob;
import io.rankgrove.model.internal.tree.SampledNodes;
import io.rankgrove.model.ranks.RankVerdict.Kind;
import io.rankgrove.testing.Fragments;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A job is written as its ranks with '|' between them, and a rank as its threads with '+'. */
class VerdictTest {
  private static final long START_MS = 1_800_000_000_000L;

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          a loader that is hidden   ; solve=1 MPI_Barrier=1 + load=9 | solve=2               ; [1] in solve
          the same without waits    ; solve=1 + load=9 | solve=2                             ; [1] in solve
          DDP's backward pass       ; forward=6 backward=7 + getitem=30 | forward=12 backward=1 ; [1] in forward
          a slow backward pass      ; backward=9 all_reduce=1 | backward=4 all_reduce=6      ; [0] in backward
          its own input             ; data/wait=8 step=2 | step=2 wait=8                     ; [0] in data/wait
          its own file              ; MPI_File_read=8 | MPI_File_read=1 MPI_Barrier=7        ; [0] in MPI_File_read
          its own threads           ; f=2 GOMP_barrier=8 + f=10 | f=3 MPI_Barrier=7 + f=3    ; [0] in GOMP_barrier
          MPI on another thread     ; main=9 MPI_Init=1 + f=3 MPI_Send=6 | main=9 MPI_Init=1 + f=9 MPI_Send=0 ; [1] in f
          a listener                ; f=3 + MPI_Recv=9 | f=9 + MPI_Recv=9                    ; [1] in f
          gloo beside the step      ; step=9 mm=1 + gloo:all_reduce=9 | next=9 mm=1 + gloo:all_reduce=0.1 ; [1] in next
          a slow device             ; step=10 + gemm=5 + ncclKernel_AllReduce=5 | step=10 + gemm=9 + ncclKernel_AllReduce=1 ; [1] in gemm
          two slow ranks            ; f=2 wait=4 | f=6 | f=2 wait=4 | f=4 wait=2             ; [1, 3] in f
          a master                  ; deal=1 MPI_Recv=9 | f=10 | f=9.9 | f=9.8 MPI_Recv=0.2  ; BALANCED
          little work               ; f=0.2 MPI_Alltoall=9.8 | f=0.1 MPI_Alltoall=9.9        ; BALANCED
          a small difference        ; f=10 MPI_Barrier=1 | f=11                              ; differs by 10%
          an unknown wait           ; f=3 exchange=7 | f=9 exchange=1                        ; cannot be told from work
          no wait at all            ; step=10 | step=10                                      ; no call is known to wait
          only the waits            ; setup=0.3 MPI_Barrier=9 | setup=0.1 MPI_Barrier=1      ; rank 1 waits least
          """)
  void namesTheRanksThatOthersWaitFor(String why, String job, String verdict) {
    assertThat(describe(new AcrossRanks().report(merged(TIME, job)))).as(why).contains(verdict);
  }

  @Test
  void aSerialSectionLeadsWithTheSavingOfAllRanks() {
    String job =
        "solve=100 write_output=80 idle=0 | solve=101 MPI_Barrier=80 | solve=102 MPI_Barrier=80"
            + " | solve=103 MPI_Barrier=80";

    RankReport report = new AcrossRanks().report(merged(SampledNodes.SAMPLES, job));

    assertThat(describe(report)).isEqualTo("[0] in write_output");
    assertThat(report.rows())
        .map(row -> report.graph().node(row.node()).name() + " " + row.distribution().saving())
        .containsExactly("write_output 60.0", "solve 1.5", "MPI_Barrier 20.0");
  }

  @ParameterizedTest
  @CsvSource({"2, 0.02", "4, 0.015", "16, 0.02", "256, 0.05", "1024, 0.08"})
  void ordinaryNoiseIsNoSlowRankAndDoesNotHideOne(int ranks, double noise) {
    Random random = new Random(ranks);
    for (int trial = 0; trial < 10; trial++) {
      List<String> job = new ArrayList<>();
      random
          .doubles(ranks)
          .map(unused -> 100 * (1 + noise * random.nextGaussian()))
          .forEach(work -> job.add("f=" + work + " MPI_Barrier=" + (160 - work)));

      assertThat(verdict(job).kind()).isEqualTo(Kind.BALANCED);
      job.set(1, "f=160");
      assertThat(verdict(job).slowRanks()).containsExactly(1);
    }
  }

  @Test
  void aMetricThatIsNoTimeNamesNoSlowRank() {
    RankReport bytes =
        new AcrossRanks().report(merged(Metric.exclusive("heap", "MB"), "f=1 | f=9"));

    assertThat(describe(bytes)).startsWith("'heap' is no time");
    assertThat(bytes.balance()).extracting(Balance::slowRank).isEqualTo(1);
  }

  @Test
  void oneThreadCanBeChosen() {
    InMemoryJob job = merged(TIME, "solve=1 + load=9 | solve=2 + load=3 | solve=1");

    RankReport report = new AcrossRanks().thread(1).report(job);

    assertThat(describe(report)).isEqualTo("[0] in load");
    assertThat(report.rows()).map(row -> row.distribution().saving()).containsExactly(3.0);
  }

  @ParameterizedTest
  @CsvSource({
    "f=0.6 MPI_Barrier=0.4, f=0.6 MPI_Barrier=0.4, 10, different moments",
    "f=1, f=1, 10, different moments",
    "f=0.6 MPI_Barrier=0.4, f=0.6 MPI_Barrier=0.4, 17, BALANCED",
    "f=0.9 MPI_Barrier=0.1, f=0.3 MPI_Barrier=0.7, 16, [0] in f"
  })
  void aRankOfWhichMoreIsMergedIsNotSlow(String ahead, String behind, int seconds, String verdict) {
    HeapJob job =
        HeapJob.asServedAt("job", Limits.DEFAULT, START_MS + 20_000, Duration.ofMinutes(1));
    for (int rank = 0; rank < 4; rank++) {
      for (int second = 0; second < (rank == 0 ? 20 : seconds); second++) {
        long endMs = START_MS + 1_000L * (second + 1);
        job.add(
            Fragments.of(TIME, (rank == 0 ? ahead : behind).split(" "))
                .rank(rank)
                .sequence(second)
                .span((endMs - 1_000) * 1_000_000, endMs * 1_000_000)
                .build(),
            START_MS + 20_000);
      }
    }

    assertThat(describe(new AcrossRanks().report(job))).contains(verdict);
  }

  private static RankVerdict verdict(List<String> ranks) {
    return new AcrossRanks().report(merged(TIME, String.join("|", ranks))).verdict();
  }

  private static InMemoryJob merged(Metric metric, String job) {
    List<Fragment> fragments = new ArrayList<>();
    String[] ranks = job.split("\\|", -1);
    for (int rank = 0; rank < ranks.length; rank++) {
      String[] threads = ranks[rank].split("\\+", -1);
      int ofRank = rank;
      IntStream.range(0, threads.length)
          .mapToObj(at -> Fragments.of(metric, threads[at].strip().split(" ")).thread(at))
          .forEach(thread -> fragments.add(thread.rank(ofRank).build()));
    }
    return Fragments.merge(fragments);
  }

  private static String describe(RankReport report) {
    RankVerdict verdict = report.verdict();
    if (report.balance() == null || verdict.kind() != Kind.SLOW) {
      return verdict.kind() == Kind.UNKNOWN ? verdict.reason() : verdict.kind().name();
    }
    int node = report.balance().excessNode().orElseThrow();
    return verdict.slowRanks() + " in " + String.join("/", report.graph().path(node));
  }
}
