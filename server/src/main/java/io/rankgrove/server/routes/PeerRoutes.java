package io.rankgrove.server.routes;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.rankgrove.server.backend.ClusterAccess;
import io.rankgrove.server.http.HttpPeers;
import java.io.IOException;

/** The other end of {@link HttpPeers}. */
public final class PeerRoutes implements Routes {
  private static final int MAX_REQUEST_BYTES = 4_096;

  private final ClusterAccess installation;

  public PeerRoutes(ClusterAccess installation) {
    this.installation = installation;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.post(HttpPeers.PATH, this::answer);
  }

  private void answer(Context request) throws IOException {
    byte[] asked = request.bodyInputStream().readNBytes(MAX_REQUEST_BYTES);
    request.contentType("application/octet-stream");
    installation.answerPeer(asked, request.res().getOutputStream());
  }
}
