package io.rankgrove.cli.jvm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.SpooledJob;
import io.rankgrove.model.frame.GraphFrame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Starts JVMs that record into one spool, and whose temporary files are kept apart. */
public record AgentLaunch(Path directory) {
  static final String PLAIN = PlainProgram.class.getName();
  static final Path CLASSES = ChildProcess.HOME.resolve("cli/target/test-classes");

  public static Path agent() throws IOException {
    try (Stream<Path> jars = Files.list(ChildProcess.JAR.resolveSibling("lib"))) {
      return jars.filter(jar -> jar.getFileName().toString().startsWith("rankgrove-agent-"))
          .findAny()
          .orElseThrow();
    }
  }

  /** Without the agent. The words are options, the main class and its arguments. */
  ProcessBuilder java(String... words) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of("-Xmx64m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
    command.add("-Djava.io.tmpdir=" + Files.createDirectories(temporary()));
    command.addAll(List.of("-cp", CLASSES.toString()));
    command.addAll(List.of(words));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().clear();
    builder.environment().put("RANKGROVE_SPOOL", spool().toString());
    builder.environment().put("TMPDIR", directory.toString());
    return builder;
  }

  ProcessBuilder withAgent(String... words) throws IOException {
    ProcessBuilder builder = java(words);
    builder.command().add(1, "-javaagent:" + agent());
    return builder;
  }

  Path spool() {
    return directory.resolve("spool");
  }

  Path temporary() {
    return directory.resolve("tmp");
  }

  SpooledJob spooled() throws IOException {
    return SpooledJob.read(spool());
  }

  /** The exclusive time of the paths that match, as names joined by {@code " > "}. */
  static double seconds(GraphFrame frame, String regex) {
    return IntStream.range(0, frame.rows().size())
        .filter(
            row -> String.join(" > ", frame.graph().path(frame.rows().node(row))).matches(regex))
        .mapToDouble(frame.column("time")::get)
        .filter(time -> !Double.isNaN(time))
        .sum();
  }

  /** For the frame of a main thread. */
  static void assertAddsUp(GraphFrame main) {
    assertThat(main.graph().roots()).hasSize(1);
    assertThat(main.graph().node(0).name()).isEqualTo("program");
    assertThat(seconds(main, ".*")).isCloseTo(main.column("time (inc)").get(0), within(1e-3));
    main.forEachRow(row -> assertThat(row.value("time")).isNotNegative());
  }
}
