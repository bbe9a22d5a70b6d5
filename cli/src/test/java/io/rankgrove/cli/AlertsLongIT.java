package io.rankgrove.cli;

import static io.rankgrove.cli.Cluster.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.rankgrove.client.Publisher;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.remote.AlertsClient;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.server.json.AlertList;
import io.rankgrove.testing.RankSecond;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Alerts while servers are killed and paused. One job stays healthy, and one deadlocks. */
class AlertsLongIT {

  private static final String SECRET = "the-hook's-secret";

  /** Longer than the thresholds and the two looks that raise an alert. */
  private static final Duration LONG_ENOUGH = Duration.ofSeconds(12);

  private final List<String> posted = new CopyOnWriteArrayList<>();
  private final AtomicInteger refusalsLeft = new AtomicInteger(2);
  private volatile boolean isDeadlocked = true;
  private volatile boolean isStopped;
  private HttpServer receiver;

  @TempDir Path directory;

  private interface Delivery {
    void send(Fragment... fragments) throws InterruptedException;
  }

  @BeforeEach
  void startReceiver() throws IOException {
    receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    receiver.createContext(
        "/" + SECRET,
        exchange -> {
          boolean refuses = refusalsLeft.getAndDecrement() > 0;
          if (!refuses) {
            posted.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          }
          exchange.sendResponseHeaders(refuses ? 503 : 204, -1);
          exchange.close();
        });
    receiver.start();
  }

  @AfterEach
  void stop() {
    isStopped = true;
    receiver.stop(0);
  }

  @Test
  void anEpisodeOutlastsACrashAndAPauseOfWhichNoRankIsBlamed() throws Exception {
    int port = Cluster.freePort();
    Object[] arguments =
        Stream.concat(
                Stream.of("serve", "--data", directory, "--port", port, "--kafka-port", 0),
                Stream.of(options()))
            .toArray();
    ApiClient api = new ApiClient("http://127.0.0.1:" + port);
    try (ServeProcess serve = ServeProcess.whenReady(ChildProcess.rankgrove(arguments));
        ChildProcess follower =
            ChildProcess.rankgrove(
                "alerts", "--server", serve.url(), "--job", "stuck", "--follow")) {
      startJobs(
          all -> new JobsClient(api).deliver(SharedService.encode(all), Duration.ofSeconds(5)));
      Run waited = serve.rankgrove("jobs", "wait", "stuck", "--fail-on-stall", "--timeout", "1m");
      assertThat(waited.exitCode()).isEqualTo(1);
      assertThat(waited.err()).contains("rankgrove: job 'stuck' is hung: ", "tag 7");
      assertThat(serve.rankgrove("tail", "--once", "--job", "well").out()).contains("running");
      await("the tree")
          .until(() -> serve.rankgrove("tail", "--once").out().contains("stuck: hung"));
      List<AlertList.Entry> raised = alerts(api);
      await("the webhook").until(() -> posted.size() == 1);

      serve.process().kill();
      Thread.sleep(LONG_ENOUGH.toMillis() / 2);
      try (ServeProcess again = ServeProcess.whenReady(ChildProcess.rankgrove(arguments))) {
        assertThat(alerts(api)).isEqualTo(raised);
        assertThat(again.rankgrove("jobs").out()).containsPattern("stuck +hung");
        Thread.sleep(LONG_ENOUGH.toMillis() / 2);
        again.process().pause();
        Thread.sleep(LONG_ENOUGH.toMillis());
        again.process().resume();
        Thread.sleep(LONG_ENOUGH.toMillis());
        assertThat(alerts(api))
            .isEqualTo(raised)
            .extracting(AlertList.Entry::kind)
            .containsExactly("hung");

        isDeadlocked = false;
        follower.awaitOutput("^job stuck: hung since .*\\njob stuck: hung is over after .*\\n$");
        assertThat(again.rankgrove("jobs").out()).containsPattern("stuck +running");
        await("the webhook").until(() -> posted.size() >= 2);
        assertThat(posted).containsExactly(json(raised.get(0)), json(alerts(api).get(0)));

        isStopped = true;
        await("silence").until(() -> new AlertsClient(null, true, 10).ask(api).size() == 2);
        assertThat(new AlertsClient("well", false, 10).ask(api))
            .singleElement()
            .returns("silent", AlertList.Entry::kind);
        assertThat(again.process().terminate().toString()).doesNotContain(SECRET);
      }
    }
    try (Stream<Path> logs = Files.list(directory.resolve("logs"))) {
      StringBuilder all = new StringBuilder();
      for (Path log : logs.toList()) {
        all.append(Files.readString(log));
      }
      assertThat(all)
          .contains("did not take alert")
          .doesNotContain(SECRET, "" + receiver.getAddress().getPort() + "/");
    }
  }

  @Test
  void twoInstancesRaiseAnEpisodeOnceAndABacklogRaisesNothing() throws Exception {
    try (Cluster cluster = new Cluster(directory)) {
      cluster.startBroker();
      for (Instance instance : cluster.instances()) {
        instance.start(0, options());
      }
      List<ServeProcess> servers = cluster.instances().stream().map(Instance::ready).toList();
      try (Publisher publisher = Publisher.connect(cluster.kafka)) {
        startJobs(all -> Stream.of(all).map(publisher::send).toList().forEach(sent -> sent.join()));
        awaitState(servers, "hung");

        Instance watching =
            servers.get(0).metric("rankgrove_watcher_jobs") > 0 ? cluster.first : cluster.second;
        ServeProcess other = cluster.otherThan(watching).ready();
        watching.process().pause();
        await("the other watches").until(() -> other.metric("rankgrove_watcher_jobs") == 2);
        other.process().pause();
        Thread.sleep(LONG_ENOUGH.toMillis());
        watching.process().resume();
        other.process().resume();
        awaitState(servers, "hung");
        Thread.sleep(LONG_ENOUGH.toMillis());
        isDeadlocked = false;
        awaitState(servers, "running");

        assertOneEpisode(cluster.kafka);
        isStopped = true;
      }
    }
  }

  private void assertOneEpisode(KafkaSettings kafka) {
    List<String> records = AlertTopic.of(kafka, "stuck");
    await("the webhook").until(() -> posted.contains(records.get(records.size() - 1)));
    // Compaction may have removed the start from the topic, but the webhook has had it. An instance
    // that is paused between a post and its commit leaves the other to post that record again.
    assertThat(records).doesNotHaveDuplicates();
    assertThat(posted.stream().distinct()).hasSize(2).containsAll(records);
    assertThat(
            posted.stream().map(it -> AlertList.Entry.decode(it.getBytes(UTF_8)).id()).distinct())
        .hasSize(1);
    assertThat(AlertTopic.of(kafka, "well")).isEmpty();
  }

  private static void awaitState(List<ServeProcess> servers, String state) {
    for (ServeProcess server : servers) {
      await(state)
          .until(() -> server.rankgrove("jobs").out().matches("(?s).*stuck +" + state + ".*"));
    }
  }

  private Object[] options() {
    String url = "http://127.0.0.1:" + receiver.getAddress().getPort() + "/" + SECRET;
    return new Object[] {"--hung-after", "4s", "--silent-after", "5s", "--webhook", url};
  }

  /** Like a recorder, it sends a flush again until it is taken. */
  private void startJobs(Delivery delivery) {
    Thread sender =
        new Thread(
            () -> {
              try {
                for (int sequence = 0; !isStopped; Thread.sleep(1_000)) {
                  try {
                    delivery.send(flush(sequence));
                    sequence++;
                  } catch (OperationFailedException away) {
                    // The next round tries again.
                  }
                }
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
              }
            });
    sender.setDaemon(true);
    sender.start();
  }

  private Fragment[] flush(int sequence) {
    List<Fragment> all = new ArrayList<>();
    long nowMs = System.currentTimeMillis();
    for (int rank = 0; rank < 2; rank++) {
      RankSecond healthy = RankSecond.working(0.8);
      all.add(healthy.delta("well", rank, 2, sequence, nowMs));
      all.add(
          (isDeadlocked ? RankSecond.receivingFrom(1 - rank) : healthy)
              .delta("stuck", rank, 2, sequence, nowMs));
    }
    return all.toArray(Fragment[]::new);
  }

  private static List<AlertList.Entry> alerts(ApiClient api) throws InterruptedException {
    return new AlertsClient(null, false, 10).ask(api);
  }

  private static String json(AlertList.Entry alert) {
    return new String(alert.encode(), UTF_8);
  }
}
