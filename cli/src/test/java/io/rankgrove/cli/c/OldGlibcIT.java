package io.rankgrove.cli.c;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.Run;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** The libraries are linked without glibc, so the linker checks none of their calls to it. */
class OldGlibcIT extends CJobCase {
  @Test
  void theLibrariesCallNothingThatAnOldGlibcLacksOrThatHasChanged() throws IOException {
    CBuild.assumeInstalled("ldd", "nm", "awk");
    Run check =
        run(
            "sh",
            ChildProcess.HOME.resolve("ingest/c/test/unsafe_glibc_calls.sh"),
            CBuild.library("rankgrove"),
            CBuild.library("rankgrove_mpi"),
            CBuild.library("rankgrove_kokkos"));

    assertThat(check.out()).isEmpty();
  }
}
