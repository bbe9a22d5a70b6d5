package io.rankgrove.server;

import io.rankgrove.broker.BrokerAccess;
import io.rankgrove.client.internal.local.GeneratedToken;
import io.rankgrove.client.internal.local.LocalMachine;
import io.rankgrove.server.access.OwnerCheck;
import io.rankgrove.server.access.Tokens;
import io.rankgrove.server.http.HttpSettings;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.apache.kafka.common.utils.Utils;

/**
 * Where a {@link Service} listens and is reached.
 *
 * @param advertised the HTTP address for others; port 0 is the one that it listens on
 * @param broker unused with an outside cluster
 */
public record Network(HttpSettings http, InetSocketAddress advertised, BrokerAccess broker) {
  /** Free loopback ports. */
  static Network onFreePorts() {
    return new Network(
        HttpSettings.loopback(0),
        InetSocketAddress.createUnresolved("127.0.0.1", 0),
        BrokerAccess.loopback(0));
  }

  /**
   * Keeps other users out if no token does: by asking the system who connects, or else with a
   * generated token.
   */
  Network closedToStrangers(LocalMachine machine) throws IOException {
    if (http.tokens().full() != null) {
      return this;
    }
    if (machine.sockets().exists()) {
      OwnerCheck check = new OwnerCheck(machine.sockets());
      return new Network(
          http,
          advertised,
          broker.withGuard(
              (client, server) -> check.judge(client, server) == OwnerCheck.Verdict.OWNER));
    }
    GeneratedToken generated = machine.generatedToken();
    String token = generated.readOrCreate();
    return new Network(
        http.withTokens(http.tokens().withGenerated(token, generated.file())),
        advertised,
        broker.withToken(token));
  }

  /** Who gets in, for the person who starts the server. */
  String describeAccess() {
    Tokens tokens = http.tokens();
    String all = "the user " + OwnerCheck.ownerName();
    if (tokens.full() != null) {
      all = tokens.generatedIn() == null ? "the token" : "the token in " + tokens.generatedIn();
    }
    return all
        + (tokens.hasLimited() ? "" : " only")
        + (tokens.readOnly() == null ? "" : ", a read-only token")
        + (tokens.sendOnly() == null ? "" : ", a send-only token");
  }

  String advertisedAddress(int listeningPort) {
    return Utils.formatAddress(
        advertised.getHostString(),
        advertised.getPort() == 0 ? listeningPort : advertised.getPort());
  }
}
