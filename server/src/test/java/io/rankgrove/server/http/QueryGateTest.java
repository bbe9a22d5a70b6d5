package io.rankgrove.server.http;

import static io.rankgrove.server.http.TestApi.problem;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Limits;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.query.Query;
import io.rankgrove.server.routes.QueryGate;
import io.rankgrove.server.routes.Routes;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class QueryGateTest {
  private static TestApi start(QueryGate gate, Callable<?> query) throws IOException {
    Routes gated = routes -> routes.get("/query", request -> request.future(() -> gate.run(query)));
    return new TestApi(HttpSettings.loopback(0), Limits.DEFAULT, List.of(gated));
  }

  @Test
  void aQueryPastItsTimeIsStoppedAndGivesUpItsPlace() throws Exception {
    GraphFrame frame = Fragments.merge(Fragments.tree(100, node -> node - 1)).frame(Scope.ALL);
    Query query = Query.parse("MATCH (\"*\", p) WHERE p.\"name\" = \"n3\"");
    Callable<?> endless =
        () -> {
          while (true) {
            assertThat(frame.filter(query).rows().size()).isPositive();
          }
        };
    try (TestApi api = start(new QueryGate(1, Duration.ofMillis(100)), endless)) {
      for (int i = 0; i < 2; i++) {
        HttpResponse<String> stopped = api.get("/query");

        assertThat(problem(stopped, 503)).contains("after 0.1 s", "--query-timeout");
        assertThat(stopped.headers().firstValue("Retry-After")).isEmpty();
      }
    }
  }

  @Test
  void queriesPastTheBoundAreToldToComeBackWhileOtherRoutesAnswer() throws Exception {
    CountDownLatch release = new CountDownLatch(1);
    QueryGate gate = new QueryGate(1, Duration.ofMinutes(1));
    try (TestApi api = start(gate, () -> "answer")) {
      CompletableFuture<Boolean> held = gate.run(() -> release.await(1, TimeUnit.MINUTES));

      HttpResponse<String> refused = api.get("/query");
      assertThat(problem(refused, 429)).contains("--max-queries");
      assertThat(refused.headers().firstValue("Retry-After")).hasValue("1");
      assertThat(api.get("/api/v1/jobs").statusCode()).isEqualTo(200);
      release.countDown();
      assertThat(held.get()).isTrue();
      assertThat(api.get("/query").statusCode()).isEqualTo(200);
    }
  }
}
