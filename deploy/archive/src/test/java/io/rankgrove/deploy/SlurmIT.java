package io.rankgrove.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.cli.Run;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class SlurmIT {
  /**
   * Runs two tasks. As after sbatch --export=NONE, they get only Slurm's and the listed variables.
   */
  private static final String SRUN =
      """
      #!/bin/sh
      for name in $(env | sed -n 's/^\\([A-Z_a-z0-9]*\\)=.*/\\1/p'); do
        case $name in SLURM_* | PATH | CLASSPATH | TMPDIR) continue ;; esac
        case ,$SLURM_EXPORT_ENV, in *,$name,*) ;; *) unset "$name" ;; esac
      done
      export SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=2 RANKGROVE_SPOOL="${RANKGROVE_SPOOL:?}"
      SLURM_PROCID=1 "$@" &
      SLURM_PROCID=0 "$@" && wait
      """;

  @Test
  void savesTheJobWithItsMetadataAndLeavesNothingElse() throws IOException {
    RunUser user = RunUser.withoutCompiler();
    user.install("srun", SRUN);
    user.variables.put("SCRIPT", Installation.HOME.resolve("deploy/rankgrove.sbatch").toString());

    Run batch =
        user.run(
                "SLURM_JOB_ID=4711 SLURM_EXPORT_ENV=NONE OMP_NUM_THREADS=3 MY_VARIABLE=unrelated"
                    + " sh \"$SCRIPT\" env API_KEY=hunter2 $SOLVER")
            .succeeded();

    assertThat(batch.out()).isEqualTo("solving\nsolving\n");
    assertThat(batch.err()).contains("no C compiler", "complete, 2 of 2 ranks", "saved as");
    String saved = user.files().get(0);
    assertThat(saved).endsWith("Solver-4711.0.rankgrove");
    user.assertLeftOnly(saved);
    JsonNode frame = user.frame(saved);
    assertThat(RunUser.ranksOf("recorded", frame)).containsExactly(0, 1);
    JsonNode metadata = frame.findValue("metadata");
    assertThat(metadata.path("scheduler.job").asText()).isEqualTo("4711");
    assertThat(metadata.path("OMP_NUM_THREADS").asText()).isEqualTo("3");
    assertThat(metadata.path("command").asText())
        .startsWith("srun env API_KEY=*** " + RunUser.JAVA);
    assertThat(frame.toString()).doesNotContain("hunter2", "unrelated");
  }
}
