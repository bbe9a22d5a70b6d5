package io.rankgrove.broker;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import org.apache.kafka.common.utils.Utils;

/**
 * The broker's addresses.
 *
 * @param own for this process, which may not be able to reach the advertised address; it is {@code
 *     clients} where that is on loopback and advertised as it is
 */
record Listeners(String clients, String advertised, String own, String controller) {

  /** Finds free ports, holding all at once so that they differ. */
  static Listeners choose(BrokerAccess access) throws IOException {
    InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    try (ServerSocket clients = bind(access.listen());
        ServerSocket own = bind(anyPort);
        ServerSocket controller = bind(anyPort)) {
      String listening = address(clients);
      InetSocketAddress told = access.advertised();
      String advertised =
          told == null
              ? listening
              : Utils.formatAddress(
                  told.getHostString(),
                  told.getPort() == 0 ? clients.getLocalPort() : told.getPort());
      boolean local = advertised.equals(listening) && clients.getInetAddress().isLoopbackAddress();
      return new Listeners(
          listening, advertised, local ? listening : address(own), address(controller));
    }
  }

  boolean hasOwn() {
    return !own.equals(clients);
  }

  private static ServerSocket bind(InetSocketAddress address) throws IOException {
    try {
      return new ServerSocket(address.getPort(), 1, address.getAddress());
    } catch (BindException e) {
      throw new BindException(
          "the broker cannot listen on %s (%s)"
              .formatted(
                  Utils.formatAddress(address.getAddress().getHostAddress(), address.getPort()),
                  e.getMessage()));
    }
  }

  private static String address(ServerSocket socket) {
    return Utils.formatAddress(socket.getInetAddress().getHostAddress(), socket.getLocalPort());
  }
}
