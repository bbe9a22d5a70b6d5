package io.rankgrove.model.ranks;

import static io.rankgrove.model.ranks.SimulatedJob.IN_WORLD;
import static io.rankgrove.testing.Scorecard.Fault.CRASH;
import static io.rankgrove.testing.Scorecard.Fault.HANG;
import static io.rankgrove.testing.Scorecard.Fault.HELD_UP;
import static io.rankgrove.testing.Scorecard.Fault.NONE;
import static io.rankgrove.testing.Scorecard.Fault.SERIAL_SECTION;
import static io.rankgrove.testing.Scorecard.Fault.STRAGGLER;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.ranks.SimulatedJob.Cost;
import io.rankgrove.testing.Scorecard;
import io.rankgrove.testing.Scorecard.Result;
import io.rankgrove.testing.Scorecard.Truth;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** The simulated part of the scored suite. {@code -Dseed=N} gives it other noise. */
class SimulatedScenariosTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final Scorecard SCORE = new Scorecard();
  private static final Cost EVEN = (rank, time) -> 0.2;
  private static final String REDUCING = "MPI_Allreduce " + IN_WORLD;

  @AfterAll
  static void score() {
    SCORE.assertThatNineInTenFaultsAreFound();
  }

  @Test
  void constantStragglers() {
    play(Truth.of("one of 16", STRAGGLER, 5).in("solve"), job(16).steps(60, slow(5, 1.5)));
    play(Truth.of("one of 2", STRAGGLER, 0).in("solve"), job(2).steps(60, slow(0, 1.4)));
    play(
        Truth.of("two, unequally", STRAGGLER, 3, 9).in("solve"),
        job(16).steps(60, (rank, time) -> rank == 3 ? 0.3 : rank == 9 ? 0.6 : 0.2));
    play(
        Truth.of("with steps of 12 s", STRAGGLER, 2).in("solve"),
        job(4).noise(0.01, 0.01).steps(180, (rank, time) -> rank == 2 ? 12 : 8));
    play(
        Truth.of("hidden by a backward pass", STRAGGLER, 1).in("solve"),
        job(4).waitingIn("backward").withLoaders().steps(60, slow(1, 2)));
  }

  @Test
  void aLateStragglerIsSlowSinceItBeganThoughTheTotalsHideIt() {
    Result result =
        play(
            Truth.of("late", STRAGGLER, 2).in("solve"),
            job(4).steps(900, EVEN).steps(30, slow(2, 2)));

    RankVerdict.Episode episode = result.last().verdict().episodes().get(0);
    assertThat(episode.sinceMs() - SimulatedJob.START_MS).isBetween(900_000L, 905_000L);
    assertThat(episode.imbalance()).isBetween(1.5, 1.7);
    assertThat(episode.path()).containsExactly("program", "solve");
  }

  @Test
  void aRankThatTurnsSlowAmong1024IsAlertedWithinThirtySeconds() {
    Result result =
        play(
            Truth.of("late, among 1,024", STRAGGLER, 700).in("solve"),
            job(1024)
                .noise(0.05, 0.02)
                .flushingEvery(5)
                .steps(52, (rank, time) -> rank == 700 && time >= 16 ? 1.5 : 1));

    assertThat(result.alerts().get(0).raisedMs() - SimulatedJob.START_MS).isLessThan(46_000);
  }

  @Test
  void passingAndWanderingStragglers() {
    play(
        Truth.of("passing", STRAGGLER, 6).in("solve"),
        job(8).steps(60, EVEN).steps(40, slow(6, 2)).steps(60, EVEN));
    play(
        Truth.of("wandering", STRAGGLER, 0, 1, 2, 3).in("solve"),
        job(4).steps(120, (rank, time) -> rank == (int) (time / 30) ? 0.4 : 0.2));
  }

  @Test
  void ranksThatSynchroniseOnAnotherThread() {
    play(
        Truth.of("late, beside the main thread", STRAGGLER, 2).in("solve"),
        job(4).besideTheMainThread().withLoaders().steps(120, EVEN).steps(30, slow(2, 2)));
    play(
        Truth.of("long steps, beside the main thread", STRAGGLER, 2).in("solve"),
        job(4).besideTheMainThread().noise(0.01, 0.01).steps(180, (r, time) -> r == 2 ? 12 : 8));
    play(
        Truth.of("a cycle, beside the main thread", HANG, 0, 1),
        job(4)
            .besideTheMainThread()
            .steps(0.5, EVEN)
            .stuck(120, rank -> rank > 1 ? REDUCING : "MPI_Recv peer=" + (1 - rank)));
    play(
        Truth.of("steps of 40 s, beside the main thread", NONE),
        job(8).besideTheMainThread().steps(240, (rank, time) -> 40));
    Result master =
        play(
            Truth.of("a master, beside the main thread", NONE),
            job(4)
                .besideTheMainThread()
                .noise(0.3, 0.01)
                .steps(60, (rank, time) -> rank == 0 ? 0.0005 : 0.2));
    assertThat(master.last().verdict().kind()).isEqualTo(RankVerdict.Kind.BALANCED);
  }

  @Test
  void slowHostsAreNamed() {
    Cost secondHost = (rank, time) -> rank / 8 == 1 ? 0.3 : 0.2;
    Integer[] itsRanks = {8, 9, 10, 11, 12, 13, 14, 15};

    for (int ranks : new int[] {16, 32}) {
      Truth truth = Truth.of("one host of " + ranks / 8, STRAGGLER, itsRanks).in("solve");
      assertThat(play(truth, job(ranks).steps(45, secondHost)).last().verdict().slowHost())
          .isEqualTo("node1");
    }
  }

  @Test
  void slowInputAndSerialSections() {
    play(
        Truth.of("slow input", STRAGGLER, 3).in("load"),
        job(8).withLoaders().steps(60, (rank, time) -> rank == 3 ? 0.15 : 0.01, EVEN));
    play(
        Truth.of("serial in every step", SERIAL_SECTION, 0).in("load"),
        job(8).steps(60, (rank, time) -> rank == 0 ? 0.1 : 0, EVEN));
    play(
        Truth.of("serial once", SERIAL_SECTION, 0).in("write_output"),
        job(8).steps(40, EVEN).once("write_output", (rank, time) -> rank == 0 ? 25 : 0));
  }

  @Test
  void hangs() {
    play(
        Truth.of("a cycle of three receives", HANG, 2, 3, 4),
        healthyAtFirst()
            .stuck(50, r -> r < 2 || r > 4 ? REDUCING : "MPI_Recv peer=" + (r == 4 ? 2 : r + 1)));
    play(
        Truth.of("a collective left out", HANG, 1),
        healthyAtFirst().stuck(50, rank -> rank == 1 ? "MPI_Finalize" : REDUCING));
    play(
        Truth.of("a message never sent", HANG, 6),
        healthyAtFirst().stuck(50, rank -> rank == 6 ? "MPI_Recv peer=0" : REDUCING));
    play(
        Truth.of("an endless loop", HELD_UP, 7),
        healthyAtFirst().stuck(80, rank -> rank == 7 ? "solve" : REDUCING));
  }

  @Test
  void crashes() {
    play(Truth.of("a signal", CRASH, 5), healthyAtFirst().crash(5, "signal:SIGSEGV"));
    play(Truth.of("an early exit", CRASH, 0), job(4).steps(2, EVEN).crash(0, "exit:3"));
  }

  @Test
  void healthyJobs() {
    play(Truth.of("noise, 2 ranks", NONE), job(2).noise(0.1, 0.02).steps(300, EVEN));
    play(
        Truth.of("noise, 256 ranks", NONE),
        job(256).noise(0.15, 0.03).flushingEvery(5).steps(60, (rank, time) -> 0.5));
    play(Truth.of("steps of 40 s", NONE), job(8).steps(240, (rank, time) -> 40));
    play(
        Truth.of("a master rank", NONE), job(4).steps(90, (rank, time) -> rank == 0 ? 0.005 : 0.2));
    play(Truth.of("idle ranks", NONE), job(16).steps(60, (rank, time) -> rank > 11 ? 0 : 0.2));
    play(Truth.of("busy and idle loaders", NONE), job(4).withLoaders().steps(60, EVEN));
    play(
        Truth.of("checkpoints by all", NONE),
        healthyAtFirst().once("write_checkpoint", (rank, time) -> 90).steps(30, EVEN));
    SimulatedJob alone = job(8);
    for (int seconds : new int[] {7, 20, 100}) {
      alone.steps(43, EVEN).once("write_checkpoint", (rank, time) -> rank == 0 ? seconds : 0);
    }
    play(Truth.of("checkpoints by one rank", NONE, 0), alone.steps(20, EVEN));
  }

  private static Result play(Truth truth, SimulatedJob job) {
    return SCORE.play(truth, job.fragments());
  }

  private static SimulatedJob job(int ranks) {
    return new SimulatedJob(ranks, 31 * SEED + ranks);
  }

  private static SimulatedJob healthyAtFirst() {
    return job(8).steps(20, EVEN);
  }

  private static Cost slow(int slowRank, double factor) {
    return (rank, time) -> rank == slowRank ? 0.2 * factor : 0.2;
  }
}
