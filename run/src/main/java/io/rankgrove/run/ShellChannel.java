package io.rankgrove.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * The private temporary directory through which the supervisor and run.sh talk.
 *
 * <pre>
 * spool          from here   the spool's path
 * environment    from here   shell commands that set the command's variables; it may now start
 * pid            from run.sh the command's process
 * ended          from run.sh the command has ended, or will not be started
 * done           from here   run.sh may kill this process and remove the directory
 * </pre>
 */
final class ShellChannel {
  private static final Duration POLL = Duration.ofMillis(50);

  private final Path directory;
  private final Optional<ProcessHandle> shell;

  /** NAME=VALUE as the shell got them, with a character for each byte. */
  private final List<String> inherited;

  private ShellChannel(Path directory, long shellPid) {
    this.directory = directory;
    shell = ProcessHandle.of(shellPid);
    inherited = environmentOf(shellPid);
  }

  static ShellChannel open() {
    String directory = System.getenv("RANKGROVE_RUN_DIRECTORY");
    if (directory == null) {
      throw new BadInputException(
          "run needs the launcher; start it as 'rankgrove run', not with java");
    }
    return new ShellChannel(
        Path.of(directory).toAbsolutePath(), Long.parseLong(System.getenv("RANKGROVE_RUN_SHELL")));
  }

  Path directory() {
    return directory;
  }

  Path serverData() {
    return directory.resolve("server");
  }

  /** The user's variables, before the launcher changed any for this JVM. */
  Map<String, String> userEnvironment() {
    Map<String, String> variables = new HashMap<>(inherited.isEmpty() ? System.getenv() : Map.of());
    for (String entry : inherited) {
      String[] nameAndValue = new String(entry.getBytes(ISO_8859_1), UTF_8).split("=", 2);
      variables.put(nameAndValue[0], nameAndValue[1]);
    }
    return variables;
  }

  void startCommand(JobEnvironment environment, Path spool) throws IOException {
    StringBuilder script =
        new StringBuilder(new String(environment.script().getBytes(UTF_8), ISO_8859_1));
    // dash drops what it cannot name, such as bash's function "module". These words go to env.
    for (String entry : inherited) {
      String name = entry.substring(0, entry.indexOf('='));
      if (!name.matches("[A-Za-z_]\\w*") && System.getenv(name) == null) {
        script.append("set -- ").append(JobEnvironment.quote(entry)).append(" \"$@\"\n");
      }
    }
    Files.writeString(directory.resolve("spool"), spool.toString());
    Files.move(
        Files.writeString(directory.resolve("environment.part"), script, ISO_8859_1),
        directory.resolve("environment"));
  }

  /** If the shell was killed, the command may still be running. */
  boolean hasEnded() {
    return Files.exists(directory.resolve("ended")) || !(isShellAlive() || isCommandAlive());
  }

  void awaitEnd() throws InterruptedException {
    while (!hasEnded()) {
      Thread.sleep(POLL.toMillis());
    }
  }

  /** Returns only if the shell is gone and so cannot kill this process. */
  void finish() throws IOException, InterruptedException {
    Files.writeString(directory.resolve("done"), "");
    while (isShellAlive()) {
      Thread.sleep(POLL.toMillis());
    }
    FileUtils.deleteQuietly(directory.toFile());
  }

  /** It may linger as a zombie, but then it is no ancestor any more. */
  private boolean isShellAlive() {
    return Stream.iterate(
            ProcessHandle.current().parent(),
            Optional::isPresent,
            one -> one.flatMap(ProcessHandle::parent))
        .anyMatch(shell::equals);
  }

  private boolean isCommandAlive() {
    try {
      String pid = Files.readString(directory.resolve("pid")).strip();
      return Files.readString(Path.of("/proc", pid, "stat"), ISO_8859_1)
          .matches("(?s).*\\) [^Z] [^)]*");
    } catch (IOException notStartedOrGone) {
      return false;
    }
  }

  private static List<String> environmentOf(long pid) {
    try {
      String all = Files.readString(Path.of("/proc", Long.toString(pid), "environ"), ISO_8859_1);
      return Arrays.stream(all.split("\0", -1)).filter(entry -> entry.indexOf('=') > 0).toList();
    } catch (IOException notLinux) {
      return List.of();
    }
  }
}
