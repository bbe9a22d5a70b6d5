package io.rankgrove.cli.jvm;

import static io.rankgrove.cli.jvm.AgentLaunch.PLAIN;
import static io.rankgrove.cli.jvm.AgentLaunch.seconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.Run;
import io.rankgrove.cli.SpooledJob;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.read.OpenPaths;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("programs")
class JvmAgentLongIT {
  private static final Run SILENT = new Run(0, "", "");

  private AgentLaunch launch;

  @BeforeEach
  void prepare(@TempDir Path directory) {
    launch = new AgentLaunch(directory);
  }

  @ParameterizedTest
  @CsvSource({"true, RecordingProgram", "true, heat", "false, heat"})
  void regionsAndSamplesMakeOneTreeOfOneJob(boolean agent, String name) throws IOException {
    String classes = ChildProcess.JAR + File.pathSeparator + AgentLaunch.CLASSES;
    String[] words = {"-cp", classes, RecordingProgram.class.getName(), name};
    ProcessBuilder command = agent ? launch.withAgent(words) : launch.java(words);
    if (!agent) {
      command.environment().put("RANKGROVE_SAMPLE", "100");
    }

    assertThat(new ChildProcess(command).awaitExit()).isEqualTo(SILENT);

    // On a starved machine the agent may have spoken before the program named another job.
    List<Fragment> sent =
        launch.spooled().fragments().stream()
            .filter(it -> it.job().startsWith(name + "@"))
            .toList();
    SpooledJob job = new SpooledJob(sent, launch.spooled().modes());
    assertThat(sent.stream().map(it -> it.job() + it.source()).distinct()).hasSize(1);
    assertThat(job.ending()).isEqualTo("complete");
    assertThat(job.merged().status().warnings()).isEmpty();
    assertThat(sent.stream().filter(it -> it.thread() == 1).map(Fragment::sequence)).contains(0L);
    assertThat(job.laps())
        .containsExactlyInAnyOrder(
            "program/help=1", "program/step=10", "program/step/load=10", "program/step/solve=10");
    GraphFrame main = job.merged().frame(Scope.ALL.withThread(0));
    AgentLaunch.assertAddsUp(main);
    assertThat(seconds(main, "program > step > solve > \\S*compute")).isPositive();
    assertThat(seconds(main, "program > step > load > \\S*nap > .*\\(blocked\\)")).isPositive();
    assertThat(seconds(main, "program > step > (solve > \\S*nap|load > \\S*compute).*")).isZero();
    assertThat(launch.temporary()).isEmptyDirectory();
  }

  @Test
  void aHungRankSaysWhereItIsBlockedAndReportsSigterm() throws IOException {
    try (ChildProcess process = new ChildProcess(launch.withAgent(PLAIN, "nap=600000"))) {
      await()
          .atMost(Duration.ofMinutes(2))
          .pollInterval(Duration.ofMillis(500))
          .ignoreException(NoSuchFileException.class)
          .untilAsserted(
              () ->
                  assertThat(
                          OpenPaths.of(launch.spooled().merged().data(), Duration.ofDays(1))
                              .groups())
                      .anyMatch(
                          group -> group.stayedNs() > 0 && group.path().contains(PLAIN + ".nap")));

      assertThat(process.terminate()).isEqualTo(new Run(143, "", ""));
    }
    assertThat(launch.spooled().ending()).isEqualTo("rank 0 was ended by SIGTERM");
    assertThat(launch.temporary()).isEmptyDirectory();
  }

  @Test
  void deepStacksKeepTheirRootAndAnExceptionFailsTheRank() throws IOException {
    Run run =
        new ChildProcess(launch.withAgent(PLAIN, "pool=1500", "deep=1500", "throw")).awaitExit();

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.err().lines()).hasSize(2);
    assertThat(launch.spooled().ending()).endsWith("uncaught java.lang.IllegalStateException");
    GraphFrame frame = launch.spooled().merged().frame();
    assertThat(seconds(frame, "program > \\S*main( > \\S*descend){201} > \\S*compute"))
        .isPositive();
    assertThat(seconds(frame, "\\(other threads\\) > .*compute")).isPositive();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--limit-modules=java.base,java.instrument",
        "--limit-modules=java.management,java.instrument",
        "-XX:-FlightRecorder"
      })
  void aJvmWithoutJfrRunsAsItDoesWithoutTheAgent(String option) throws IOException {
    Run bare = new ChildProcess(launch.java(option, PLAIN, "hello")).awaitExit();

    assertThat(new ChildProcess(launch.withAgent(option, PLAIN, "hello")).awaitExit())
        .isEqualTo(bare);
    assertThat(bare.out()).endsWith("hello\n");
    assertThat(launch.spool()).doesNotExist();
  }

  @Test
  void withoutATemporaryDirectoryTheProgramRunsOn() throws IOException {
    String nowhere =
        "-Djava.io.tmpdir=" + Files.createFile(launch.directory().resolve("file")).resolve("none");

    Run run = new ChildProcess(launch.withAgent(nowhere, PLAIN, "look")).awaitExit();

    assertThat(run.exitCode()).isZero();
    assertThat(run.err()).contains("Rankgrove takes no samples", "java.io.tmpdir");
    assertThat(launch.spooled().ending()).isEqualTo("complete");
  }

  @Test
  void thePreloadedLibraryAddsTheAgentToProgramsOnlyAndPrintsNothing() throws IOException {
    Path library = launch.directory().resolve("launcher.so");
    Path sources = ChildProcess.HOME.resolve("ingest/c");
    new ChildProcess(
            new ProcessBuilder(
                "cc",
                "-shared",
                "-fPIC",
                "-D_GNU_SOURCE",
                "-I" + sources.resolve("include"),
                sources.resolve("src/java_launcher.c").toString(),
                "-o",
                library.toString(),
                "-ldl"))
        .awaitExit()
        .succeeded();
    Path bin = Path.of(System.getProperty("java.home"), "bin");

    preloaded(launch.java("-version"), library).succeeded();
    preloaded(launch.java().command(bin.resolve("javac").toString(), "-version"), library)
        .succeeded();
    String archive = "-XX:ArchiveClassesAtExit=" + launch.directory().resolve("classes.jsa");
    Path options = Files.writeString(launch.directory().resolve("options"), archive);
    Run archiving = preloaded(launch.java("@" + options, PLAIN, "hello"), library);
    assertThat(archiving.out()).startsWith("hello\n");
    assertThat(launch.spool()).doesNotExist();
    assertThat(preloaded(launch.java(PLAIN, "nap=1000"), library)).isEqualTo(SILENT);
    assertThat(launch.spooled().ending()).isEqualTo("complete");
    assertThat(seconds(launch.spooled().merged().frame(), ".*nap > .*")).isPositive();
  }

  private static Run preloaded(ProcessBuilder command, Path library) throws IOException {
    command.environment().put("LD_PRELOAD", library.toString());
    command.environment().put("RANKGROVE_JAVA_AGENT", AgentLaunch.agent().toString());
    command.environment().put("RANKGROVE_SAMPLE", "100");
    return new ChildProcess(command).awaitExit();
  }
}
