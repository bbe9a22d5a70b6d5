package io.rankgrove.server.routes;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.rankgrove.server.backend.ClusterAccess;
import java.io.IOException;

/** The other end of {@code HttpPeers}. */
public final class PeerRoutes implements Routes {
  public static final String PATH = "/internal/partition";

  private static final int MAX_REQUEST_BYTES = 4_096;

  private final ClusterAccess cluster;

  public PeerRoutes(ClusterAccess cluster) {
    this.cluster = cluster;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.post(PATH, this::answer);
  }

  private void answer(Context request) throws IOException {
    byte[] asked = request.bodyInputStream().readNBytes(MAX_REQUEST_BYTES);
    request.contentType("application/octet-stream");
    cluster.answerPeer(asked, request.res().getOutputStream());
  }
}
