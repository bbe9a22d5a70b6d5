package io.rankgrove.server.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.rankgrove.model.BadInputException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WebhookTest {

  private static final int HANG_UP = 0;

  private final List<String> received = new CopyOnWriteArrayList<>();
  private final SimpleMeterRegistry registry = new SimpleMeterRegistry();
  private volatile int status;
  private HttpServer receiver;
  private Webhook webhook;

  @BeforeEach
  void startReceiver() throws IOException {
    receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    receiver.createContext(
        "/",
        exchange -> {
          received.add(
              String.join(
                  " ",
                  exchange.getRequestURI().toString(),
                  exchange.getRequestHeaders().getFirst("Authorization"),
                  exchange.getRequestHeaders().getFirst("Content-Type"),
                  new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
          if (status != HANG_UP) {
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            exchange.sendResponseHeaders(status, -1);
          }
          exchange.close();
        });
    receiver.start();
    String url = "http://me:p%40ss@127.0.0.1:" + receiver.getAddress().getPort() + "/hook?key=1\n";
    webhook = new Webhook(WebhookAddress.of(url), registry);
  }

  @AfterEach
  void stopReceiver() {
    receiver.stop(0);
  }

  @Test
  void postsTheAlertWithTheLoginOfItsUrl() throws InterruptedException {
    status = 204;

    assertThat(tryOnce(Duration.ZERO)).isTrue();

    assertThat(received).containsExactly("/hook?key=1 Basic bWU6cEBzcw== application/json {}");
    assertThat(posts("delivered")).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"500, 5", "404, 1", "302, 1"})
  void anAlertThatIsRefusedDoesNotHoldUpTheRest(int answer, int tries) throws InterruptedException {
    status = answer;

    for (int made = 1; made <= tries; made++) {
      assertThat(tryOnce(Duration.ZERO)).isEqualTo(made == tries);
    }

    assertThat(received).hasSize(tries);
    assertThat(posts("dropped")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {HANG_UP, 429, 503})
  void aReceiverThatIsAwayIsTriedUntilTheAlertIsAnHourOld(int answer) throws InterruptedException {
    status = answer;

    for (int minutes = 0; minutes < 60; minutes += 9) {
      assertThat(tryOnce(Duration.ofMinutes(minutes))).isFalse();
    }

    assertThat(tryOnce(Duration.ofMinutes(61))).isTrue();
    assertThat(List.of(posts("retried"), posts("dropped"))).containsExactly(7.0, 1.0);
  }

  @Test
  void oldAlertsAreNoNews() throws InterruptedException {
    assertThat(tryOnce(Duration.ofDays(1))).isTrue();

    assertThat(received).isEmpty();
    assertThat(posts("dropped")).isEqualTo(1);
  }

  @Test
  void triesWhileTheReceiverWasAwayAreNotCountedAsItsFaults() throws InterruptedException {
    for (int answer : new int[] {503, 503, 503, 503, 503, 500}) {
      status = answer;
      assertThat(tryOnce(Duration.ZERO)).isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"secret", "ftp://a/secret", "http://a/se cret", "http://a:99999/secret"})
  void aWrongUrlIsRefusedWithoutBeingRepeated(String url) {
    assertThatThrownBy(() -> WebhookAddress.of(url))
        .isInstanceOf(BadInputException.class)
        .hasMessageNotContaining("cret")
        .hasNoCause();
  }

  private boolean tryOnce(Duration age) throws InterruptedException {
    return webhook.isDoneWith("id", "{}".getBytes(UTF_8), age);
  }

  private double posts(String outcome) {
    return registry.counter("rankgrove.webhook.posts", "outcome", outcome).count();
  }
}
