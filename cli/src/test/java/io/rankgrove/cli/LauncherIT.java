package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher in a checkout of its own, with a stand-in for Maven that copies the real build. */
class LauncherIT {
  private static final String MAVEN =
      """
      #!/bin/sh
      echo "$*" >>builds
      cat
      [ ! -e broken ] || { echo 'COMPILATION ERROR'; exit 1; }
      ln -s "$BUILT/lib" cli/target/lib
      cp "$BUILT/rankgrove.jar" cli/target/
      """;

  @TempDir Path directory;
  private Path checkout;
  private Path source;

  @BeforeEach
  void checkOut() throws IOException {
    checkout = Files.createDirectory(directory.resolve("my checkout"));
    source =
        Files.createFile(
            Files.createDirectories(checkout.resolve("ingest/client/src/main")).resolve("A.java"));
    Files.createDirectories(checkout.resolve("deploy/archive/lib"));
    for (String script :
        List.of("rankgrove", "deploy/archive/lib/jvm.sh", "deploy/archive/lib/run.sh")) {
      Files.copy(
          ChildProcess.HOME.resolve(script),
          checkout.resolve(script),
          StandardCopyOption.COPY_ATTRIBUTES);
    }
    Files.createSymbolicLink(directory.resolve("rg"), Path.of("my checkout/rankgrove"));
    Path maven = Files.writeString(directory.resolve("mvn"), MAVEN);
    Files.setPosixFilePermissions(maven, PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void readsARecordingOfAsyncProfilersUnderItsOwnJvmOptions() throws IOException {
    Path recording =
        ChildProcess.HOME.resolve(
            "ingest/readers/src/test/resources/samples/jfr/async-profiler.jfr");

    assertThat(shell("./rg show '" + recording + "'").succeeded().out())
        .contains("ExecutionSample", "App.compute");
  }

  @Test
  void buildsOnceThroughALinkAndAgainOnlyWhenASourceIsNewer() throws IOException {
    Run together = shell("./rg --version & ./rg --version; wait").succeeded();
    assertThat(together.out()).matches("(rankgrove \\d\\S+\n){2}");
    assertThat(together.err()).contains("Building").hasLineCount(1);

    assertThat(shell("./rg \"$(printf 'gr\\303\\266 *')\"").failedWith(2)).contains("'grö *'");
    assertThat(shell("./rg --help >/dev/full").failedWith(1)).contains("cannot write the results");
    assertThat(shell("{ ./rg --help; echo \"exit $?\" >&2; } | true").err()).isEqualTo("exit 0\n");
    assertThat(Files.readAllLines(checkout.resolve("builds"))).hasSize(1);

    Files.setLastModifiedTime(source, FileTime.from(Instant.now()));
    Files.createFile(checkout.resolve("broken"));
    Run broken = shell("./rg --version");
    assertThat(broken.exitCode()).isEqualTo(1);
    assertThat(broken.err()).contains("COMPILATION ERROR", "the build failed");
  }

  @Test
  void aWrongJavaHomeIsNamed() throws IOException {
    assertThat(shell("JAVA_HOME=/nowhere ./rg").failedWith(1)).contains("/nowhere/bin/java");
  }

  @Test
  void runStillStartsItsCommandIfTheBuildFails() throws IOException {
    Files.createFile(checkout.resolve("broken"));

    Run run =
        shell("echo input | target=mine ./rg run --job a -- sh -c 'cat; echo $target; exit 7'");

    assertThat(run.out()).isEqualTo("input\nmine\n");
    assertThat(run.exitCode()).isEqualTo(7);
    assertThat(run.err()).contains("the build failed", "runs without being recorded");
  }

  private Run shell(String script) throws IOException {
    ProcessBuilder command = new ProcessBuilder("sh", "-c", script).directory(directory.toFile());
    command.environment().put("PATH", directory + ":" + System.getenv("PATH"));
    command.environment().put("BUILT", ChildProcess.JAR.getParent().toString());
    command.environment().put("JAVA_HOME", System.getProperty("java.home"));
    command.environment().put("LC_ALL", "C");
    try (ChildProcess process = new ChildProcess(command)) {
      return process.awaitExit();
    }
  }
}
