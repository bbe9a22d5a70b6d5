package io.rankgrove.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs this program again, and reads what a process takes. */
final class Processes {
  private Processes() {}

  /** A command whose output and errors go to a file, untouched by the user's variables. */
  static ProcessBuilder of(Class<?> main, List<String> javaOptions, Path log, String... arguments) {
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(javaOptions);
    words.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    words.addAll(List.of(arguments));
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
