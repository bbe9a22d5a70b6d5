package io.rankgrove.cli.c;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.cli.Run;
import io.rankgrove.cli.SpooledJob;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The preloaded library in processes with no MPI, or with ones that it does not know. */
class MpiLinkingIT extends MpiCase {
  @Test
  void bringsNoMpiIntoAProcess() throws IOException {
    preload();

    assertThat(run("cat", "/proc/self/maps").out())
        .contains("librankgrove_mpi")
        .doesNotContain("libmpi");
  }

  @Test
  void givesEachPluginItsOwnMpiAndTimesTheOneThatIsNoStub() throws IOException {
    Path host = directory.resolve("host");
    run("cc", SOURCES.resolve("plugin_host.c"), "-o", host, "-ldl");
    Path stubs = plugin("STUBS");
    Path other = plugin("OTHER");
    String unrecorded = run(host, other, stubs).out();
    preload();
    Run recorded = run(host, other, stubs);
    SpooledJob job = SpooledJob.read(spoolDirectory());

    assertThat(recorded.out())
        .isEqualTo(unrecorded)
        .isEqualTo("78 3 lacks MPI 4\n-54 3 lacks MPI 4\n");
    assertThat(recorded.err()).hasLineCount(1).contains("this MPI (Other MPI 1.0) is not");
    assertThat(job.laps())
        .containsExactlyInAnyOrder(
            "program=1", "program/MPI_Sendrecv=1", "program/MPI_Test=1", "program/MPI_Finalize=1");
  }

  private Path plugin(String kind) throws IOException {
    Path mpi = directory.resolve(kind + "_mpi.so");
    Path plugin = directory.resolve(kind + "_caller.so");
    run("cc", "-shared", "-fPIC", "-D" + kind, SOURCES.resolve("other_mpi.c"), "-o", mpi);
    run("cc", "-shared", "-fPIC", SOURCES.resolve("other_caller.c"), mpi, "-o", plugin, "-ldl");
    return plugin;
  }

  private void preload() throws IOException {
    environment.put("LD_PRELOAD", CBuild.library("rankgrove_mpi").toString());
  }
}
