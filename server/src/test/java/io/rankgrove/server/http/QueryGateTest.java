package io.rankgrove.server.http;

import static io.rankgrove.server.http.TestApi.problem;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Limits;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.query.Query;
import io.rankgrove.server.access.Tokens;
import io.rankgrove.server.routes.Routes;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

class QueryGateTest {
  private static TestApi start(Duration queryTimeout, Routes extra) throws IOException {
    return new TestApi(
        new HttpSettings(
            HttpSettings.loopback(0).address(), Tokens.NONE, null, Set.of(), 1, queryTimeout),
        Limits.DEFAULT,
        List.of(extra));
  }

  @Test
  void aQueryPastItsTimeIsStoppedAndGivesUpItsPlace() throws Exception {
    GraphFrame frame = Fragments.merge(Fragments.tree(100, node -> node - 1)).frame(Scope.ALL);
    Query query = Query.parse("MATCH (\"*\", p) WHERE p.\"name\" = \"n3\"");
    Routes endless =
        routes ->
            routes.get(
                "/api/v1/endless",
                request -> {
                  while (true) {
                    assertThat(frame.filter(query).rows().size()).isPositive();
                  }
                });
    try (TestApi api = start(Duration.ofMillis(100), endless)) {
      for (int i = 0; i < 2; i++) {
        HttpResponse<String> stopped = api.get("/api/v1/endless");

        assertThat(problem(stopped, 503)).contains("after 0.1 s", "--query-timeout");
        assertThat(stopped.headers().firstValue("Retry-After")).isEmpty();
      }
    }
  }

  @Test
  void queriesPastTheBoundAreToldToComeBackWhileOtherRoutesAnswer() throws Exception {
    CountDownLatch release = new CountDownLatch(1);
    Routes held = routes -> routes.get("/api/v1/held", request -> release.await());
    ExecutorService threads = Executors.newCachedThreadPool();
    try (TestApi api = start(Duration.ofMinutes(1), held)) {
      CompletionService<HttpResponse<String>> replies = new ExecutorCompletionService<>(threads);
      for (int i = 0; i < 12; i++) {
        var unused = replies.submit(() -> api.get("/api/v1/held"));
      }

      HttpResponse<String> first = replies.take().get();
      assertThat(problem(first, 429)).contains("--max-queries");
      assertThat(first.headers().firstValue("Retry-After")).hasValue("1");
      assertThat(api.get("/api/v1/jobs").statusCode()).isEqualTo(200);
      release.countDown();
      for (int i = 1; i < 12; i++) {
        assertThat(replies.take().get().statusCode()).isIn(200, 429);
      }
      assertThat(api.get("/api/v1/held").statusCode()).isEqualTo(200);
    } finally {
      threads.shutdownNow();
    }
  }
}
