package io.rankgrove.cli;

import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Runs the {@code python3} of the path, with the package of this checkout. */
final class Python {
  static final Path PACKAGE = ChildProcess.HOME.resolve("ingest/python");
  static final Path EXAMPLES = ChildProcess.HOME.resolve("examples/python");

  private static final Set<String> FOUND = ConcurrentHashMap.newKeySet();

  private Python() {}

  /** Skips the test unless there is a Python of 3.9 or later with these modules. */
  static void assume(String... modules) {
    String names = String.join(", ", modules);
    if (FOUND.contains(names)) {
      return;
    }
    String check =
        """
        import importlib.util, sys
        sys.exit(sys.version_info < (3, 9) or not all(map(importlib.util.find_spec, sys.argv[1:])))
        """;
    List<Object> arguments = new ArrayList<>(List.of("-c", check));
    arguments.addAll(List.of(modules));
    String wanted = "needs python3, 3.9 or later" + (names.isEmpty() ? "" : ", with " + names);
    try {
      assumeTrue(run(Map.of(), arguments.toArray()).exitCode() == 0, wanted);
    } catch (IOException e) {
      abort(wanted);
    }
    FOUND.add(names);
  }

  static Run run(Map<String, String> environment, Object... arguments) throws IOException {
    try (ChildProcess process = start(environment, arguments)) {
      return process.awaitExit();
    }
  }

  /** The process sees no launcher's or Rankgrove's variables but those given. */
  static ChildProcess start(Map<String, String> environment, Object... arguments)
      throws IOException {
    List<String> words = new ArrayList<>(List.of("python3", "-u"));
    words.addAll(List.of(Run.texts(arguments)));
    ProcessBuilder command = new ProcessBuilder(words);
    Map<String, String> variables = command.environment();
    variables.keySet().removeIf(name -> name.matches("(RANK|WORLD_|OMPI_|PMI|PALS|FLUX|SLURM).*"));
    variables.put("PYTHONPATH", PACKAGE.resolve("src").toString());
    variables.put(
        "PYTHONPYCACHEPREFIX", ChildProcess.HOME.resolve("cli/target/pycache").toString());
    variables.putAll(environment);
    return new ChildProcess(command);
  }
}
