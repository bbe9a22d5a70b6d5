package io.rankgrove.cli.c;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.cli.ChildProcess;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Python's regions under the preloaded MPI library. ctypes makes the calls, as mpi4py would. */
class PythonWithMpiIT extends CJobCase {
  private static final String PREAMBLE =
      """
      import asyncio, concurrent.futures, ctypes, multiprocessing, sys, time
      import rankgrove
      from rankgrove import region

      ctypes.CDLL("libmpi.so", ctypes.RTLD_GLOBAL)
      mpi = ctypes.CDLL(None)
      mpi.MPI_Init_thread(None, None, 3, ctypes.byref(ctypes.c_int()))

      def barrier():
          mpi.MPI_Barrier(mpi.ompi_mpi_comm_world)

      @region("load")
      def load(_):
          pass
      """;

  @BeforeEach
  void preloadOnThisMachine() throws IOException {
    CBuild.assumeInstalled("mpicc", "mpirun", "ompi_info", "python3");
    environment.putAll(
        Map.of(
            "OMPI_ALLOW_RUN_AS_ROOT", "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1",
            "OMPI_MCA_rmaps_base_oversubscribe", "1",
            "OMPI_MCA_plm_rsh_agent", "false",
            "OMPI_MCA_oob_tcp_if_include", "lo",
            "OMPI_MCA_pml", "ob1",
            "OMPI_MCA_btl", "self,vader",
            "OMPI_MCA_btl_vader_single_copy_mechanism", "none"));
    environment.put("LD_PRELOAD", CBuild.library("rankgrove_mpi").toString());
    environment.put("PYTHONPATH", ChildProcess.HOME.resolve("ingest/python/src").toString());
    environment.put("RANKGROVE_SPOOL", spoolDirectory().toString());
  }

  @Test
  void makesOneTreeAndOneLifeWithNoTimeCountedTwice() throws IOException {
    JsonNode frame =
        runOnTwoRanks(
            """
            for _ in range(3):
                with region("step"):
                    with region("work"):
                        time.sleep(0.01)
                    barrier()
            barrier()
            """);

    assertThat(laps(frame))
        .isEqualTo(
            Map.of(
                "program", 2,
                "program > step", 6,
                "program > step > work", 6,
                "program > step > MPI_Barrier", 6,
                "program > MPI_Barrier", 2,
                "program > MPI_Finalize", 2));
    assertThat(frame.findValuesAsText("thread")).containsOnly("0");
    double exclusive =
        frame
            .get("rows")
            .valueStream()
            .filter(row -> row.get("rank").asInt() == 0)
            .mapToDouble(row -> row.at("/values/time").asDouble())
            .sum();
    assertThat(exclusive)
        .isCloseTo(values(frame, "program").get("time (inc)").asDouble(), within(1e-6));
  }

  @Test
  void keepsWorkersPoolsTasksAndMetricsUnderTheirRegions() throws IOException {
    JsonNode frame =
        runOnTwoRanks(
            """
            @region("request")
            async def request():
                await asyncio.sleep(0)
                load(0)

            async def serve():
                await asyncio.gather(request(), request(), request())

            with multiprocessing.get_context("fork").Pool(2) as pool:
                with region("processes"):
                    pool.map(load, range(10))
            with concurrent.futures.ThreadPoolExecutor(1) as executor, region("threads"):
                executor.submit(barrier).result()
                executor.submit(load, 0).result()
                with region("count"):
                    rankgrove.metric("items").record(4)
            asyncio.run(serve())
            """);

    assertThat(laps(frame))
        .isEqualTo(
            Map.of(
                "program", 2,
                "program > processes", 2,
                "program > processes > load", 20,
                "program > threads", 2,
                "program > threads > MPI_Barrier", 2,
                "program > threads > load", 2,
                "program > threads > count", 2,
                "program > request", 6,
                "program > request > load", 6,
                "program > MPI_Finalize", 2));
    assertThat(
            frame
                .get("rows")
                .valueStream()
                .filter(row -> path(row).equals("program"))
                .mapToDouble(row -> row.at("/values/items (inc)").asDouble())
                .sum())
        .isEqualTo(8);
  }

  @Test
  void takesTheNameThatTheProgramGivesAfterMpiHasAnnouncedTheRank() throws IOException {
    environment.put("RANKGROVE_JOB", job + "-before");
    JsonNode frame =
        runOnTwoRanks(
            """
            mpi.rankgrove_flush()
            rankgrove.start(sys.argv[1], parameters={"n": 20})
            with region("step"):
                barrier()
            """);

    assertThat(laps(frame))
        .isEqualTo(
            Map.of(
                "program", 2,
                "program > step", 2,
                "program > step > MPI_Barrier", 2,
                "program > MPI_Finalize", 2));
    assertThat(frame.at("/parameters/n").asText()).isEqualTo("20");
  }

  /** A second life of a rank would be a warning. */
  private JsonNode runOnTwoRanks(String body) throws IOException {
    String program = PREAMBLE + body + "mpi.MPI_Finalize()";
    assertThat(run("mpirun", "-n", 2, "python3", "-B", "-c", program, job).err())
        .doesNotContainIgnoringCase("rankgrove");
    JsonNode frame = watchAndAsk("show");
    assertComplete(frame);
    return frame;
  }
}
