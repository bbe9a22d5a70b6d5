package io.rankgrove.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.rankgrove.client.internal.local.GeneratedToken;
import io.rankgrove.client.internal.local.LocalMachine;
import io.rankgrove.client.internal.local.SocketTable;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the recorder hands to whichever server holds the default port. */
class DefaultServerTest {
  private static final long STRANGER = 987_654;

  private final LocalMachine real = LocalMachine.current();
  private final List<String> authorizations = new CopyOnWriteArrayList<>();

  @TempDir Path directory;
  private HttpServer server;
  private GeneratedToken generated;

  @BeforeEach
  void start() throws IOException {
    generated = GeneratedToken.in(Map.of("XDG_CONFIG_HOME", directory.toString()));
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        request -> {
          authorizations.add(String.valueOf(request.getRequestHeaders().getFirst("Authorization")));
          request.getRequestBody().readAllBytes();
          request.sendResponseHeaders(202, -1);
          request.close();
        });
    server.start();
  }

  @AfterEach
  void stop() {
    LocalMachine.replaceWith(real);
    server.stop(0);
  }

  @ParameterizedTest
  @ValueSource(longs = {FakeProc.OWN_UID, 0})
  void theUsersOwnServerOrRootsGetsDataButOnLinuxNeverTheGeneratedToken(long uid)
      throws IOException {
    generated.readOrCreate();
    runOn(FakeProc.in(directory).listener(server.getAddress(), uid).table());

    send(Map.of());

    assertThat(authorizations).containsExactly("null");
  }

  @Test
  void aStrangerGetsNeitherDataNorATokenUnlessNamed() throws IOException {
    String url = "http://127.0.0.1:" + server.getAddress().getPort();
    runOn(FakeProc.in(directory).listener(server.getAddress(), STRANGER).table());

    assertThatThrownBy(() -> send(Map.of("RANKGROVE_TOKEN", "unnamed")))
        .hasMessageContainingAll("another user (uid " + STRANGER + ")", "RANKGROVE_SERVER=" + url);
    send(Map.of("RANKGROVE_TOKEN", "named", "RANKGROVE_SERVER", url));

    assertThat(authorizations).containsExactly("Bearer named");
  }

  @Test
  void aPortIsCheckedForEveryRequestAndAnUnknownHolderIsNotTrusted() throws IOException {
    runOn(FakeProc.in(directory).listener(server.getAddress(), FakeProc.OWN_UID).table());
    send(Map.of());
    FakeProc.in(directory);

    assertThatThrownBy(() -> send(Map.of())).hasMessageContaining("does not say whose server");
    assertThat(authorizations).hasSize(1);
  }

  @Test
  void elsewhereTheGeneratedTokenGoesToLoopbackOnlyAndYieldsToAGivenOne() throws IOException {
    runOn(new SocketTable(directory.resolve("no-proc")));
    String token = generated.readOrCreate();

    send(Map.of());
    send(Map.of("RANKGROVE_TOKEN", "given"));

    assertThat(authorizations).containsExactly("Bearer " + token, "Bearer given");
    assertThat(ServerTarget.of("[::1]:1").token(null)).isEqualTo(token);
    assertThat(ServerTarget.of("192.0.2.1").token(null)).isNull();
  }

  @Test
  void theGeneratedTokenIsPrivateAndKeptUnlessOthersCouldReadIt() throws IOException {
    Path file = directory.resolve("rankgrove/token");
    String first = generated.readOrCreate();
    assertThat(generated.readOrCreate()).isEqualTo(first).matches("[0-9a-f]{48}");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));

    assertThat(generated.readOrCreate()).isNotEqualTo(first);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  private void runOn(SocketTable sockets) {
    LocalMachine.replaceWith(new LocalMachine(sockets, generated, server.getAddress().getPort()));
  }

  private static void send(Map<String, String> environment) {
    try (FragmentSink sink = new RecorderVariables(environment).sink()) {
      sink.send(Fragments.of(Fragments.TIME, "main=1").build()).join();
    }
  }
}
