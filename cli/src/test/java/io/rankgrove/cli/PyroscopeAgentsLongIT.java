package io.rankgrove.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.client.ServerTarget;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pyroscope's own agents, which are given an address and a token, and no label to tell them by. */
class PyroscopeAgentsLongIT {
  private static final Path AGENTS = ChildProcess.HOME.resolve("cli/target/pyroscope");
  private static final String TOKEN = "the-agents-token";
  private static final List<String> FUNCTIONS = List.of("firstTwin", "secondTwin");
  private static final String NODE_PROGRAM =
      """
      const agent = require('@pyroscope/nodejs');
      agent.init({appName: 'web', serverAddress: '%s', authToken: '%s', flushIntervalMs: 10000});
      agent.start();
      setInterval(function %s() { for (const end = Date.now() + 20; Date.now() < end; ); }, 500);
      """;

  private final List<ChildProcess> programs = new ArrayList<>();

  @TempDir Path directory;

  @AfterEach
  void stopPrograms() {
    programs.forEach(ChildProcess::close);
  }

  @Test
  void agentsKeepTheirRanksAcrossARestartAndOnlyTheSlowOneIsAlerted() throws Exception {
    new ChildProcess(
            new ProcessBuilder(
                "npm", "install", "--prefix", "" + AGENTS, "@pyroscope/nodejs@0.6.4"))
        .awaitExit()
        .succeeded();
    Object[] options = {
      "serve",
      "--data",
      directory.resolve("data"),
      "--token",
      TOKEN,
      "--port",
      Cluster.freePort(),
      "--kafka-port",
      Cluster.freePort()
    };
    try (ServeProcess server = ServeProcess.whenReady(ChildProcess.rankgrove(options))) {
      for (int percent : List.of(10, 10, 30)) {
        startJava(server, percent);
      }
      for (String function : FUNCTIONS) {
        startNode(server, function);
        Thread.sleep(4_000);
      }
      Cluster.await("both twins have pushed")
          .untilAsserted(() -> assertThat(byRank(server, "web", "wall", "Twin")).hasSize(2));
    }
    // Node's agent loses these pushes, and Java's sends them again.
    Thread.sleep(10_000);
    try (ServeProcess server = ServeProcess.whenReady(ChildProcess.rankgrove(options))) {
      Cluster.await("the slow rank is alerted").until(() -> !alerts(server).isEmpty());
      Thread.sleep(25_000);
      JsonNode recent = ask(server, "ranks", "job:solver", "--last", "30s");
      stopPrograms();
      for (String job : List.of("solver", "web")) {
        Cluster.await(job + " has ended")
            .until(() -> run(server, "jobs").out().matches("(?s).*" + job + " +complete.*"));
      }
      System.out.println(run(server, "jobs").out() + run(server, "alerts").out());
      checkJava(
          server,
          recent,
          Long.parseLong(programs.get(2).awaitOutput("started (\\d+)\\.").group(1)));
      checkNode(server);
    }
  }

  @Test
  void twoInstancesAgreeOnRanksAndRetries() throws Exception {
    try (Cluster cluster = new Cluster(directory)) {
      cluster.startBroker();
      cluster.first.start(0);
      cluster.second.start(0);
      cluster.first.ready();
      ServeProcess survivor = cluster.second.ready();
      long start = Instant.now().getEpochSecond() - 100;
      for (int round = 0; round < 6; round++) {
        if (round == 3) {
          cluster.first.process().kill();
        }
        for (Instance instance : round < 3 ? cluster.instances() : List.of(cluster.second)) {
          for (int twin = 0; twin < 2; twin++) {
            String target = PyroscopeIT.target("twins", start + 10L * round + 4L * twin);
            byte[] stacks = ("work " + (twin + 1)).getBytes(UTF_8);
            Cluster.await("it is taken")
                .until(() -> instance.post(target, stacks).statusCode() == 200);
          }
        }
      }

      Cluster.await("all is merged")
          .untilAsserted(
              () ->
                  assertThat(byRank(survivor, "twins", "samples", "work"))
                      .isEqualTo(Map.of(0, 6.0, 1, 12.0)));
    }
  }

  private static void checkJava(ServeProcess server, JsonNode recent, long slowSinceMs)
      throws Exception {
    Map<Integer, Double> seconds = byRank(server, "solver", "cpu", "computeUntil");
    assertThat(seconds).containsOnlyKeys(0, 1, 2);
    int slow = seconds.entrySet().stream().max(Map.Entry.comparingByValue()).orElseThrow().getKey();
    assertThat(alerts(server)).hasSize(1);
    JsonNode alert = alerts(server).get(0);
    assertThat(alert.get("kind").asText()).isEqualTo("straggler");
    assertThat(alert.get("ranks").toString()).isEqualTo("[" + slow + "]");
    assertThat(alert.get("path").toString()).contains("computeUntil");
    assertThat(recent.at("/slowRank/rank").asInt(-1)).isEqualTo(slow);
    assertThat(recent.get("verdict").asText()).isEqualTo("slow");

    try (Reply loads =
        new ApiClient(ServerTarget.of(server.url()), TOKEN, null)
            .get("/api/v1/jobs/solver/loads")) {
      long untilMs =
          new ObjectMapper()
              .readTree(loads.body())
              .at("/ranks/" + slow + "/mergedUntilMs")
              .asLong();
      double used = 0.3 * (double) (untilMs - slowSinceMs) / 1e3;
      double sampled = seconds.getOrDefault(slow, 0.0);
      System.out.printf("%.2f s of CPU time were sampled as %.2f s%n", used, sampled);
      assertThat(sampled).isCloseTo(used, withinPercentage(8));
    }
  }

  private static void checkNode(ServeProcess server) throws IOException {
    for (int twin = 0; twin < 2; twin++) {
      assertThat(byRank(server, "web", "wall", FUNCTIONS.get(twin))).containsOnlyKeys(twin);
    }
    assertThat(byRank(server, "web", "inuse_space", "")).containsOnlyKeys(0, 1);
  }

  private void startJava(ServeProcess server, int percent) throws IOException {
    ProcessBuilder java = ChildProcess.commandOfMain(BusyMain.class, percent);
    java.command().add(1, "-javaagent:" + AGENTS.resolve("agent.jar"));
    java.environment()
        .putAll(
            Map.of(
                "PYROSCOPE_SERVER_ADDRESS",
                server.url(),
                "PYROSCOPE_APPLICATION_NAME",
                "solver",
                "PYROSCOPE_BASIC_AUTH_USER",
                "anybody",
                "PYROSCOPE_BASIC_AUTH_PASSWORD",
                TOKEN));
    programs.add(new ChildProcess(java));
  }

  private void startNode(ServeProcess server, String function) throws IOException {
    Path program = directory.resolve(function.charAt(0) + ".js");
    Files.writeString(program, NODE_PROGRAM.formatted(server.url(), TOKEN, function));
    ProcessBuilder node = new ProcessBuilder("node", program.toString());
    node.environment().put("NODE_PATH", AGENTS.resolve("node_modules").toString());
    programs.add(new ChildProcess(node));
  }

  private static Map<Integer, Double> byRank(
      ServeProcess server, String job, String metric, String caller) throws IOException {
    return sumByRank(ask(server, "show", "job:" + job), metric, caller);
  }

  /** Of the paths that have this text. */
  private static Map<Integer, Double> sumByRank(JsonNode frame, String metric, String caller) {
    Map<Integer, Double> sums = new TreeMap<>();
    for (JsonNode row : frame.get("rows")) {
      double value = row.get("values").path(metric).asDouble();
      if (value > 0 && row.get("path").toString().contains(caller)) {
        sums.merge(row.get("rank").asInt(), value, Double::sum);
      }
    }
    return sums;
  }

  private static JsonNode alerts(ServeProcess server) throws IOException {
    return ask(server, "alerts").get("alerts");
  }

  private static JsonNode ask(ServeProcess server, Object... arguments) throws IOException {
    List<Object> all = new ArrayList<>(List.of(arguments));
    all.addAll(List.of("--format", "json"));
    return new ObjectMapper().readTree(run(server, all.toArray()).succeeded().out());
  }

  private static Run run(ServeProcess server, Object... arguments) {
    return Run.rankgrove(
        Map.of("RANKGROVE_SERVER", server.url(), "RANKGROVE_TOKEN", TOKEN), new byte[0], arguments);
  }
}
