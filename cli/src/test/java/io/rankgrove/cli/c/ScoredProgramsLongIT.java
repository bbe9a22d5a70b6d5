package io.rankgrove.cli.c;

import static io.rankgrove.testing.Scorecard.Fault.CRASH;
import static io.rankgrove.testing.Scorecard.Fault.HANG;
import static io.rankgrove.testing.Scorecard.Fault.HELD_UP;
import static io.rankgrove.testing.Scorecard.Fault.NONE;
import static io.rankgrove.testing.Scorecard.Fault.SERIAL_SECTION;
import static io.rankgrove.testing.Scorecard.Fault.STRAGGLER;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.SpooledJob;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.internal.alerts.AlertThresholds;
import io.rankgrove.testing.Scorecard;
import io.rankgrove.testing.Scorecard.Truth;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The real programs of the scored suite, unmodified and sampled. */
@Tag("programs")
class ScoredProgramsLongIT extends MpiCase {
  private static final long SEED = Long.getLong("seed", 1);
  private static final Scorecard SCORE = new Scorecard();
  private static final Path PYTHON = ChildProcess.HOME.resolve("ingest/python");

  @BeforeEach
  void useTheDefaults() {
    environment.remove("RANKGROVE_INTERVAL");
    environment.put("RANKGROVE_SPOOL", spoolDirectory().toString());
    sample();
  }

  @AfterAll
  static void score() {
    SCORE.assertThatNineInTenFaultsAreFound();
  }

  static Stream<Truth> ending() {
    return Stream.of(
        Truth.of("steady", NONE),
        Truth.of("master", NONE),
        Truth.of("checkpoint", NONE, 0),
        Truth.of("constant", STRAGGLER, 1).in("solve"),
        Truth.of("late", STRAGGLER, 3).in("solve"),
        Truth.of("polling", STRAGGLER, 2).in("solve"),
        Truth.of("serial", SERIAL_SECTION, 0).in("write_output"),
        Truth.of("abort", CRASH, 2));
  }

  static Stream<Truth> endless() {
    return Stream.of(
        Truth.of("deadlock", HANG, 0, 1), Truth.of("skip", HANG, 1), Truth.of("spin", HELD_UP, 2));
  }

  static Stream<Truth> training() {
    return Stream.of(
        Truth.of("healthy", NONE),
        Truth.of("forward", STRAGGLER, 1).in("forward (ddp_scenarios.py)"),
        Truth.of("input", STRAGGLER, 1).in("dataloader.py"));
  }

  @ParameterizedTest
  @MethodSource("ending")
  void anMpiProgram(Truth truth) throws IOException {
    try (ChildProcess launcher = scenario(truth, truth.name().equals("late") ? 35 : 25)) {
      launcher.awaitExit();
    }

    SCORE.play(truth, spooled());
  }

  @ParameterizedTest
  @MethodSource("endless")
  void anMpiProgramThatNeverEnds(Truth truth) throws IOException {
    AlertThresholds defaults = AlertThresholds.DEFAULT;
    Duration patience = truth.fault() == HANG ? defaults.hungAfter() : defaults.heldUpAfter();
    List<Fragment> untilItIsEnded;
    ChildProcess launcher = scenario(truth, 25);
    try {
      untilItIsEnded =
          await()
              .atMost(patience.plusMinutes(1))
              .pollInterval(Duration.ofSeconds(1))
              .ignoreException(NoSuchFileException.class)
              .until(this::spooled, sent -> span(sent).compareTo(patience.plusSeconds(10)) > 0);
    } finally {
      launcher.terminate();
    }

    SCORE.play(truth, untilItIsEnded);
  }

  @Test
  void lammps() throws IOException {
    CBuild.assumeInstalled("lmp");
    Path input = SamplingCase.SOURCES.resolve("unbalanced.lammps");
    runRanks(mpi(), 4, "lmp", "-in", input, "-v", "steps", 4000);

    SCORE.play(Truth.of("LAMMPS", STRAGGLER, 2).in("PairLJCut::compute"), spooled());
  }

  @ParameterizedTest
  @MethodSource("training")
  void distributedDataParallel(Truth truth) throws IOException {
    environment.put("PYTHONPATH", PYTHON.resolve("src/rankgrove/_boot").toString());
    run(torchrun(PYTHON.resolve("tests/programs/ddp_scenarios.py"), truth.name(), SEED));

    SCORE.play(truth, spooled());
  }

  private ChildProcess scenario(Truth truth, int seconds) throws IOException {
    return launch(mpi(), 4, compile(mpi(), "scenarios.c", "-O1"), truth.name(), seconds, SEED);
  }

  private static MpiInstallation mpi() {
    assumeTrue(MpiInstallation.all().findAny().isPresent(), "needs an MPI");
    return MpiInstallation.all().findFirst().orElseThrow();
  }

  private List<Fragment> spooled() throws IOException {
    return SpooledJob.read(spoolDirectory()).fragments();
  }

  private static Duration span(List<Fragment> fragments) {
    LongSummaryStatistics endsNs =
        fragments.stream().mapToLong(Fragment::endNs).summaryStatistics();
    return Duration.ofNanos(fragments.isEmpty() ? 0 : endsNs.getMax() - endsNs.getMin());
  }
}
