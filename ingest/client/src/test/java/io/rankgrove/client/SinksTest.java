package io.rankgrove.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.rankgrove.model.Fragment;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.SpoolFormat;
import io.rankgrove.testing.Fragments;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SinksTest {
  private static final Fragment FRAGMENT = Fragments.of(Fragments.TIME, "main=1").build();

  @TempDir Path directory;

  @Test
  void aSpoolAppendsToOneSegmentUntilItIsOld() throws IOException {
    AtomicLong nowMs = new AtomicLong();
    try (FragmentSink sink = new BatchingSink(new SpoolDestination(directory, nowMs::get))) {
      sink.send(FRAGMENT).join();
      sink.send(FRAGMENT).join();
      nowMs.addAndGet(SpoolFormat.ROTATE_AFTER.toMillis() + 1);
      sink.send(FRAGMENT).join();
    }

    List<Path> segments = list(directory);
    assertThat(segments).hasSize(2);
    assertThat(segments.get(0)).hasBinaryContent(segment(2));
    assertThat(segments.get(1)).hasBinaryContent(segment(1));
  }

  @Test
  void aSpoolThatCannotBeWrittenFailsByNameAndRecovers() throws IOException {
    Path blocker = Files.createFile(directory.resolve("spool"));
    try (FragmentSink sink =
        new RecorderVariables(Map.of("RANKGROVE_SPOOL", blocker.toString())).sink()) {
      assertThatThrownBy(() -> sink.send(FRAGMENT).join())
          .hasMessageContaining("spool directory " + blocker + " cannot be written");
      Files.delete(blocker);
      sink.send(FRAGMENT).join();
    }

    assertThat(list(blocker))
        .singleElement()
        .satisfies(file -> assertThat(file).hasBinaryContent(segment(1)));
  }

  @Test
  void aSpoolWhoseSegmentIsRemovedStartsAnother() throws IOException {
    try (FragmentSink sink = FragmentSink.spool(directory)) {
      sink.send(FRAGMENT).join();
      Files.delete(list(directory).get(0));
      sink.send(FRAGMENT).join();
    }

    assertThat(list(directory))
        .singleElement()
        .satisfies(file -> assertThat(file).hasBinaryContent(segment(1)));
  }

  @Test
  void aWrongAddressInTheEnvironmentFailsTheSendingAndNotTheStart() {
    try (FragmentSink sink =
        new RecorderVariables(Map.of("RANKGROVE_SERVER", "not an address")).sink()) {
      assertThatThrownBy(() -> sink.send(FRAGMENT).join())
          .hasMessageContaining("is not an address like");
    }
  }

  @Test
  void aFileWithoutCertificatesFailsTheSendingByName() throws IOException {
    Path empty = Files.createFile(directory.resolve("ca.pem"));
    Map<String, String> variables =
        Map.of("RANKGROVE_SERVER", "not an address", "RANKGROVE_TLS_CA", empty.toString());
    try (FragmentSink sink = new RecorderVariables(variables).sink()) {
      assertThatThrownBy(() -> sink.send(FRAGMENT).join())
          .hasMessageContaining("RANKGROVE_TLS_CA, " + empty);
    }
  }

  @Test
  void aServerGetsTheRecordWithTheTokenAndItsRefusalIsExplained() throws IOException {
    List<byte[]> bodies = new CopyOnWriteArrayList<>();
    HttpServer server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    server.createContext(
        "/api/v1/fragments",
        exchange -> {
          bodies.add(exchange.getRequestBody().readAllBytes());
          String given = exchange.getRequestHeaders().getFirst("Authorization");
          exchange.getResponseHeaders().set("Content-Type", "application/problem+json");
          exchange.sendResponseHeaders(
              given == null ? 401 : given.equals("Bearer secret") ? 202 : 403, 0);
          exchange.getResponseBody().write("{\"detail\":\"why\"}".getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    String address = "127.0.0.1:" + server.getAddress().getPort();
    Path token = directory.resolve("token");
    try (FragmentSink with =
            new RecorderVariables(
                    Map.of(
                        "RANKGROVE_SERVER",
                        address,
                        "RANKGROVE_TOKEN_FILE",
                        token.toString(),
                        "RANKGROVE_TOKEN",
                        "other"))
                .sink();
        FragmentSink foreign = FragmentSink.http(address, "other");
        FragmentSink without = FragmentSink.http(address, null)) {
      assertThatThrownBy(() -> with.send(FRAGMENT).join())
          .hasMessageContaining("cannot read RANKGROVE_TOKEN_FILE");
      Files.writeString(token, "secret\nsecond line");
      assertThatThrownBy(() -> with.send(FRAGMENT).join())
          .hasMessageContaining("the token has characters")
          .hasMessageNotContaining("secret");
      Files.writeString(token, "\uFEFFsecret\r\n");
      with.send(FRAGMENT).join();

      assertThat(bodies).containsExactlyElementsOf(InputRecords.of(FRAGMENT));
      assertThatThrownBy(() -> without.send(FRAGMENT).join())
          .hasMessageContaining("status 401; set RANKGROVE_TOKEN");
      assertThatThrownBy(() -> foreign.send(FRAGMENT).join())
          .hasMessageEndingWith("status 403 {\"detail\":\"why\"}");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aBusyServerIsSentTheSameRecordAgainAfterItsPause() throws IOException {
    List<byte[]> bodies = new CopyOnWriteArrayList<>();
    HttpServer server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    server.createContext(
        "/api/v1/fragments",
        exchange -> {
          bodies.add(exchange.getRequestBody().readAllBytes());
          exchange.getResponseHeaders().set("Retry-After", bodies.size() < 4 ? "0" : "3600");
          exchange.sendResponseHeaders(bodies.size() == 3 ? 202 : 429, -1);
          exchange.close();
        });
    server.start();
    try (FragmentSink sink =
        FragmentSink.http("127.0.0.1:" + server.getAddress().getPort(), null)) {
      sink.send(FRAGMENT).join();

      assertThat(bodies).hasSize(3).containsOnly(InputRecords.of(FRAGMENT).get(0));
      assertThatThrownBy(() -> sink.send(FRAGMENT).join()).hasMessageContaining("status 429");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aClosedSinkFailsWhatItIsSent() {
    FragmentSink sink = FragmentSink.spool(directory);
    sink.close();
    sink.close();

    assertThat(sink.send(FRAGMENT)).isCompletedExceptionally();
    assertThat(directory).isEmptyDirectory();
  }

  private static byte[] segment(int frames) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.writeBytes(SpoolFormat.magic());
    for (int frame = 0; frame < frames; frame++) {
      bytes.writeBytes(SpoolFormat.frames(InputRecords.of(FRAGMENT)));
    }
    bytes.writeBytes(SpoolFormat.endMarker());
    return bytes.toByteArray();
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }
}
