package io.rankgrove.bench;

import io.rankgrove.bench.part.Figure;
import io.rankgrove.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Starts Rankgrove as a child process, and reads a process's CPU time and memory. */
final class Processes {
  private Processes() {}

  /** A command whose output and errors go to a file, untouched by the user's variables. */
  static ProcessBuilder of(List<String> javaOptions, Path log, String... arguments) {
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(javaOptions);
    words.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    return of(words, log, List.of(arguments));
  }

  /** The same through an installation's launcher, on this JDK. */
  static ProcessBuilder of(Path launcher, Path log, String... arguments) {
    ProcessBuilder command =
        of(List.of(launcher.toAbsolutePath().toString()), log, List.of(arguments));
    command.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return command;
  }

  private static ProcessBuilder of(List<String> program, Path log, List<String> arguments) {
    List<String> words = new ArrayList<>(program);
    words.addAll(arguments);
    ProcessBuilder command =
        new ProcessBuilder(words).redirectErrorStream(true).redirectOutput(log.toFile());
    command.environment().keySet().removeIf(name -> name.matches("RANKGROVE_.*|.*JAVA.*_OPTIONS"));
    return command;
  }

  static Duration cpu(ProcessHandle process) {
    return process.info().totalCpuDuration().orElseThrow();
  }

  /** One figure, or none where the system does not tell, as only Linux does. */
  static List<Figure> peakResident(ProcessHandle process, String key, String label)
      throws IOException {
    Path status = Path.of("/proc/" + process.pid() + "/status");
    return (Files.exists(status) ? Files.readAllLines(status) : List.<String>of())
        .stream()
            .filter(line -> line.startsWith("VmHWM:"))
            .map(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1e6)
            .map(megabytes -> new Figure(key, label, megabytes, "MB"))
            .toList();
  }
}
