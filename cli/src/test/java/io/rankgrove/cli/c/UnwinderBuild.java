package io.rankgrove.cli.c;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/** A build of ingest/c/unwind/test. */
record UnwinderBuild(Path directory) {
  static UnwinderBuild of(Path directory, String flags, String... options) throws IOException {
    assumeTrue(System.getProperty("os.name").equals("Linux"), "the C library needs Linux");
    assumeTrue(
        System.getProperty("os.arch").matches("amd64|aarch64"),
        "the unwinder needs x86-64 or AArch64");
    CBuild.assumeInstalled("cmake", "ctest", "make", "cc");
    Path source = ChildProcess.HOME.resolve("ingest/c/unwind/test");
    String allFlags = "-DCMAKE_C_FLAGS=-Wall -Wextra -Werror " + flags;
    UnwinderBuild build = new UnwinderBuild(directory);
    build.run(Stream.concat(Stream.of("cmake", source, allFlags), Stream.of(options)).toArray());
    return build;
  }

  void make(String... targets) throws IOException {
    run(Stream.concat(Stream.of("make", "-j2"), Stream.of(targets)).toArray());
  }

  void passesItsTests() throws IOException {
    make("all");
    assertThat(run("ctest", "-j2", "--output-on-failure").out()).contains("100% tests passed");
  }

  /** Runs a command in the directory, and expects it to succeed. */
  Run run(Object... words) throws IOException {
    ProcessBuilder command = new ProcessBuilder(Arrays.stream(words).map(String::valueOf).toList());
    try (ChildProcess process = new ChildProcess(command.directory(directory.toFile()))) {
      Run run = process.awaitExit();
      assertThat(run.exitCode()).as("%s%s", run.out(), run.err()).isZero();
      return run;
    }
  }
}
