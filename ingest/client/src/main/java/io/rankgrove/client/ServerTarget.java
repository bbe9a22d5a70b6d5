package io.rankgrove.client;

import io.rankgrove.client.internal.local.LocalMachine;
import io.rankgrove.client.internal.local.SocketTable;
import io.rankgrove.model.Internal;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The server that a client talks to.
 *
 * @param isNamed whether the user chose it. If not, it is whatever holds the default port
 */
@Internal
public record ServerTarget(String url, boolean isNamed) {
  private static final long ROOT_UID = 0;

  /** The account of deploy/rankgrove.service, which only an administrator can make. */
  private static final String SERVICE_ACCOUNT = "rankgrove";

  /** The server that the user has named, or with null the default one. */
  public static ServerTarget of(@Nullable String named) {
    return named == null
        ? new ServerTarget("http://127.0.0.1:" + LocalMachine.current().defaultPort(), false)
        : new ServerTarget(ServerUrl.of(named), true);
  }

  /** The given token, or else the one that the user's own server has generated, if any. */
  public @Nullable String token(@Nullable String given) throws IOException {
    return given != null
        ? given
        : LocalMachine.current().tokenFor(URI.create(url).getHost()).orElse(null);
  }

  /**
   * Connects without sending a byte, and hangs up on a stranger. Every request goes through this,
   * since the port can change hands.
   */
  public void connect(HttpURLConnection request) throws IOException {
    request.connect();
    Optional<String> objection = objection();
    if (objection.isPresent()) {
      request.disconnect();
      throw new DistrustedServerException(objection.get());
    }
  }

  private Optional<String> objection() {
    SocketTable sockets = LocalMachine.current().sockets();
    if (isNamed || !sockets.exists()) {
      return Optional.empty();
    }
    URI address = URI.create(url);
    List<Long> uids =
        sockets.uidsListeningOn(new InetSocketAddress(address.getHost(), address.getPort()));
    if (uids.isEmpty()) {
      return Optional.of(
          "nothing was sent to %s, since Linux does not say whose server that is; to use it anyway, set RANKGROVE_SERVER=%s"
              .formatted(url, url));
    }
    return uids.stream()
        .filter(uid -> uid != sockets.ownUid() && uid != ROOT_UID && !isServiceAccount(uid))
        .findFirst()
        .map(
            uid ->
                "nothing was sent to %s, which belongs to another user (uid %s); start your own server with 'rankgrove serve --port 0 --kafka-port 0' and set RANKGROVE_SERVER to its address, or set RANKGROVE_SERVER=%s if you mean that one"
                    .formatted(url, uid, url));
  }

  private static boolean isServiceAccount(long uid) {
    UserPrincipalLookupService users = FileSystems.getDefault().getUserPrincipalLookupService();
    try {
      return users
          .lookupPrincipalByName(SERVICE_ACCOUNT)
          .equals(users.lookupPrincipalByName(Long.toString(uid)));
    } catch (IOException noSuchAccount) {
      return false;
    }
  }
}
