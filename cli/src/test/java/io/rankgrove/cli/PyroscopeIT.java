package io.rankgrove.cli;

import static io.rankgrove.cli.SharedService.rankgrove;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Fragment;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Pushes on their way through the real merger. */
class PyroscopeIT {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final String job = SharedService.newJob("pushed");
  private final long start = Instant.now().getEpochSecond() / 10 * 10 - 100;

  /** A request for ten seconds of folded stacks. */
  static String target(String name, long from) {
    return "/ingest?name=%s&from=%s&until=%s"
        .formatted(URLEncoder.encode(name, UTF_8), from, from + 10);
  }

  @Test
  void countsPushesOnceInTheRanksOfAnyPartitionAndStartsAfreshAfterADeletion() throws Exception {
    push("{pod=a,env=test}", 0, "work 100");
    push("{rank=500,env=test}", 0, "work 200");
    push("{pod=b,env=test}", 0, "work 300");
    push("{pod=a,env=test}", 0, "work 100");
    push("{rank=500,env=test}", 0, "work 200");

    Cluster.await("all are merged").untilAsserted(() -> assertThat(repeats()).isEqualTo(2));
    assertThat(Totals.byRank(job, "cpu")).isEqualTo(Map.of(0, 1.0, 500, 2.0, 501, 3.0));

    rankgrove("jobs", "delete", job).succeeded();
    push("{pod=b}", 0, "work 300");
    Cluster.await("it is merged")
        .untilAsserted(() -> assertThat(Totals.byRank(job, "cpu")).isEqualTo(Map.of(0, 3.0)));
  }

  @Test
  void findsTheRankWhoseCpuTimeHasGrownAndSinceWhen() throws Exception {
    pushAtOnce(
        18,
        i -> {
          int from = i / 3 * 10;
          String more = i % 3 == 1 && from >= 30 ? "\nmain;collect 400" : "";
          push("{rank=" + i % 3 + "}", from, "main;solve 400" + more);
        });

    Cluster.await("all are merged")
        .untilAsserted(
            () ->
                assertThat(Totals.byRank(job, "samples (inc)"))
                    .isEqualTo(Map.of(0, 2400.0, 1, 3600.0, 2, 2400.0)));
    assertThat(rankgrove("ranks", "job:" + job, "--last", "30s").succeeded().out())
        .containsPattern("(?s)slow: rank 1 .* since .*, in main > collect");
    assertThat(rankgrove("ranks", "job:" + job, "--until", "30s", "--format", "json").out())
        .containsPattern("\"verdict\" ?: ?\"balanced");
  }

  @Test
  void takesNoRankForSlowThatHasOnlyRunLonger() throws Exception {
    push("{rank=0}", 0, "main 4000");
    for (int rank = 0; rank < 3; rank++) {
      push("{rank=" + rank + "}", 10, "main 4000");
    }

    Cluster.await("all are merged")
        .untilAsserted(() -> assertThat(Totals.byRank(job, "cpu")).hasSize(3));
    assertThat(rankgrove("ranks", "job:" + job, "--format", "json").out())
        .containsPattern("\"verdict\" ?: ?\"unknown");
  }

  @Test
  void findsTheRanksOfARedeploymentBalancedThoughTheNewOnesRanLonger() throws Exception {
    pushAtOnce(14, i -> push("{rank=" + (i % 2 + (i < 6 ? 0 : 2)) + "}", i / 2 * 10L, "main 400"));

    Cluster.await("all are merged")
        .untilAsserted(
            () ->
                assertThat(Totals.byRank(job, "cpu"))
                    .isEqualTo(Map.of(0, 12.0, 1, 12.0, 2, 16.0, 3, 16.0)));
    assertThat(rankgrove("ranks", "job:" + job, "--format", "json").out())
        .containsPattern("\"verdict\" ?: ?\"balanced");
  }

  @Test
  void rejectsAFragmentThatOnlyLooksLikeAPush() {
    assertThat(
            SharedService.send(Fragment.builder(job, "rankgrove.claim:?", 0).build()).rejections())
        .singleElement()
        .satisfies(rejection -> assertThat(rejection.message()).contains("reserved"));
  }

  private static void pushAtOnce(int count, IntConsumer push) {
    IntStream.range(0, count)
        .mapToObj(
            i -> CompletableFuture.runAsync(() -> push.accept(i), work -> new Thread(work).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private long repeats() {
    return SharedService.get().merger().status(job).map(it -> it.counters().repeated()).orElse(0L);
  }

  private void push(String labels, long from, String stacks) {
    HttpRequest request =
        HttpRequest.newBuilder(
                URI.create(SharedService.get().url() + target(job + labels, start + from)))
            .POST(HttpRequest.BodyPublishers.ofString(stacks))
            .build();
    // Other tests share the service, and may have filled its backlog.
    Cluster.await("the push is taken")
        .until(() -> HTTP.send(request, HttpResponse.BodyHandlers.ofString()).statusCode() == 200);
  }
}
