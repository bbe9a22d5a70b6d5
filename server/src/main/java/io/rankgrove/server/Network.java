package io.rankgrove.server;

import io.rankgrove.broker.BrokerAccess;
import io.rankgrove.server.http.HttpSettings;
import java.net.InetSocketAddress;
import org.apache.kafka.common.utils.Utils;

/**
 * Where a {@link Service} listens and is reached.
 *
 * @param advertised the HTTP address for others; port 0 is the one that it listens on
 * @param broker unused with an outside cluster
 */
public record Network(HttpSettings http, InetSocketAddress advertised, BrokerAccess broker) {
  /** Free loopback ports, open to all. */
  static Network onFreePorts() {
    return new Network(
        HttpSettings.loopback(0),
        InetSocketAddress.createUnresolved("127.0.0.1", 0),
        BrokerAccess.loopback(0));
  }

  String advertisedAddress(int listeningPort) {
    return Utils.formatAddress(
        advertised.getHostString(),
        advertised.getPort() == 0 ? listeningPort : advertised.getPort());
  }
}
