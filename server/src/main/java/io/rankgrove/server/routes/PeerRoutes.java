package io.rankgrove.server.routes;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.rankgrove.model.BadInputException;
import io.rankgrove.server.backend.Backend;
import io.rankgrove.server.pressure.Capacity;
import io.rankgrove.server.pressure.Futures;
import java.io.IOException;

/** The other end of {@code HttpPeers}. */
public final class PeerRoutes implements Routes {
  public static final String PATH = "/internal/partition";

  private static final int MAX_REQUEST_BYTES = 4_096;

  /** Far more than the queries of all instances ask at once. */
  private static final int AT_ONCE = 256;

  private final Capacity places =
      new Capacity(AT_ONCE, "it is answering " + AT_ONCE + " requests of other instances");
  private final Backend backend;

  public PeerRoutes(Backend backend) {
    this.backend = backend;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.post(PATH, this::answer);
  }

  private void answer(Context request) {
    Replies.after(
        request,
        () ->
            Futures.using(
                RequestBody.receive(request, backend.spill(), PeerRoutes::checkSize),
                asked -> places.run(() -> answer(request, asked))));
  }

  private Context answer(Context request, RequestBody asked) throws IOException {
    request.contentType("application/octet-stream");
    backend.cluster().answerPeer(asked.readAllBytes(), request.res().getOutputStream());
    return request;
  }

  private static void checkSize(long bytes) {
    if (bytes > MAX_REQUEST_BYTES) {
      throw new BadInputException("the body is too large for a request of another instance");
    }
  }
}
