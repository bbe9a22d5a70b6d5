package io.rankgrove.server.routes;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.rankgrove.model.BadInputException;
import io.rankgrove.server.backend.ClusterAccess;
import java.util.Objects;

/** Lists the records that were not merged. */
public final class RejectionRoutes implements Routes {
  private static final int DEFAULT_COUNT = 100;
  private static final int MAX_COUNT = 10_000;

  private final ClusterAccess installation;

  public RejectionRoutes(ClusterAccess installation) {
    this.installation = installation;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.get("/api/v1/rejections", this::list);
  }

  private void list(Context request) {
    String job = request.queryParam("job");
    request.json(
        RejectionList.of(
            installation.rejections(
                rejection -> job == null || job.equals(rejection.job()), count(request))));
  }

  private static int count(Context request) {
    String text = Objects.toString(request.queryParam("last"), "" + DEFAULT_COUNT);
    int count = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
    if (count < 1 || count > MAX_COUNT) {
      throw new BadInputException(
          "last must be a number from 1 to " + MAX_COUNT + ", not '" + text + "'");
    }
    return count;
  }
}
