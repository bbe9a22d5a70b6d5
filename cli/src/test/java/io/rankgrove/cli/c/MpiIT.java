package io.rankgrove.cli.c;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.cli.ChildProcess;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MpiIT extends CJobCase {
  static final Map<String, String> ON_THIS_MACHINE =
      Map.of(
          "OMPI_ALLOW_RUN_AS_ROOT", "1",
          "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1",
          "OMPI_MCA_rmaps_base_oversubscribe", "1",
          "OMPI_MCA_plm_rsh_agent", "false",
          "OMPI_MCA_oob_tcp_if_include", "lo",
          "OMPI_MCA_pml", "ob1",
          "OMPI_MCA_btl", "self,vader",
          "OMPI_MCA_btl_vader_single_copy_mechanism", "none",
          "OMPI_MCA_odls_base_sigkill_timeout", "0");

  @BeforeEach
  void keepOpenMpiOnThisMachine() {
    CBuild.assumeInstalled("mpicc", "mpirun");
    environment.putAll(ON_THIS_MACHINE);
  }

  @Test
  void namesTheSlowRankAndPathWhileTheJobRuns() throws IOException {
    try (ChildProcess mpirun =
        start("mpirun", "-n", 4, CBuild.program("stencil/stencil"), 100_000)) {
      try {
        await()
            .atMost(Duration.ofMinutes(1))
            .ignoreException(NoSuchFileException.class)
            .until(() -> spool().fragments().stream().filter(f -> f.sequence() == 15).count() == 4);
        JsonNode ranks = watchAndAsk("ranks");

        assertThat(ranks.get("state").asText()).isEqualTo("running");
        assertThat(ranks.at("/slowRank/rank").asInt()).isEqualTo(2);
        assertThat(path(ranks.get("slowRank"))).isEqualTo("program > step > sweep");
      } finally {
        mpirun.terminate();
      }
    }
  }

  @Test
  void endsCompleteWithExactLaps() throws IOException {
    run("mpirun", "-n", 4, CBuild.program("stencil/stencil"), 25);
    JsonNode frame = watchAndAsk("show");

    assertComplete(frame);
    for (int rank : List.of(0, 1, 2, 3)) {
      assertThat(laps(frame, row -> row.get("rank").asInt() == rank))
          .isEqualTo(
              Map.of(
                  "program", 1,
                  "program > MPI_Finalize", 1,
                  "program > step", 25,
                  "program > step > MPI_Allreduce", 25,
                  "program > step > exchange", 25,
                  "program > step > exchange > MPI_Sendrecv", 50,
                  "program > step > sweep", 25));
    }
  }

  @Test
  void namesTheSlowRankOfAProgramWithoutRegions() throws IOException {
    preload();
    environment.put("RANKGROVE_INTERVAL", "600");
    run("mpirun", "-n", 4, CBuild.program("stencil/stencil_plain"), 100);
    SpoolContents spool = spool();
    JsonNode ranks = watchAndAsk("ranks");

    assertComplete(ranks);
    assertThat(ranks.at("/slowRank/rank").asInt()).isEqualTo(2);
    assertThat(spool.endings()).as("segments, none of them mpirun's").hasSize(4);
    JsonNode timeline = ask("timeline");
    assertThat(timeline.findValuesAsText("category")).containsExactly("mpi", "mpi", "mpi", "mpi");
    assertThat(timeline.at("/rows/2/coveredNs").asDouble() / 1e9)
        .isCloseTo(ranks.at("/slowRank/waiting").asDouble(), within(1e-6));
  }

  @Test
  void writesNothingForAProcessThatNeverStartsMpi() throws IOException {
    preload();
    assertThat(run("sh", "-c", "sleep 0.1; ls").err()).isEmpty();
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void sharesOneTreeWithTheProgramAndTakesTheRankFromMpi() throws IOException {
    preload();
    environment.putAll(
        Map.of("RANK", "7", "RANKGROVE_INTERVAL", "0.005", "RANKGROVE_MPI_RANGES", "0"));
    run("mpirun", "-n", 2, CBuild.program("mpi_regions"));
    assertThat(spool().ranges()).isEmpty();
    JsonNode frame = watchAndAsk("show");

    assertComplete(frame);
    assertThat(frame.get("rankCount").asInt()).isEqualTo(2);
    assertThat(laps(frame).entrySet())
        .map(Object::toString)
        .containsExactlyInAnyOrder(
            "setup=2",
            "program=2",
            "program > exchange=2",
            "program > exchange > MPI_Irecv=2",
            "program > exchange > MPI_Isend=2",
            "program > exchange > MPI_Waitall=2",
            "program > MPI_File_open=4",
            "program > MPI_File_write_at_all=2",
            "program > MPI_File_close=2",
            "program > teardown=2",
            "program > teardown > MPI_Finalize=2",
            "report=2");
  }

  @Test
  void takesTheJobAndRankThatTheProgramGivesAfterMpiInit() throws IOException {
    environment.putAll(Map.of("RANKGROVE_JOB", job + "-unused", "RANKGROVE_INTERVAL", "600"));
    assertThat(run("mpirun", "-n", 2, CBuild.program("mpi_naming"), job).err()).isEmpty();
    JsonNode frame = watchAndAsk("show");

    assertComplete(frame);
    assertThat(laps(frame, row -> row.get("rank").asInt() == 1)).containsKey("program > first");
  }

  @Test
  void timesTheCallsOfAFortranProgram() throws IOException {
    CBuild.assumeInstalled("gfortran", "mpif90", "ompi_info");
    preload();
    run("mpirun", "-n", 2, CBuild.program("mpi_fortran"));
    JsonNode frame = watchAndAsk("show");

    assertComplete(frame);
    assertThat(laps(frame))
        .isEqualTo(
            Map.of(
                "program", 2,
                "program > MPI_Sendrecv", 2,
                "program > MPI_Allreduce", 2,
                "program > MPI_File_open", 2,
                "program > MPI_File_close", 2,
                "program > MPI_Finalize", 2));
  }

  private void preload() throws IOException {
    environment.put("LD_PRELOAD", CBuild.library("rankgrove_mpi").toString());
  }
}
