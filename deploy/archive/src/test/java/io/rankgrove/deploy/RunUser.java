package io.rankgrove.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.Run;
import io.rankgrove.client.Recorder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Someone who types commands with the archive's {@code rankgrove run}, in an empty directory. */
final class RunUser {
  static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

  private static final Path TEST_CLASSES =
      Installation.DEPLOY.resolve("archive/target/test-classes");

  /** The launcher's way to Java, which it leaves as it is but for the class to start. */
  private static final String JAVA_WITH_OTHER_PORT =
      """
      #!/bin/sh
      for word; do
        shift
        case $previous$word in
          -jar) set -- "$@" -cp ;;
          -jar*) set -- "$@" "$word:%s" %s ;;
          *) set -- "$@" "$word" ;;
        esac
        previous=
        [ "$word" != -jar ] || previous=-jar
      done
      exec '%s' "$@"
      """;

  private static final String UTILITIES =
      """
      for name in bash cat cksum cmp cut dirname env grep kill ls mkdir mktemp mv nice od readlink rm sed setsid sh sleep sort tail touch true; do
        for folder in /usr/bin /bin; do [ ! -x $folder/$name ] || ln -sf $folder/$name "$1"; done
      done
      """;

  final Path root = Installation.newDirectory("user");
  final Path bin = Files.createDirectory(root.resolve("bin"));
  final Path temporary = Files.createDirectory(root.resolve("tmp"));
  final Map<String, String> variables = new HashMap<>();
  Path directory = Files.createDirectory(root.resolve("current"));

  private RunUser() throws IOException {
    assumeTrue(System.getProperty("os.name").equals("Linux"), "run needs Linux");
    Files.createSymbolicLink(bin.resolve("rankgrove"), Installation.HOME.resolve("bin/rankgrove"));
    install(
        "java",
        JAVA_WITH_OTHER_PORT.formatted(TEST_CLASSES, OtherDefaultPort.class.getName(), JAVA));
    variables.put("RANKGROVE_JAVA_OPTS", "-Xshare:auto");
    variables.putAll(
        Map.of(
            "HOME", root.toString(),
            "TMPDIR", temporary.toString(),
            "JAVA_HOME", root.toString(),
            "JAVA_OPTS", "-Xshare:auto -XX:TieredStopAtLevel=1",
            "DEFAULT_PORT", Integer.toString(Loopback.freePort()),
            "CLASSPATH",
                Installation.HOME.resolve("rankgrove.jar") + File.pathSeparator + TEST_CLASSES,
            "SOLVER", JAVA + " -XX:TieredStopAtLevel=1 " + Solver.class.getName()));
  }

  /** Has only standard utilities, so nothing is built. */
  static RunUser withoutCompiler() throws IOException {
    RunUser user = new RunUser();
    Installation.shell(UTILITIES, user.bin);
    user.variables.put("PATH", user.bin.toString());
    return user;
  }

  /** Shares the built libraries with all other such users. */
  static RunUser withTools(String... tools) throws IOException {
    RunUser user = new RunUser();
    user.variables.put("PATH", user.bin + File.pathSeparator + System.getenv("PATH"));
    user.variables.put("XDG_CACHE_HOME", Installation.CACHE.toString());
    for (String tool : Stream.concat(Stream.of("cc", "cmake", "make"), Stream.of(tools)).toList()) {
      assumeTrue(user.run("command -v " + tool).exitCode() == 0, tool + " is not installed");
    }
    return user;
  }

  void install(String name, String script) throws IOException {
    Files.setPosixFilePermissions(
        Files.writeString(bin.resolve(name), script), PosixFilePermissions.fromString("rwx------"));
  }

  /** The shell leads a process group, and heeds Ctrl-C even if the build ignores it. */
  ChildProcess start(String script) throws IOException {
    assumeTrue(
        Installation.run(new ProcessBuilder("env", "--default-signal", "setsid", "true")).exitCode()
            == 0,
        "needs setsid, and env of coreutils 8.31 or later");
    List<String> words = List.of("env", "--default-signal", "setsid", "sh", "-c", script);
    return new ChildProcess(Installation.command(variables, words).directory(directory.toFile()));
  }

  Run run(String script) throws IOException {
    try (ChildProcess process = start(script)) {
      return process.awaitExit();
    }
  }

  /** A negative id stands for a process group. */
  static void signal(String name, long id) throws IOException {
    Installation.shell("kill -s %s -- %s".formatted(name, id));
  }

  /** The current directory has these files, and nothing is left in the temporary one. */
  void assertLeftOnly(String... names) throws IOException {
    assertThat(namesIn(directory)).containsExactlyInAnyOrder(names);
    assertThat(namesIn(temporary)).allMatch(name -> name.startsWith("rankgrove.runs."));
  }

  List<String> files() throws IOException {
    return namesIn(directory);
  }

  /** What {@code show} says of a saved job or a spool. */
  JsonNode frame(String name) throws IOException {
    return new ObjectMapper()
        .readTree(
            Run.rankgrove("show", directory.resolve(name), "--format=json").succeeded().out());
  }

  /** The ranks that have a node of this name. */
  static List<Integer> ranksOf(String label, JsonNode frame) {
    List<Integer> ranks = new ArrayList<>();
    for (JsonNode row : frame.get("rows")) {
      if (row.get("path").valueStream().anyMatch(name -> name.asText().equals(label))) {
        ranks.add(row.get("rank").asInt());
      }
    }
    return ranks.stream().distinct().sorted().toList();
  }

  private static List<String> namesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  /** A program that needs no compiler. With an argument, it goes on until that file exists. */
  static final class Solver {
    private Solver() {}

    public static void main(String[] arguments) throws InterruptedException {
      try (var recorder = Recorder.builder().closeTimeout(Duration.ofMinutes(2)).start();
          var region = recorder.region("recorded")) {
        System.out.println("solving");
        while (arguments.length > 0 && !Files.exists(Path.of(arguments[0]))) {
          Thread.sleep(50);
        }
      }
    }
  }
}
