package io.rankgrove.cli.c;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rankgrove.cli.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/**
 * Runs ingest/c/test/tree, which checks the division of time and the ranges under the sanitizers.
 */
class TreePropertiesIT extends CJobCase {
  private static final int SEEDS = Integer.getInteger("rankgrove.seeds", 6);

  @Test
  void countsAllTimeOnceWhereverFlushesFall() throws IOException {
    assumeTrue(System.getProperty("os.name").equals("Linux"), "the C library needs Linux");
    CBuild.assumeInstalled("cmake", "make", "cc");
    assumeSanitizers();
    environment.put("CFLAGS", "-Wall -Wextra -Werror");
    // The leak checker needs ptrace, which containers often forbid.
    environment.put("ASAN_OPTIONS", "detect_leaks=0");
    run("cmake", "-S", ChildProcess.HOME.resolve("ingest/c/test/tree"), "-B", "build");
    run("cmake", "--build", "build", "-j2");

    assertThat(run(directory.resolve("build/tree_test"), 1, SEEDS).out().lines()).hasSize(SEEDS);
    run(directory.resolve("build/call_ranges_test"));
  }

  private void assumeSanitizers() throws IOException {
    Files.writeString(directory.resolve("empty.c"), "int main(void) { return 0; }\n");
    try (ChildProcess compiler = start("cc", "-fsanitize=address,undefined", "empty.c")) {
      assumeTrue(compiler.awaitExit().exitCode() == 0, "the C compiler has no sanitizers");
    }
  }
}
