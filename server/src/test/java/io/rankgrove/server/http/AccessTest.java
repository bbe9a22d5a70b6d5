package io.rankgrove.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Limits;
import io.rankgrove.model.internal.catalog.JobEdits;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.JobEditCodec;
import io.rankgrove.server.access.Tokens;
import io.rankgrove.testing.Fragments;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccessTest {
  private static final String TOKEN = "Authorization: Bearer s3cret";
  private static TestApi api;

  @BeforeAll
  static void start() throws IOException {
    api =
        new TestApi(
            new HttpSettings(
                HttpSettings.loopback(0).address(),
                new Tokens("s3cret", "reader", "sender", null),
                null,
                Set.of("Login1.example"),
                1,
                Duration.ofMinutes(1)),
            Limits.DEFAULT,
            List.of());
  }

  @AfterAll
  static void stop() {
    api.close();
  }

  @ParameterizedTest
  @CsvSource({"any:sender, 400, 415", "any:reader, 403, 403", "sender:wrong, 401, 401"})
  void takesATokenAsThePasswordOfBasicAuthentication(String login, String ingest, String push)
      throws IOException {
    String header =
        "Authorization: Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));

    assertThat(ask("POST /ingest", "localhost", header)).startsWith(ingest);
    assertThat(ask("POST " + PushedJobs.PUSH, "localhost", header))
        .startsWith(push)
        .contains("{\"code\":");
  }

  /** By a plain socket, since Java's clients do not let a caller set Host or Origin. */
  private static String ask(String request, String host, String... headers) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), api.port())) {
      String head =
          Stream.concat(
                  Stream.of(request + " HTTP/1.1", "Host: " + host, "Connection: close"),
                  Stream.of(headers))
              .collect(Collectors.joining("\r\n", "", "\r\n\r\n"));
      socket.getOutputStream().write(head.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8)
          .substring("HTTP/1.1 ".length());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GET /api/v1/jobs",
        "DELETE /api/v1/jobs/a",
        "POST /api/v1/fragments",
        "GET /metrics",
        "POST /internal/partition",
        "GET /nowhere",
        "GET /health/live/../../api/v1/jobs"
      })
  void everythingButTheProbesNeedsTheToken(String request) throws IOException {
    assertThat(ask(request, "localhost"))
        .startsWith("401")
        .contains("WWW-Authenticate: Bearer", "RANKGROVE_TOKEN");
    assertThat(ask(request, "localhost", "Authorization: Bearer s3cre"))
        .startsWith("401")
        .contains("wrong");
    assertThat(ask(request, "localhost", "Authorization: bearer s3cret")).doesNotStartWith("401");
  }

  @ParameterizedTest
  @CsvSource({
    "GET /api/v1/jobs,reader",
    "GET /api/v1/jobs/a,reader",
    "GET /api/v1/jobs/a/frame,reader",
    "POST /api/v1/diff,reader",
    "GET /api/v1/alerts,reader",
    "GET /api/v1/rejections,reader",
    "GET /api/v1/openapi.json,reader",
    "GET /metrics,reader",
    "GET /api/v1/kafka,reader sender",
    "GET /api/v1/caller,reader sender",
    "POST /api/v1/fragments,sender",
    "POST /api/v1/fragments/,sender",
    "POST /api/v1/jobs/a/profiles,sender",
    "DELETE /api/v1/jobs/a,nobody",
    "DELETE /api/v1/jobs/a/,nobody",
    "POST /api/v1/jobs/a/pin,nobody",
    "DELETE /api/v1/jobs/a/pin,nobody",
    "POST /api/v1/jobs/a/rename,nobody",
    "POST /api/v1/jobs/a/parameters,nobody",
    "POST /internal/partition,nobody"
  })
  void aLimitedTokenOpensOnlyItsOwnRoutes(String request, String allowed) throws IOException {
    for (String token : List.of("reader", "sender")) {
      String reply = ask(request, "localhost", "Authorization: Bearer " + token);
      if (allowed.contains(token)) {
        assertThat(reply).matches("(?s)(200|400|404) .*").doesNotContain("Endpoint");
      } else {
        assertThat(reply).startsWith("403").contains("this token can only");
      }
    }
  }

  @Test
  void anEditIsNotTakenInAsData() throws Exception {
    assertThat(post(JobEditCodec.encode("a", JobEdits.ofPin(false)), "sender")).isEqualTo(400);
  }

  @Test
  void aSendOnlyTokenCannotPostADeletionInAnyForm() throws Exception {
    byte[] fragment = InputRecords.of(Fragments.of(Fragments.TIME, "main=1").build()).get(0);
    ByteArrayOutputStream records = new ByteArrayOutputStream();
    records.writeBytes(fragment);
    records.writeBytes(InputRecords.deletion("a"));
    ByteArrayOutputStream gzipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(gzipped)) {
      records.writeTo(out);
    }

    assertThat(post(fragment, "sender")).isEqualTo(202);
    for (ByteArrayOutputStream body : List.of(records, gzipped)) {
      assertThat(post(body.toByteArray(), "sender")).isEqualTo(403);
      assertThat(post(body.toByteArray(), "s3cret")).isEqualTo(202);
    }
  }

  private static int post(byte[] body, String token) throws IOException, InterruptedException {
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(
                    URI.create("http://127.0.0.1:" + api.port() + "/api/v1/fragments"))
                .version(HttpClient.Version.HTTP_1_1)
                .header("Authorization", "Bearer " + token)
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build(),
            HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }

  @Test
  void headIsAdmittedAsGetIs() throws IOException {
    String sender = "Authorization: Bearer sender";
    assertThat(ask("HEAD /health/ready", "localhost")).startsWith("200");
    assertThat(ask("HEAD /api/v1/jobs", "localhost")).startsWith("401");
    assertThat(ask("HEAD /api/v1/jobs", "localhost", sender)).startsWith("403");
    assertThat(ask("HEAD /api/v1/kafka", "localhost", sender)).startsWith("200");
    assertThat(ask("HEAD /api/v1/jobs", "localhost", "Authorization: Bearer reader"))
        .startsWith("200");
    assertThat(ask("POST /health/ready", "localhost"))
        .startsWith("405")
        .contains("Allow: GET, HEAD");
  }

  @Test
  void probesNeedNeitherTheTokenNorAKnownName() throws IOException {
    assertThat(ask("GET /health/live", "balancer.example")).startsWith("200");
    assertThat(ask("GET /health/ready", "balancer.example")).startsWith("200");
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:8000,200",
    "127.0.0.1,200",
    "[::1]:7480,200",
    "login1.EXAMPLE,200",
    "other.example,403",
    "127.0.0.1.other.example,403",
    "192.0.2.1,403"
  })
  void onlyTheServersOwnNamesAreAnswered(String host, String status) throws IOException {
    assertThat(ask("GET /api/v1/jobs", host, TOKEN)).startsWith(status);
  }

  @ParameterizedTest
  @CsvSource({
    "Origin: http://localhost:8000,200",
    "Origin: http://localhost:8001,403",
    "Origin: https://other.example,403",
    "Origin: null,403",
    "Sec-Fetch-Site: same-origin,200",
    "Sec-Fetch-Site: same-site,403",
    "Sec-Fetch-Site: cross-site,403"
  })
  void pagesOfOtherOriginsAreRefused(String header, String status) throws IOException {
    assertThat(ask("GET /api/v1/jobs", "localhost:8000", TOKEN, header)).startsWith(status);
  }

  @Test
  void aLinkOnAnotherSiteMayBeFollowed() throws IOException {
    assertThat(
            ask(
                "GET /api/v1/jobs",
                "localhost",
                TOKEN,
                "Sec-Fetch-Site: cross-site",
                "Sec-Fetch-Dest: document"))
        .startsWith("200");
  }

  @Test
  void aBodyDeclaredTooLargeIsRefusedUnread() throws IOException {
    assertThat(ask("POST /api/v1/fragments", "localhost", TOKEN, "Content-Length: 9000000000"))
        .startsWith("413");
  }

  @Test
  void metricsTimeRoutesByTheirPatternAndCountRefusals() throws IOException {
    ask("GET /api/v1/jobs/private-name", "localhost", TOKEN);
    ask("GET /api/v1/jobs", "localhost");

    assertThat(ask("GET /metrics", "localhost", TOKEN))
        .contains(
            "_seconds_count{route=\"GET /api/v1/jobs/{name}\",status=\"404\"} 1",
            "status=\"401\"",
            "rankgrove_lag_records 7")
        .doesNotContain("private-name");
  }
}
