package io.rankgrove.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.Run;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassDataIT {
  private BareUser user;

  @BeforeEach
  void logIn() throws IOException {
    user = new BareUser(Installation.HOME);
  }

  @Test
  void aServerLeavesItEvenIfKilledButItsHelpDoesNot() throws IOException {
    Path cache = Installation.CACHE;
    assertThat(sourceOfMain(cache, "serve", "--help")).endsWith("rankgrove.jar");
    Installation.awaitClassData();
    assertThat(classDataIn(cache)).isEmpty();

    ProcessBuilder serve =
        user.command(
            Map.of("XDG_CACHE_HOME", cache.toString()), "serve", "--port=0", "--kafka-port=0");
    try (ChildProcess server = new ChildProcess(serve)) {
      server.awaitOutput("is ready");
    }
    Installation.awaitClassData();

    assertThat(sourceOfMain(cache, "serve", "--help")).startsWith("shared objects file");
  }

  @Test
  void shortCommandsUseItUnlessItIsDamaged(@TempDir Path cache) throws IOException {
    assertThat(sourceOfMain(cache, "--version")).startsWith("shared objects file");

    File classData = classDataIn(cache)[0];
    assertThat(classData.setWritable(true)).isTrue();
    try (RandomAccessFile damaged = new RandomAccessFile(classData, "rw")) {
      damaged.seek(damaged.length() / 2);
      damaged.write(new byte[1 << 16]);
    }

    assertThat(sourceOfMain(cache, "--version")).endsWith("rankgrove.jar");
  }

  @Test
  void aHomeThatCannotHoldItGoesUnmentioned() throws IOException {
    Run version = user.run(Map.of("HOME", "/dev/null"), "--version").succeeded();

    assertThat(version.out()).startsWith("rankgrove ");
    assertThat(version.err()).isEmpty();
  }

  private String sourceOfMain(Path cache, String... arguments) throws IOException {
    Map<String, String> variables =
        Map.of("XDG_CACHE_HOME", cache.toString(), "JAVA_OPTS", "-Xlog:class+load::none");
    String start = "io.rankgrove.cli.Main source: ";
    return user.run(variables, arguments)
        .succeeded()
        .out()
        .lines()
        .filter(line -> line.startsWith(start))
        .findFirst()
        .orElseThrow()
        .substring(start.length());
  }

  private static File[] classDataIn(Path cache) throws IOException {
    try (Stream<Path> files = Files.walk(cache)) {
      return files.filter(Files::isRegularFile).map(Path::toFile).toArray(File[]::new);
    }
  }
}
