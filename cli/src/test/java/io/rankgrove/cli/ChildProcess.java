package io.rankgrove.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A command in a real process of its own, whose output is kept. Closing it kills it. */
public final class ChildProcess implements AutoCloseable {
  public static final Path HOME = Path.of(System.getProperty("rankgrove.home"));
  public static final Path JAR = HOME.resolve("cli/target/rankgrove.jar");

  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Process process;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final CompletableFuture<Void> drained;

  public ChildProcess(ProcessBuilder command) throws IOException {
    process = command.start();
    drained =
        CompletableFuture.allOf(
            drain(process.getInputStream(), out), drain(process.getErrorStream(), err));
  }

  /** Starts the packaged jar, so only integration tests can use it. */
  public static ChildProcess rankgrove(Object... arguments) throws IOException {
    return new ChildProcess(command(List.of(), arguments));
  }

  /** The command for a class of the tests, with the packaged libraries. */
  public static ProcessBuilder commandOfMain(Class<?> main, Object... arguments) {
    List<String> words = java();
    String classes = JAR + File.pathSeparator + HOME.resolve("cli/target/test-classes");
    words.addAll(List.of("-cp", classes, main.getName()));
    words.addAll(List.of(Run.texts(arguments)));
    return new ProcessBuilder(words);
  }

  public static ProcessBuilder command(List<String> javaOptions, Object... arguments) {
    List<String> words = java();
    words.addAll(javaOptions);
    words.addAll(List.of("-jar", JAR.toString()));
    words.addAll(List.of(Run.texts(arguments)));
    return new ProcessBuilder(words);
  }

  private static List<String> java() {
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(List.of("-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    if (Runtime.version().feature() >= 23) {
      words.add("--sun-misc-unsafe-memory-access=allow");
    }
    return words;
  }

  public long pid() {
    return process.pid();
  }

  /** Waits until the results so far contain a match of the pattern. */
  public MatchResult awaitOutput(String regex) {
    return awaitMatch(regex, out);
  }

  /** Waits until the messages so far contain a match of the pattern. */
  public MatchResult awaitMessage(String regex) {
    return awaitMatch(regex, err);
  }

  public Run awaitExit() {
    return awaitExit(PATIENCE);
  }

  public Run awaitExit(Duration patience) {
    drained.orTimeout(patience.toSeconds(), TimeUnit.SECONDS).join();
    return new Run(process.onExit().join().exitValue(), out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Sends SIGTERM and waits. */
  public Run terminate() {
    // Unlike the process's own method, the handle's leaves the streams open.
    process.toHandle().destroy();
    return awaitExit();
  }

  /** Sends SIGKILL and waits. */
  public void kill() {
    process.toHandle().destroyForcibly();
    process.onExit().join();
  }

  void pause() throws IOException {
    signal("STOP");
  }

  void resume() throws IOException {
    signal("CONT");
  }

  @Override
  public void close() {
    kill();
  }

  private void signal(String name) throws IOException {
    assertThat(process.isAlive()).as("alive after: %s", err).isTrue();
    new ChildProcess(new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid()))
        .awaitExit()
        .succeeded();
  }

  private MatchResult awaitMatch(String regex, ByteArrayOutputStream text) {
    Pattern pattern = Pattern.compile(regex);
    await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .untilAsserted(
            () ->
                assertThat(drained.isDone() || pattern.matcher(text.toString(UTF_8)).find())
                    .as("%s in: %s%s", regex, out, err)
                    .isTrue());
    Matcher match = pattern.matcher(text.toString(UTF_8));
    assertThat(match.find()).as("%s in: %s%s", regex, out, err).isTrue();
    return match;
  }

  private static CompletableFuture<Void> drain(InputStream from, OutputStream to) {
    return CompletableFuture.runAsync(
        () -> {
          try (from) {
            from.transferTo(to);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        task -> new Thread(task).start());
  }
}
