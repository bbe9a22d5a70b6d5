package io.rankgrove.broker;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * How clients get to an {@link EmbeddedBroker}.
 *
 * @param listen where it listens; port 0 is any free one
 * @param advertised where it tells clients to connect, if elsewhere; port 0 is the one it listens
 *     on
 * @param token if not null, every connection must log in by SASL SCRAM-SHA-256 with this password
 *     and the user {@code rankgrove}
 * @param guard decides who may connect, on all of its ports
 */
public record BrokerAccess(
    InetSocketAddress listen,
    @Nullable InetSocketAddress advertised,
    @Nullable String token,
    ConnectionGuard guard) {

  /** Open to every process of this machine, and to no other. */
  public static BrokerAccess loopback(int port) {
    return new BrokerAccess(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
        null,
        null,
        ConnectionGuard.NONE);
  }

  public BrokerAccess withToken(String other) {
    return new BrokerAccess(listen, advertised, other, guard);
  }

  public BrokerAccess withGuard(ConnectionGuard other) {
    return new BrokerAccess(listen, advertised, token, other);
  }

  @Override
  public String toString() {
    return "BrokerAccess[" + listen + "]";
  }
}
