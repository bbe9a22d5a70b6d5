package io.rankgrove.server.access;

import io.rankgrove.client.internal.local.SocketTable;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the user who started the server from all others. Root is one of the others: it could read
 * the data anyway, but the proxies that run as root connect on behalf of anybody. Thread-safe.
 */
public final class OwnerCheck {
  private static final Logger LOG = LoggerFactory.getLogger(OwnerCheck.class);

  private final SocketTable sockets;
  private final Set<Long> logged = ConcurrentHashMap.newKeySet();

  /** Who is behind a connection. */
  public enum Verdict {
    OWNER,
    STRANGER,
    UNKNOWN
  }

  public OwnerCheck(SocketTable sockets) {
    this.sockets = sockets;
  }

  /** It costs a walk through the kernel's sockets, so ask once for a connection. */
  public Verdict judge(InetSocketAddress client, InetSocketAddress server) {
    Optional<Long> uid = sockets.uidOfClient(client, server);
    if (uid.isEmpty()) {
      return Verdict.UNKNOWN;
    }
    if (uid.get() == sockets.ownUid()) {
      return Verdict.OWNER;
    }
    // Once for each user, so that nobody can push the deletions out of the rotated log.
    if (logged.add(uid.get())) {
      LOG.warn(
          "Refused another user (uid {}) on port {}; their further tries are not logged",
          uid.get(),
          server.getPort());
    }
    return Verdict.STRANGER;
  }

  /** The name of the user who started the server. */
  public static String ownerName() {
    return System.getProperty("user.name");
  }
}
