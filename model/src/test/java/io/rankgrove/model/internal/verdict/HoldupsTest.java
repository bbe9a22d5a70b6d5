package io.rankgrove.model.internal.verdict;

import static io.rankgrove.testing.Fragments.TIME;
import static io.rankgrove.testing.SampledFragments.delta;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limits;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.internal.heap.HeapJob;
import io.rankgrove.model.internal.read.OpenPaths;
import io.rankgrove.testing.Fragments;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HoldupsTest {
  private static final long SECOND_NS = 1_000_000_000;
  private static final String REDUCE = "MPI_Allreduce communicator=MPI_COMM_WORLD";

  @Test
  void namesACycleOfReceivesAndNotThoseWhoWaitForIt() {
    assertThat(holdup(REDUCE, "MPI_Recv peer=2;tag=7", "MPI_Recv peer=1;tag=7", "MPI_Recv peer=1"))
        .isEqualTo(
            "DEADLOCK [1, 2]: ranks 1-2 are in a deadlock: rank 1 waits in MPI_Recv for rank 2 (tag 7),"
                + " rank 2 waits in MPI_Recv for rank 1 (tag 7)");
    assertThat(holdup("polls pending=receive;peer=1", "polls pending=receive;peer=0", "~solve"))
        .startsWith("DEADLOCK [0, 1]");
    assertThat(holdup("sampled peer=1", "sampled peer=0")).as("no laps").startsWith("DEADLOCK");
    assertThat(holdup("MPI_Send peer=1;tag=1", "MPI_Recv peer=0;tag=2")).startsWith("DEADLOCK");
  }

  @Test
  void namesTheRankThatNeverEnteredACollective() {
    assertThat(holdup(REDUCE, "MPI_Finalize", REDUCE))
        .isEqualTo(
            "NEVER_ENTERED [1]: ranks 0, 2 wait in MPI_Allreduce for rank 1, which never entered the"
                + " matching call and has gone on to MPI_Finalize");
    assertThat(holdup("ended", REDUCE)).startsWith("NEVER_ENTERED [0]");
    assertThat(holdup("ended", "ended", "MPI_Recv peer=1")).startsWith("NEVER_ENTERED [1]");
    assertThat(holdup(REDUCE, REDUCE, "MPI_Recv peer=0")).startsWith("NEVER_ENTERED [2]");
  }

  @Test
  void namesNoRankWhereTheCallsDoNotTell() {
    assertThat(holdup(REDUCE, REDUCE)).startsWith("ALL_WAITING []");
    assertThat(holdup(REDUCE, "MPI_Bcast communicator=MPI_COMM_WORLD"))
        .startsWith("ALL_WAITING []");
    assertThat(holdup("MPI_Send peer=1;tag=1", "MPI_Recv peer=0;tag=1")).startsWith("ALL_WAITING");
  }

  @Test
  void namesTheRankThatAllOthersWaitFor() {
    assertThat(holdup(REDUCE, REDUCE, "~spin", REDUCE))
        .isEqualTo("HELD_UP [2]: ranks 0-1, 3 wait in MPI_Allreduce for rank 2, which is in spin");
  }

  @Test
  void anExchangeThatWaitsForItsSendIsNoDeadlock() {
    assertThat(holdup("MPI_Sendrecv peer=1", "MPI_Sendrecv peer=0", "~solve"))
        .startsWith("HELD_UP [2]");
    assertThat(holdup("MPI_Sendrecv peer=1", "MPI_Sendrecv peer=0")).startsWith("ALL_WAITING []");
  }

  @Test
  void aWaitThatMayBeALongTransferIsNoDeadlock() {
    assertThat(holdup("MPI_Wait pending=send;peer=1", "MPI_Wait pending=receive;peer=0"))
        .startsWith("ALL_WAITING []");
    assertThat(holdup("MPI_Wait pending=send,receive;peer=1", "MPI_Recv pending=send;peer=0"))
        .startsWith("ALL_WAITING []");
    assertThat(holdup("MPI_Wait peer=1", "MPI_Waitall peer=2", "MPI_Wait peer=0"))
        .startsWith("ALL_WAITING []");
    assertThat(holdup("MPI_Wait pending=receive;peer=1", "MPI_Recv peer=0")).startsWith("DEADLOCK");
    assertThat(holdup("MPI_Wait pending=send;peer=1", "MPI_Ssend peer=0")).startsWith("DEADLOCK");
  }

  @Test
  void aCycleOfWaitsThatOutlastsAnyTransferIsADeadlock() {
    String both = "MPI_Waitall pending=send,receive;peer=";

    assertThat(kindAfterForty(both + 1, both + 0)).isEqualTo(Holdup.Kind.DEADLOCK);
    assertThat(kindAfterForty("MPI_Wait pending=send;peer=1", "MPI_Recv peer=0"))
        .isEqualTo(Holdup.Kind.ALL_WAITING);
    assertThat(kindAfterForty("MPI_Send pending=receive;peer=1", "MPI_Recv peer=0"))
        .isEqualTo(Holdup.Kind.ALL_WAITING);
  }

  private static Holdup.Kind kindAfterForty(String... callsByRank) {
    OpenPaths where =
        OpenPaths.of(Fragments.merge(sent(40, callsByRank)).data(), Duration.ofMinutes(1));
    return Holdups.find(where.positions(), Duration.ofSeconds(5)).orElseThrow().kind();
  }

  @Test
  void waitingForAChildProcessIsNoHang() {
    assertThat(holdup(REDUCE, "child", REDUCE)).startsWith("HELD_UP [1]");
    assertThat(Holdups.find(where("child", "child").positions(), Duration.ofMillis(100))).isEmpty();
  }

  @Test
  void staysOfDifferentMomentsAreNoDeadlock() {
    assertThat(deadlocksWithNewsLateBy(1_000)).isTrue();
    assertThat(deadlocksWithNewsLateBy(25_000)).isFalse();
  }

  private static boolean deadlocksWithNewsLateBy(long lateMs) {
    long nowMs = 100_000;
    HeapJob job = HeapJob.asServedAt("job", Limits.DEFAULT, nowMs, Duration.ofMinutes(1));
    sent(20, "MPI_Recv peer=1", "MPI_Recv peer=0")
        .forEach(delta -> job.add(delta, nowMs - delta.rank() * lateMs));
    return Holdups.find(OpenPaths.of(job, Duration.ofMinutes(1)).positions(), Duration.ofSeconds(5))
        .isPresent();
  }

  @Test
  void findsNothingInAJobThatMakesProgress() {
    assertThat(holdup("loops", "loops")).isEmpty();
    assertThat(holdup("MPI_Recv peer=any", "task", "task")).as("a master").isEmpty();
    assertThat(holdup("~deal", "~task", REDUCE, REDUCE, REDUCE)).as("idle workers").isEmpty();
    assertThat(holdup("write_checkpoint", REDUCE, REDUCE)).isEmpty();
    assertThat(holdup("MPI_File_write_all", "MPI_File_write_all")).isEmpty();
    assertThat(holdup("backward", "backward")).isEmpty();
  }

  @Test
  void aRegionWhoseCalleesFinishIsNoCallInWhichARankStays() {
    assertThat(where("loops").groups()).map(OpenPaths.Group::stayedNs).containsExactly(0L);
  }

  private static String holdup(String... callsByRank) {
    return Holdups.find(where(callsByRank).positions(), Duration.ofSeconds(5))
        .map(found -> found.kind() + " " + found.ranks() + ": " + found.message())
        .orElse("");
  }

  private static OpenPaths where(String... callsByRank) {
    return OpenPaths.of(Fragments.merge(sent(20, callsByRank)).data(), Duration.ofMinutes(1));
  }

  /** Each rank has been for so long in a call, which its description may follow. */
  private static List<Fragment> sent(int seconds, String... callsByRank) {
    List<Fragment> sent = new ArrayList<>();
    for (int rank = 0; rank < callsByRank.length; rank++) {
      String[] call = (callsByRank[rank] + " ").split(" ", -1);
      for (int step = 0; step <= seconds / 10; step++) {
        sent.add(
            in(rank, call[0])
                .metadata(call[1].isEmpty() ? Map.of() : Map.of(Fragment.OPEN_CALL, call[1]))
                .sequence(step)
                .span(10L * step * SECOND_NS, 10L * (step + 1) * SECOND_NS)
                .last(call[0].equals("ended") && step == 2)
                .build());
      }
    }
    return sent;
  }

  private static Fragment.Builder in(int rank, String call) {
    MetricColumn manyLaps = MetricColumn.of(TIME, 1, 9).with(Field.LAPS, new double[] {0, 500});
    return switch (call) {
      case "loops" -> delta(rank, 0, "program > MPI_Allreduce=9").columns(manyLaps).openNode(0);
      case "polls" -> delta(rank, 0, "program > MPI_Test=9").columns(manyLaps);
      case "child" -> delta(rank, 0, "program > ~Popen.wait (subprocess.py) > ~(blocked)=10");
      case "sampled" ->
          delta(rank, 0, "program > ~main > MPI_Recv=10").columns(MetricColumn.of(TIME, 0, 0, 10));
      default -> delta(rank, 0, "program > " + call + "=10");
    };
  }
}
