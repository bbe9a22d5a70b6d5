package io.rankgrove.cli;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs the packaged jar as other Unix users, from a copy that they can read. */
record OtherUsers(Path directory) {
  /** Skips the tests unless they can change their user. All may write to the directory. */
  static OtherUsers in(Path directory) throws IOException {
    assumeTrue(
        shell(
                    "[ $(id -u) = 0 ] && setpriv --reuid=65534 --regid=65534 --clear-groups \"$1\" -version",
                    java())
                .exitCode()
            == 0,
        "a second user needs root, setpriv and a Java that all can run");
    shell(
            "cd \"$1\" && cp -RL rankgrove.jar lib test-classes \"$2\" && chmod -R a+rX \"$2\" && chmod 1777 \"$2\"",
            ChildProcess.JAR.getParent(),
            directory)
        .succeeded();
    return new OtherUsers(directory);
  }

  /** Starts a main class with an empty environment. */
  ChildProcess start(int uid, Class<?> main, Object... arguments) throws IOException {
    List<Object> words =
        new ArrayList<>(
            List.of(
                java(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + directory,
                "-cp",
                "rankgrove.jar" + File.pathSeparator + "test-classes",
                main.getName()));
    words.addAll(List.of(arguments));
    return command(uid, words.toArray());
  }

  ChildProcess command(int uid, Object... words) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder("setpriv", "--reuid=" + uid, "--regid=" + uid, "--clear-groups")
            .directory(directory.toFile());
    command.command().addAll(List.of(Run.texts(words)));
    command.environment().keySet().retainAll(List.of("PATH"));
    return new ChildProcess(command);
  }

  private static Path java() {
    return Path.of(System.getProperty("java.home"), "bin", "java");
  }

  private static Run shell(String script, Object... arguments) throws IOException {
    ProcessBuilder command = new ProcessBuilder("sh", "-c", script, "sh");
    command.command().addAll(List.of(Run.texts(arguments)));
    return new ChildProcess(command).awaitExit();
  }
}
