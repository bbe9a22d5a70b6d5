package io.rankgrove.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.cli.Run;
import io.rankgrove.client.Recorder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SlurmIT {
  /** Runs a step's tasks side by side: two, unless it asks for one. */
  private static final String SRUN =
      """
      #!/bin/sh
      export SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=2
      while :; do
        case $1 in
          --ntasks=1) SLURM_STEP_NUM_TASKS=1 ;;
          --*) ;;
          *) break ;;
        esac
        shift
      done
      if [ $SLURM_STEP_NUM_TASKS = 2 ]; then SLURM_PROCID=1 "$@" & fi
      SLURM_PROCID=0 "$@" && wait
      """;

  @Test
  void keepsWhatWasRecordedAndWhatWasWrittenAndLeavesNoServer(@TempDir Path directory)
      throws IOException {
    Run batch = submit(directory, "").succeeded();

    Path results = directory.resolve("rankgrove-4711");
    JsonNode frame = new ObjectMapper().readTree(results.resolve("frame.json").toFile());
    assertThat(ranksOf("recorded", frame)).containsExactly(0, 1);
    assertThat(ranksOf("main", frame)).containsExactly(0, 1, 2, 3);
    assertThat(batch.out()).contains("java-4711");
    assertThat(Files.getPosixFilePermissions(results.resolve("connect")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(Files.readString(results.resolve("connect")))
        .matches("export RANKGROVE_SERVER='http://127.0.0.1:\\d+' RANKGROVE_TOKEN=[0-9a-f]{48}\n");
    assertThat(batch.err()).contains("Stopped.");
    assertThat(directory.resolve("scratch")).isEmptyDirectory();
    try (Stream<Path> files = Files.list(results)) {
      Path saved =
          files.filter(file -> file.toString().endsWith(".rankgrove")).findAny().orElseThrow();
      String rows = Run.rankgrove("show", saved, "--format=json").succeeded().out();
      assertThat(new ObjectMapper().readTree(rows).get("rows")).isEqualTo(frame.get("rows"));
    }
  }

  @Test
  void keepsTheServersDataIfTheJobCannotBeSaved(@TempDir Path directory) throws IOException {
    // A directory stands in the way of the file, whatever the job is called.
    Run batch = submit(directory, "mkdir -p \"rankgrove-4711/$RANKGROVE_JOB.rankgrove\"\n");

    assertThat(batch.exitCode()).isEqualTo(1);
    assertThat(batch.err()).contains("the job was not saved", "Stopped.");
    assertThat(directory.resolve("rankgrove-4711/data/format")).exists();
    assertThat(directory.resolve("scratch")).isEmptyDirectory();
  }

  private static Run submit(Path directory, String beforeEachStep) throws IOException {
    Path bin = Installation.newDirectory("bin" + beforeEachStep.length());
    Path scratch = Files.createDirectory(directory.resolve("scratch"));
    Files.createSymbolicLink(bin.resolve("rankgrove"), Installation.HOME.resolve("bin/rankgrove"));
    Files.setPosixFilePermissions(
        Files.writeString(
            bin.resolve("srun"), SRUN.replace("while :;", beforeEachStep + "while :;")),
        PosixFilePermissions.fromString("rwx------"));
    Path script =
        Files.writeString(
            directory.resolve("slurm_script"),
            new Loopback()
                .apply(Files.readString(Installation.HOME.resolve("deploy/rankgrove.sbatch"))));

    return Installation.run(
        Installation.command(
                Map.of(
                    "PATH",
                    bin + File.pathSeparator + System.getenv("PATH"),
                    "SLURM_JOB_ID",
                    "4711",
                    "TMPDIR",
                    scratch.toString(),
                    "XDG_CACHE_HOME",
                    Installation.CACHE.toString()),
                List.of(
                    "sh",
                    script.toString(),
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-cp",
                    Installation.HOME.resolve("rankgrove.jar")
                        + File.pathSeparator
                        + Installation.DEPLOY.resolve("archive/target/test-classes"),
                    Solver.class.getName(),
                    Installation.PROFILE.toString()))
            .directory(directory.toFile()));
  }

  private static List<Integer> ranksOf(String root, JsonNode frame) {
    return frame
        .get("rows")
        .valueStream()
        .filter(row -> row.get("path").get(0).asText().equals(root))
        .map(row -> row.get("rank").asInt())
        .distinct()
        .sorted()
        .toList();
  }

  /** Feeds the server both ways: it records, and its first rank leaves a file as timemory does. */
  static final class Solver {
    private Solver() {}

    public static void main(String[] arguments) throws IOException {
      try (var recorder = Recorder.builder().closeTimeout(Duration.ofMinutes(1)).start();
          var region = recorder.region("recorded")) {
        if (System.getenv("SLURM_PROCID").equals("0")) {
          Files.copy(
              Path.of(arguments[0]), Path.of(System.getenv("TIMEMORY_OUTPUT_PATH"), "wall.json"));
        }
      }
    }
  }
}
