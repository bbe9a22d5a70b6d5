package io.rankgrove.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.rankgrove.intake.Intake;
import io.rankgrove.intake.IntakeBusyException;
import io.rankgrove.intake.PatientIntake;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands that send, behind a relay to the shared service that refuses when told to. */
class BusyServerIT {
  private final String job = SharedService.newJob("busy");
  private final HttpClient client = HttpClient.newHttpClient();
  private final AtomicInteger refusalsLeft = new AtomicInteger();
  private HttpServer relay;

  @TempDir Path directory;

  @BeforeEach
  void start() throws IOException {
    Files.writeString(directory.resolve("run.folded"), "main;solve 3\n");
    SharedService.get();
    relay = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    relay.createContext("/", this::pass);
    relay.start();
  }

  @AfterEach
  void stop() {
    relay.stop(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ingest", "watch --once"})
  void aCommandWaitsAndGoesOn(String command) {
    refusalsLeft.set(2);
    String server = "http://127.0.0.1:" + relay.getAddress().getPort();

    Run run =
        Run.rankgrove(
            Stream.concat(
                    Stream.of(command.split(" ", -1)),
                    Stream.of("--job", job, "--server", server, directory))
                .toArray());

    assertThat(run.succeeded().err()).doesNotContain("too fast");
    assertThat(refusalsLeft.get()).isNegative();
    assertThat(SharedService.rankgrove("show", "job:" + job).succeeded().out()).contains("solve");
  }

  @Test
  void aLongPauseIsExplainedAndEndsOnlyIfTheCommandIsToStop() {
    Intake full =
        (records, patience) -> {
          throw new IntakeBusyException("the disk is full", Duration.ofHours(1));
        };
    List<String> warnings = new ArrayList<>();
    Consumer<String> warnAndInterrupt =
        warning -> {
          warnings.add(warning);
          Thread.currentThread().interrupt();
        };
    CompletableFuture<Boolean> stop = new CompletableFuture<>();
    Intake patient = new PatientIntake(full, warnAndInterrupt, stop);

    assertThatThrownBy(() -> patient.deliver(new byte[0], Duration.ZERO))
        .isInstanceOf(InterruptedException.class);
    assertThat(warnings).singleElement().asString().endsWith("the disk is full");
    stop.complete(true);
    assertThatThrownBy(() -> patient.deliver(new byte[0], Duration.ZERO))
        .hasMessage("the disk is full");
  }

  private void pass(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readAllBytes();
    int status = 429;
    byte[] reply = "{\"detail\": \"too fast\"}".getBytes(UTF_8);
    if (body.length == 0 || refusalsLeft.getAndDecrement() <= 0) {
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(SharedService.get().url() + exchange.getRequestURI()))
              .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body))
              .build();
      HttpResponse<byte[]> answer =
          client.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray()).join();
      status = answer.statusCode();
      reply = answer.body();
    }
    exchange.getResponseHeaders().set("Content-Type", "application/problem+json");
    exchange.getResponseHeaders().set("Retry-After", "1");
    exchange.sendResponseHeaders(status, reply.length);
    exchange.getResponseBody().write(reply);
    exchange.close();
  }
}
