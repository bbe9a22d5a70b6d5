package io.rankgrove.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaunchTest {
  @Test
  void takesTheRankFromTheFirstVariableThatHoldsANumber() {
    List<String> names =
        List.of(
            "RANK",
            "OMPI_COMM_WORLD_RANK",
            "PMIX_RANK",
            "PMI_RANK",
            "PALS_RANKID",
            "FLUX_TASK_RANK",
            "SLURM_PROCID");
    Map<String, String> environment = new HashMap<>();
    names.forEach(name -> environment.put(name, Integer.toString(10 + names.indexOf(name))));

    for (String name : names) {
      assertThat(new Launch(environment, "").rank()).isEqualTo(10 + names.indexOf(name));
      environment.put(name, "captain");
    }
    assertThat(new Launch(environment, "").rank()).isZero();
  }

  @Test
  void passesOverARankCountWithoutRoomForTheRank() {
    Launch launch = new Launch(Map.of("WORLD_SIZE", "2", "SLURM_NTASKS", "8"), "");

    assertThat(List.of(1, 5, 8).stream().map(launch::rankCount)).containsExactly(2, 8, 0);
  }

  @ParameterizedTest
  @CsvSource({
    "org.example.Solver --plugin extra.jar, Solver",
    "heat/org.example.Solver, Solver",
    "/opt/my apps/heat-1.2.jar -n 4, heat-1.2",
    "target/heat.jar, heat",
    "jdk.compiler/com.sun.tools.javac.launcher.Main src/Heat.java 4, Heat",
    "'', java"
  })
  void namesTheJobAfterTheProgramAndTheSchedulersJobAndStep(String command, String program) {
    Map<String, String> slurm = Map.of("SLURM_JOB_ID", "4711", "SLURM_STEP_ID", "0");

    assertThat(new Launch(slurm, command).job()).isEqualTo(program + "-4711.0");
    assertThat(new Launch(Map.of(), command).job()).isEqualTo(program);
  }

  @Test
  void leavesOutTheStepUnderOpenMpisLauncher() {
    Map<String, String> laterNode =
        Map.of("SLURM_JOB_ID", "4711", "SLURM_STEP_ID", "0", "OMPI_COMM_WORLD_RANK", "9");

    assertThat(new Launch(laterNode, "Main").job()).isEqualTo("Main-4711");
  }

  @ParameterizedTest
  @CsvSource({".25, 250", "5e-2, 50", "86400, 86400000", "86401, 1000", "0, 1000", "5d, 1000"})
  void takesAnIntervalFromAMillisecondToADay(String text, long ms) {
    assertThat(new Launch(Map.of("RANKGROVE_INTERVAL", text), "").flushInterval()).hasMillis(ms);
  }

  @Test
  void prefersAJobNameFromTheEnvironmentAndMakesItAllowed() {
    assertThat(new Launch(Map.of("RANKGROVE_JOB", "runs/a"), "Main").job()).isEqualTo("runs_a");
  }

  @Test
  void readsParametersAndRangesAndPassesOverWhatItCannot() {
    Launch launch =
        new Launch(
            Map.of(
                "RANKGROVE_PARAMS",
                "n=20, mesh = a=b,oops,",
                "RANKGROVE_RANGES",
                "solve, io=write*"),
            "");

    assertThat(launch.parameters()).isEqualTo(Map.of("n", "20", "mesh", "a=b"));
    assertThat(launch.ranges()).containsExactly("solve", "io=write*");
  }
}
