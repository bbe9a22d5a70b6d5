package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.client.internal.local.LocalMachine;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real Unix users at a server without a full token. The tests themselves are root, not its owner.
 */
class StrangersIT {
  private static final int OWNER = 65_534;
  private static final int STRANGER = 65_533;

  @TempDir static Path directory;
  private static OtherUsers users;
  private static ServeProcess server;
  private static int httpPort;

  @BeforeAll
  static void start() throws IOException {
    users = OtherUsers.in(directory);
    users
        .command(OWNER, "sh", "-c", "umask 022 && mkdir data && echo 'main 7' >own.folded")
        .awaitExit()
        .succeeded();
    // Under another name, the broker opens a further listener for the merger.
    server =
        ServeProcess.whenReady(
            users.start(
                OWNER,
                Main.class,
                "serve",
                "--data=data",
                "--port=0",
                "--kafka-port=0",
                "--kafka-advertise=localhost",
                "--send-token=sender",
                "--read-token=reader"));
    httpPort = URI.create(server.url()).getPort();
  }

  @AfterAll
  static void stop() {
    if (server != null) {
      server.close();
    }
  }

  @Test
  void theOwnerNeedsNothingOnEitherPortAndADeletionIsLoggedWithTheirName() throws IOException {
    as(OWNER, "ingest", "--bootstrap", server.bootstrap(), "--job", "own", "own.folded")
        .succeeded();

    assertThat(as(STRANGER, "jobs", "delete", "own", "--server", server.url()).failedWith(2))
        .contains("admits only the user who started it");
    as(OWNER, "jobs", "delete", "own", "--server", server.url()).succeeded();

    assertThat(directory.resolve("data/logs/serve.0.log"))
        .content()
        .containsOnlyOnce("Deleting job 'own'")
        .containsPattern("for the user \\S+ from 127.0.0.1, by DELETE")
        .contains("Refused another user (uid " + STRANGER + ") on port " + httpPort);
  }

  @Test
  void everyPortOfTheBrokerIsClosedToOthersAndToRoot() throws IOException {
    List<Integer> ports = listeningPorts();
    ports.remove(Integer.valueOf(httpPort));

    assertThat(ports).hasSize(3);
    assertThat(users.start(OWNER, KafkaProbeMain.class, ports.toArray()).awaitExit().out())
        .isEqualTo("answered\n".repeat(3));
    assertThat(users.start(STRANGER, KafkaProbeMain.class, ports.toArray()).awaitExit().out())
        .isEqualTo("closed\n".repeat(3));
    for (int port : ports) {
      assertThat(KafkaProbeMain.answers(port)).isFalse();
    }
    assertThat(Files.readAllLines(directory.resolve("data/logs/serve.0.log")))
        .noneMatch(line -> line.contains("INFO io.rankgrove.broker"))
        .filteredOn(line -> line.contains("uid " + STRANGER) && !line.contains("port " + httpPort))
        .hasSize(1);
  }

  @Test
  void othersGetOnlyTheProbesAndThePageUnlessTheyHaveAToken() throws IOException {
    assertThat(Stream.of("/health/live", "/health/ready", "/", "/web/core/api.js"))
        .allMatch(path -> status(path, "") == 200);
    assertThat(Stream.of("/api/v1/jobs", "/metrics"))
        .allMatch(path -> status(path, "") == 401)
        .allMatch(path -> status(path, "guess") == 401)
        .allMatch(path -> status(path, "reader") == 200);
    assertThat(users.command(STRANGER, "ls", "data").awaitExit().exitCode()).isNotZero();
  }

  @Test
  void aServerWithNoOptionsRefusesAnotherUserAndSaysWhatToDo() throws IOException {
    String job = SharedService.newJob("strange");
    String url = SharedService.get().url();
    String brokerPort = SharedService.get().bootstrap().replaceFirst(".*:", "");

    assertThat(as(STRANGER, "ingest", "--server", url, "--job", job, "own.folded").failedWith(2))
        .contains("only the user who started it, root", "rankgrove serve --port 0");
    assertThat(users.start(STRANGER, KafkaProbeMain.class, brokerPort).awaitExit().out())
        .isEqualTo("closed\n");
    assertThat(SharedService.rankgrove("jobs").succeeded().out()).doesNotContain(job);
  }

  @Test
  void nothingGoesToAStrangerOnTheDefaultPortUntilItIsNamed(@TempDir Path spool)
      throws IOException {
    SpoolFile segment = SpoolFile.create(spool, "mine", 0, 0).add(0).end();
    Map<String, String> token = Map.of("RANKGROVE_TOKEN", "sender");
    LocalMachine real = LocalMachine.current();
    LocalMachine.replaceWith(new LocalMachine(real.sockets(), real.generatedToken(), httpPort));
    try {
      for (Object[] command :
          new Object[][] {
            {"watch", "--once", spool},
            {"ingest", "--job", "mine", directory.resolve("own.folded")},
            {"jobs"},
            {"show", "job:mine"},
            {"tail", "--once"}
          }) {
        Run refused = Run.rankgrove(token, new byte[0], command);
        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(refused.err())
            .contains("another user (uid " + OWNER + ")", "RANKGROVE_SERVER=" + server.url());
      }
    } finally {
      LocalMachine.replaceWith(real);
    }
    assertThat(segment.path()).exists();
    assertThat(server.rankgrove("jobs", "--token", "reader").succeeded().out())
        .doesNotContain("mine");

    server.rankgrove("watch", "--once", spool, "--token", "sender").succeeded();
    assertThat(server.rankgrove("jobs", "--token", "reader").succeeded().out()).contains("mine");
  }

  @Test
  void serveSaysThatAnotherUserHoldsItsPort(@TempDir Path data) {
    assertThat(
            Run.rankgrove(
                    "serve",
                    "--data",
                    data,
                    "--port",
                    httpPort,
                    "--bootstrap",
                    "127.0.0.1:" + httpPort)
                .failedWith(1))
        .contains("another user holds (uid " + OWNER + ")", "--port 0 --kafka-port 0");
  }

  private static Run as(int uid, Object... arguments) throws IOException {
    return users.start(uid, Main.class, arguments).awaitExit();
  }

  private static int status(String path, String token) {
    try {
      HttpURLConnection request =
          (HttpURLConnection) URI.create(server.url() + path).toURL().openConnection();
      if (!token.isEmpty()) {
        request.setRequestProperty("Authorization", "Bearer " + token);
      }
      return request.getResponseCode();
    } catch (IOException e) {
      throw new AssertionError(path, e);
    }
  }

  /** All that the server's process listens on, whether it prints them or not. */
  private static List<Integer> listeningPorts() throws IOException {
    Path process = Path.of("/proc", String.valueOf(server.process().pid()));
    // Root in a container may not look at another user's descriptors.
    Set<String> open =
        Set.copyOf(
            users
                .command(OWNER, "sh", "-c", "readlink \"$0\"/fd/*", process)
                .awaitExit()
                .out()
                .lines()
                .toList());
    List<Integer> ports = new ArrayList<>();
    for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
      for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
        String[] fields = line.strip().split("\\s+", -1);
        if (fields[3].equals("0A") && open.contains("socket:[" + fields[9] + "]")) {
          ports.add(Integer.parseInt(fields[1].replaceFirst(".*:", ""), 16));
        }
      }
    }
    return ports;
  }
}
