package io.rankgrove.server.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rankgrove.model.Limits;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.server.routes.Routes;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Clients on real sockets, more of them than the HTTP server has threads. */
@Timeout(120)
class SlowClientsTest {
  private static final int CLIENTS = 300;
  private static final int LARGE_REPLY_BYTES = 24 << 20;
  private static final byte[] RECORD =
      InputRecords.of(Fragments.of(Fragments.TIME, "main=1").job("sent").build()).get(0);

  private final List<Socket> sockets = new ArrayList<>();
  private final Semaphore repliesWritten = new Semaphore(0);
  private TestApi api;

  @BeforeEach
  void start() throws IOException {
    Routes large =
        routes ->
            routes.get(
                "/large",
                request -> {
                  request.res().setContentLength(LARGE_REPLY_BYTES);
                  request.res().getOutputStream().write(largeReply());
                  repliesWritten.release();
                });
    api = new TestApi(HttpSettings.loopback(0), Limits.DEFAULT, List.of(large));
    for (String run : List.of("solver@a", "solver@b")) {
      api.add(Fragments.of(Fragments.TIME, "main=1").job(run).rankCount(1).last(true).build());
    }
  }

  @AfterEach
  void stop() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
    api.close();
  }

  @Test
  void uploadsThatTrickleStopNoOneElse() throws Exception {
    List<String> targets =
        List.of(
            "/api/v1/fragments",
            "/api/v1/jobs/slow/profiles",
            "/api/v1/frame?source=upload:file",
            "/api/v1/fragments?refused",
            "/nowhere");
    for (int i = 0; i < CLIENTS; i++) {
      String type = i % 2 == 0 ? "text/plain" : "multipart/form-data; boundary=cut";
      open(
              "POST " + targets.get(i % targets.size()),
              "Content-Type: " + type + "\r\nContent-Length: 30000000\r\n")
          .getOutputStream()
          .write('-');
    }

    assertEverythingIsAnswered();
  }

  @Test
  void aBodyThatArrivesByteByByteIsStoredWhole() throws Exception {
    Socket socket = open("POST /api/v1/fragments", "Content-Length: " + RECORD.length + "\r\n");
    socket.setTcpNoDelay(true);
    for (byte next : RECORD) {
      socket.getOutputStream().write(next);
      Thread.sleep(1);
    }

    assertThat(status(socket)).isEqualTo(202);
    assertThat(api.stored).containsExactly(RECORD);
  }

  @Test
  void requestsThatWaitForTheMergerStopNoOneElse() throws Exception {
    api.merging = new CompletableFuture<>();
    int ofEachKind = CLIENTS / 4;
    for (int i = 0; i < ofEachKind; i++) {
      open("POST /api/v1/fragments?wait=true", "Content-Length: " + RECORD.length + "\r\n")
          .getOutputStream()
          .write(RECORD);
      open("GET /api/v1/jobs/solver?wait=true", "");
      open("GET /api/v1/diff?base=job:solver@a&new=job:solver&fail-above=5", "");
      open("GET /api/v1/jobs/solver/export", "");
    }
    await().until(() -> api.stored.size() == ofEachKind);

    assertEverythingIsAnswered();
    for (Socket socket : sockets) {
      assertThat(socket.getInputStream().available()).isZero();
    }
    api.merging.complete(true);
    for (Socket socket : sockets) {
      // So many queries at once may not all get a place in time.
      assertThat(status(socket)).isIn(200, 202, 429);
    }
  }

  @Test
  void aRouteEndsBeforeItsReplyIsReadWhichThenArrivesWhole() throws Exception {
    Socket socket = open("GET /large", "");

    repliesWritten.acquire();

    assertThat(status(socket)).isEqualTo(200);
    assertThat(Arrays.mismatch(body(socket), largeReply())).isEqualTo(-1);
  }

  @Test
  void withoutRoomOnDiskTheRouteWaitsForItsReader() throws Exception {
    api.freeUploadBytes.set(0);
    Socket socket = open("GET /large", "");

    assertThat(status(socket)).isEqualTo(200);
    assertThat(repliesWritten.tryAcquire(200, TimeUnit.MILLISECONDS)).isFalse();
    assertThat(Arrays.mismatch(body(socket), largeReply())).isEqualTo(-1);
  }

  private void assertEverythingIsAnswered() throws Exception {
    assertThat(api.get("/health/live").statusCode()).isEqualTo(200);
    assertThat(api.get("/health/ready").statusCode()).isEqualTo(200);
    assertThat(api.get("/api/v1/jobs/solver/frame").statusCode()).isEqualTo(200);
    assertThat(api.send("POST", "/api/v1/fragments", RECORD).statusCode()).isEqualTo(202);
    byte[] profile = "main;solve 3\n".getBytes(US_ASCII);
    assertThat(api.send("POST", "/api/v1/jobs/quick/profiles", profile).statusCode())
        .isEqualTo(202);
    // A server that was blocked would answer too, once the slow clients had timed out.
    await().atMost(Duration.ofSeconds(20)).until(() -> threadsInRequests() == 0);
    assertThat(api.get("/metrics").body()).doesNotContain("status=\"408\"", "status=\"500\"");
  }

  private static long threadsInRequests() {
    return Thread.getAllStackTraces().values().stream()
        .filter(
            stack ->
                Arrays.stream(stack)
                    .anyMatch(
                        frame -> frame.getClassName().startsWith("io.rankgrove.server.routes.")))
        .count();
  }

  private Socket open(String request, String headers) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), api.port());
    sockets.add(socket);
    socket
        .getOutputStream()
        .write(
            (request + " HTTP/1.1\r\nHost: localhost\r\n" + headers + "\r\n").getBytes(US_ASCII));
    return socket;
  }

  /** Reads up to the body. */
  private static int status(Socket socket) throws IOException {
    String head = "";
    while (!head.endsWith("\r\n\r\n")) {
      int next = socket.getInputStream().read();
      assertThat(next).as(head).isNotNegative();
      head += (char) next;
    }
    return Integer.parseInt(head.split(" ", -1)[1]);
  }

  private static byte[] body(Socket socket) throws IOException {
    return socket.getInputStream().readNBytes(LARGE_REPLY_BYTES);
  }

  private static byte[] largeReply() {
    byte[] reply = new byte[LARGE_REPLY_BYTES];
    new Random(1).nextBytes(reply);
    return reply;
  }
}
