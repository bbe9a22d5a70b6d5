package io.rankgrove.broker;

import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import kafka.network.DataPlaneAcceptor;
import kafka.network.RequestChannel;
import kafka.network.SocketServer;
import org.apache.kafka.common.Endpoint;
import org.apache.kafka.common.utils.internals.LogContext;
import org.apache.kafka.network.TooManyConnectionsException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts a {@link ConnectionGuard} before every listener. Kafka's own hooks would not do: a principal
 * builder is not told the client's port, and an authorizer sees the requests that the broker
 * forwards to the controller as the broker's.
 */
final class GuardedSockets {
  private static final Logger LOG = LoggerFactory.getLogger(GuardedSockets.class);

  private GuardedSockets() {}

  /** Takes the place of a server that has not begun to listen. */
  static SocketServer replacing(SocketServer plain, ConnectionGuard guard) {
    plain.dataPlaneAcceptors().values().forEach(plain.config()::removeReconfigurable);
    plain.shutdown();
    return new SocketServer(
        plain.config(),
        plain.metrics(),
        plain.time(),
        plain.credentialProvider(),
        plain.apiVersionManager(),
        plain.socketFactory(),
        plain.connectionDisconnectListeners()) {
      /** The constructor calls this, when a captured variable is set and a field would not be. */
      @Override
      public DataPlaneAcceptor createDataPlaneAcceptor(
          Endpoint endpoint, boolean isPrivileged, RequestChannel requests) {
        return new GuardedAcceptor(this, endpoint, isPrivileged, requests, guard);
      }
    };
  }

  private static final class GuardedAcceptor extends DataPlaneAcceptor {
    private final ConnectionGuard guard;

    GuardedAcceptor(
        SocketServer server,
        Endpoint endpoint,
        boolean isPrivileged,
        RequestChannel requests,
        ConnectionGuard guard) {
      super(
          server,
          endpoint,
          server.config(),
          server.nodeId(),
          server.connectionQuotas(),
          server.time(),
          isPrivileged,
          requests,
          server.metrics(),
          server.credentialProvider(),
          new LogContext(server.logIdent()),
          server.memoryPool(),
          server.apiVersionManager());
      this.guard = guard;
    }

    @Override
    public void configureAcceptedSocketChannel(SocketChannel channel) {
      if (!admits(channel.socket())) {
        // The one refusal on which Kafka closes the connection without logging a stack trace.
        throw new TooManyConnectionsException(channel.socket().getInetAddress(), 0);
      }
      super.configureAcceptedSocketChannel(channel);
    }

    private boolean admits(Socket socket) {
      try {
        return guard.admits(
            (InetSocketAddress) socket.getRemoteSocketAddress(),
            (InetSocketAddress) socket.getLocalSocketAddress());
      } catch (RuntimeException e) {
        LOG.warn("A connection could not be checked, and was closed", e);
        return false;
      }
    }
  }
}
