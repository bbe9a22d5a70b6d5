package io.rankgrove.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rankgrove.client.internal.local.SocketTable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SocketTableTest {
  private static final InetSocketAddress SERVER =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 21);
  private static final InetSocketAddress CLIENT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 40_000);

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({"INET,127.0.0.1", "INET6,127.0.0.1", "INET6,::1"})
  void linuxNamesTheUserOfAConnectionUntilItsClientHasClosedIt(
      StandardProtocolFamily family, String host) throws IOException {
    SocketTable table = new SocketTable(Path.of("/proc"));
    assumeTrue(table.exists(), "needs Linux");
    assumeTrue(family == StandardProtocolFamily.INET || hasIpv6Loopback(), "needs IPv6");
    long own = (Integer) Files.getAttribute(directory, "unix:uid");
    try (ServerSocketChannel listener =
        ServerSocketChannel.open().bind(new InetSocketAddress(host, 0))) {
      InetSocketAddress server = (InetSocketAddress) listener.getLocalAddress();
      InetSocketAddress client;
      try (SocketChannel socket = SocketChannel.open(family)) {
        socket.connect(server);
        client = (InetSocketAddress) socket.getLocalAddress();
        assertThat(table.uidOfClient(client, server)).hasValue(own);
        socket.shutdownOutput();
        assertThat(table.uidOfClient(client, server)).hasValue(own);
      }

      assertThat(table.uidOfClient(client, server)).isEmpty();
      assertThat(table.uidsListeningOn(server)).containsExactly(own);
      assertThat(table.ownUid()).isEqualTo(own);
    }
  }

  @Test
  void onlyTheClientsOwnOpenSocketCounts() throws IOException {
    FakeProc proc =
        FakeProc.in(directory)
            .socket(SERVER, CLIENT, "01", 1, 11)
            .socket(CLIENT, SERVER, "06", 0, 0)
            .socket(new InetSocketAddress("127.0.0.2", CLIENT.getPort()), SERVER, "01", 2, 12)
            .socket(
                CLIENT, new InetSocketAddress(InetAddress.getLoopbackAddress(), 22), "01", 3, 13);
    assertThat(proc.table().uidOfClient(CLIENT, SERVER)).isEmpty();

    proc.socket(CLIENT, SERVER, "01", 4_000_000_000L, 14);
    assertThat(proc.table().uidOfClient(CLIENT, SERVER)).hasValue(4_000_000_000L);
  }

  @Test
  void theUidThatANamespaceShowsForAllOutsidersNamesNobody() throws IOException {
    FakeProc proc = FakeProc.in(directory).socket(CLIENT, SERVER, "01", 65_534, 11);
    Path map = Files.writeString(directory.resolve("self/uid_map"), "  0  0 4294967295\n");
    assertThat(proc.table().uidOfClient(CLIENT, SERVER)).hasValue(65_534L);

    Files.writeString(map, "  65534  1000  1\n");
    assertThat(proc.table().uidOfClient(CLIENT, SERVER)).isEmpty();
  }

  @Test
  void aListenerOnTheAddressItselfComesBeforeOneOnAll() throws IOException {
    FakeProc proc =
        FakeProc.in(directory)
            .listener(new InetSocketAddress("127.0.0.2", SERVER.getPort()), 1)
            .listener(new InetSocketAddress("0.0.0.0", SERVER.getPort()), 2);
    assertThat(proc.table().uidsListeningOn(SERVER)).containsExactly(2L);

    assertThat(proc.listener(SERVER, 3).table().uidsListeningOn(SERVER)).containsExactly(3L);
  }

  private static boolean hasIpv6Loopback() throws IOException {
    Path addresses = Path.of("/proc/net/if_inet6");
    return Files.exists(addresses) && Files.readString(addresses).contains("0".repeat(31) + "1");
  }
}
