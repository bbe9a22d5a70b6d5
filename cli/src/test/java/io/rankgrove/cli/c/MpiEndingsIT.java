package io.rankgrove.cli.c;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.cli.Run;
import io.rankgrove.cli.SpooledJob;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One rank dies under mpirun, which then ends the others. */
class MpiEndingsIT extends CJobCase {
  @BeforeEach
  void preloadUnderOpenMpi() throws IOException {
    CBuild.assumeInstalled("mpicc", "mpirun", "ompi_info");
    environment.putAll(MpiIT.ON_THIS_MACHINE);
    environment.put("RANKGROVE_INTERVAL", "600");
    environment.put("LD_PRELOAD", CBuild.library("rankgrove_mpi").toString());
  }

  @ParameterizedTest
  @CsvSource({
    "abort, 42, rank 2 called MPI_Abort with code 42, ''",
    "segv, 139, rank 2 was ended by SIGSEGV, Signal code: Address not mapped",
    "term, 143, rank 2 was ended by SIGTERM, ''",
    "error, 2, rank 2 was aborted by the MPI library with error 2, ''"
  })
  void namesTheRankThatDiedFirst(String how, int status, String cause, String mpisOwnReport)
      throws IOException {
    Run run = start("mpirun", "-n", 4, CBuild.program("mpi_endings"), how).awaitExit();
    JsonNode frame = watchAndAsk("show");

    assertThat(run.exitCode()).isEqualTo(status);
    assertThat(run.err()).contains(mpisOwnReport);
    assertThat(frame.get("state").asText()).isEqualTo("failed");
    assertThat(frame.at("/warnings/0").asText()).startsWith("the job failed: " + cause);
    assertThat(laps(frame, row -> row.get("rank").asInt() == 2))
        .containsEntry("program > MPI_Allreduce", 20);
  }

  @Test
  void reportsAnAbortInFortran() throws IOException {
    CBuild.assumeInstalled("gfortran", "mpif90");
    Run run = start("mpirun", "-n", 2, CBuild.program("mpi_fortran"), "abort").awaitExit();

    assertThat(run.exitCode()).isEqualTo(43);
    assertThat(SpooledJob.read(spoolDirectory()).ending())
        .isEqualTo("rank 1 called MPI_Abort with code 43");
  }
}
