package io.rankgrove.server.http;

import static io.rankgrove.server.http.PushedJobs.PUSH;
import static io.rankgrove.server.http.PushedJobs.ingest;
import static io.rankgrove.server.http.PushedJobs.ns;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limits;
import java.io.IOException;
import java.net.http.HttpClient;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Which rank a push goes to, and that it counts once. */
class PushedRanksTest {
  private static final long SECOND = 1_000_000_000;
  private static PushedJobs jobs;

  @BeforeAll
  static void start() throws IOException {
    jobs = new PushedJobs(Limits.DEFAULT);
  }

  @AfterAll
  static void stop() {
    jobs.close();
  }

  @Test
  void countsARetryOnceAndNumbersPushesWithoutGaps() throws Exception {
    for (int from : List.of(0, 0, 10, 50, 0, 30, 50)) {
      jobs.folded("retry{rank=7}", from, from + 10, 100);
    }

    assertThat(jobs.totals("retry", "cpu")).isEqualTo(Map.of(7, 4.0));
    assertThat(jobs.get("retry").at("/counters/repeated").asInt()).isEqualTo(3);
    assertThat(placed("retry")).map(Fragment::sequence).containsExactly(0L, 0L, 1L, 2L, 0L, 3L, 2L);
    assertThat(placed("retry").get(2))
        .extracting(Fragment::startNs, Fragment::endNs)
        .containsExactly(ns(10), ns(20));
  }

  @Test
  void keepsTheRanksOfInstancesWhateverTheOrderOfTheirPushes() throws Exception {
    jobs.folded("named{pod=a}", 0, 10, 100);
    jobs.folded("named{pod=b}", 0, 10, 100);
    jobs.folded("named{pod=b}", 10, 20, 200);
    jobs.folded("named{pod=a}", 500, 510, 400, "X-Forwarded-For", "192.0.2.9");

    assertThat(jobs.totals("named", "cpu")).isEqualTo(Map.of(0, 5.0, 1, 3.0));
    assertThat(jobs.get("named").get("ranks").findValuesAsText("host")).containsExactly("a", "b");
  }

  @Test
  void tellsEqualPushesOfTwoHostsFromARetry() throws Exception {
    for (String host : List.of("192.0.2.1", "192.0.2.2", "192.0.2.1, 192.0.2.200")) {
      jobs.folded("hosts", 0, 10, 100, "X-Forwarded-For", host);
    }

    assertThat(jobs.totals("hosts", "cpu")).isEqualTo(Map.of(0, 1.0, 1, 1.0));
  }

  @Test
  void tellsTwinsApartByTheirTimesAlsoAfterLostPushes() throws Exception {
    for (long from : List.of(0L, 7L, 10L, 17L, 50L, 67L, 60L)) {
      long seconds = from % 10 == 0 ? 1 : 2;
      String target = ingest("twins", from, from + 10) + "&spyName=nodespy&format=pprof";
      jobs.send(target, Pprof.of(ns(from), 1, "wall/nanoseconds=" + seconds * SECOND));
    }

    assertThat(jobs.totals("twins", "wall")).isEqualTo(Map.of(0, 4.0, 1, 6.0));
  }

  @Test
  void tellsTwinsWithEqualTimesApartByTheirConnections() throws Exception {
    List<HttpClient> twins = List.of(PushedJobs.newConnection(), PushedJobs.newConnection());
    int[] senders = {0, 1, 1, 0, 1, 0};
    for (int i = 0; i < senders.length; i++) {
      int round = i / 2;
      long ns = round == 0 ? SECOND : (senders[i] + 1) * SECOND;
      byte[] profile = Pprof.of(ns(10L * round), 10 * SECOND, "cpu/nanoseconds=" + ns);
      jobs.over(twins.get(senders[i]))
          .send(
              PUSH,
              Pprof.pushRequest(profile, "id" + i, "service_name=python"),
              "Content-Type",
              "application/proto",
              "User-Agent",
              "pyroscope-rs/pyspy/1.0.0 reqwest");
    }

    assertThat(jobs.totals("python", "cpu")).isEqualTo(Map.of(0, 3.0, 1, 5.0));
  }

  @Test
  void givesAnAgentWithOtherLabelsItsOwnRankThoughItGoesOnWhereAnotherStopped() throws Exception {
    for (long gpu = 0; gpu < 2; gpu++) {
      String target = ingest("gpus{host=h,gpu=" + gpu + "}", 10 * gpu, 10 * gpu + 10);
      jobs.send(target + "&spyName=pyspy&format=pprof", Pprof.of(0, 0, "cpu/seconds=1"));
    }

    assertThat(jobs.totals("gpus", "cpu")).isEqualTo(Map.of(0, 1.0, 1, 1.0));
  }

  @Test
  void makesNeitherARankNorMetadataOfALabelThatVaries() throws Exception {
    jobs.folded("vary{env=test,pod=a,endpoint=x,rankgrove.failure=exit:1}", 0, 10, 100);
    jobs.folded("vary{env=test,pod=a,endpoint=y,rankgrove.failure=exit:1}", 0, 10, 100);
    assertThat(jobs.get("vary").at("/metadata/pod").asText()).isEqualTo("a");
    jobs.folded("vary{env=test,step=1}", 0, 10, 300);
    jobs.folded("vary{env=test,step=2}", 10, 20, 300);

    assertThat(jobs.totals("vary", "cpu")).isEqualTo(Map.of(0, 2.0, 1, 6.0));
    JsonNode job = jobs.get("vary");
    assertThat(job.get("state").asText()).isEqualTo("running");
    assertThat(job.get("warnings")).isEmpty();
    assertThat(job.get("metadata").fieldNames())
        .toIterable()
        .containsOnly("env", Fragment.DEFAULT_METRIC, Fragment.INDEX, Fragment.PUSH_INTERVAL);
  }

  @Test
  void addsUpTheProcessesOfAlloysTargetOverTheTimeSinceItsRoundBefore() throws Exception {
    for (long takenNs : List.of(ns(0), ns(0) + 1_000, ns(20), ns(20) + 1_000)) {
      byte[] profile = Pprof.of(takenNs, 0, "cpu/nanoseconds=" + SECOND);
      jobs.send(
          PUSH,
          Pprof.pushRequest(profile, "", "service_name=shop/cart", "__name__=process_cpu"),
          "Content-Type",
          "application/proto",
          "User-Agent",
          "Alloy/v1.10.0 (linux; binary)");
    }

    assertThat(jobs.totals("shop_cart", "cpu")).isEqualTo(Map.of(0, 4.0));
    assertThat(placed("shop_cart"))
        .map(fragment -> Math.round((fragment.endNs() - fragment.startNs()) / 1e9))
        .containsExactly(15L, 15L, 20L, 20L);
  }

  @Test
  void keepsTheRankOfAGoProgramThatRestartsAndFlushes() throws Exception {
    long[][] spans = {
      {ns(3) + 1, ns(18) + 1}, {ns(10), ns(34) + 1}, {ns(34) + 1, ns(30)}, {ns(30), ns(49) + 1}
    };
    for (long[] span : spans) {
      String target = "/ingest?name=go&spyName=gospy&format=pprof&from=%s&until=%s";
      jobs.send(target.formatted(span[0], span[1]), Pprof.of(0, 1, "alloc_space/bytes=1"));
    }

    assertThat(jobs.totals("go", "alloc_space")).isEqualTo(Map.of(0, 4.0));
  }

  @Test
  void tellsTwoGoProgramsApartFromTheirFirstPushesThoughTheirStartsAreRounded() throws Exception {
    for (long bytes = 1; bytes <= 2; bytes++) {
      String target = "/ingest?name=gos&spyName=gospy&format=pprof&from=%s&until=%s";
      jobs.send(
          target.formatted(ns(10), ns(25 + 2 * bytes) + 1),
          Pprof.of(0, 1, "alloc_space/bytes=" + bytes));
    }

    assertThat(jobs.totals("gos", "alloc_space")).isEqualTo(Map.of(0, 1.0, 1, 2.0));
    assertThat(placed("gos")).map(Fragment::startNs).containsExactly(ns(12) + 1, ns(14) + 1);
  }

  @Test
  void givesAllPartsOfALargePushOneSequence() throws Exception {
    StringBuilder stacks = new StringBuilder();
    LongStream.range(0, 2_000).forEach(i -> stacks.append("f".repeat(500) + i + " 1\n"));
    for (int attempt = 0; attempt < 2; attempt++) {
      jobs.send(ingest("large{env=a}", 0, 10), stacks.toString().getBytes(UTF_8));
    }

    assertThat(placed("large")).hasSizeGreaterThan(2).map(Fragment::sequence).containsOnly(0L);
    assertThat(jobs.totals("large", "samples")).isEqualTo(Map.of(0, 2_000.0));
    assertThat(jobs.get("large").at("/metadata/env").asText()).isEqualTo("a");
  }

  private static List<Fragment> placed(String job) {
    return jobs.placed.stream().filter(fragment -> fragment.job().equals(job)).toList();
  }
}
