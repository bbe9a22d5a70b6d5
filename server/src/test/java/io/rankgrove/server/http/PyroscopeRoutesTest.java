package io.rankgrove.server.http;

import static io.rankgrove.server.http.PushedJobs.PUSH;
import static io.rankgrove.server.http.PushedJobs.ingest;
import static io.rankgrove.server.http.PushedJobs.ns;
import static io.rankgrove.server.http.TestApi.json;
import static io.rankgrove.server.http.TestApi.problem;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The bodies, parameters and errors of Pyroscope's two protocols. */
class PyroscopeRoutesTest {
  private static final String TYPE = "Content-Type";
  private static final String PROTO = "application/proto";
  private static final int UPLOAD_BYTES = 1 << 20;
  private static PushedJobs jobs;

  @BeforeAll
  static void start() throws IOException {
    jobs = new PushedJobs(Limits.DEFAULT.with(Limit.UPLOAD_BYTES, UPLOAD_BYTES));
  }

  @AfterAll
  static void stop() {
    jobs.close();
  }

  @ParameterizedTest
  @CsvSource({
    "my.app.cpu, &sampleRate=50, my.app, cpu, 6",
    "my.service, &units=samples&sampleRate=0&future=x, my.service, cpu, 3",
    "waits.wall, '', waits, wall, 3",
    "made.alloc_space, &units=bytes, made, alloc_space, 300",
    "held.inuse_space, &units=bytes, held, inuse_space, 200",
    "mean, &units=objects&aggregationType=average, mean, objects, 200",
    "other.cpu{service_name=renamed}, '', renamed, cpu, 3"
  })
  void readsFoldedStacksByTheirTypeAndRate(
      String name, String more, String job, String metric, double total) throws Exception {
    jobs.send(ingest(name, 10, 20) + more, Pprof.gzip(bytes("\uFEFFa;b 150\r\na 50\r\n")));
    jobs.send(ingest(name, 0, 10) + more, bytes("a;b 100"));

    assertThat(jobs.totals(job, metric)).isEqualTo(Map.of(0, total));
  }

  @ParameterizedTest
  @CsvSource({
    "1790000010",
    "1790000010.0",
    "1790000010000",
    "1790000010000000",
    "1790000010000000000"
  })
  void takesATimeInAnyUnitAndAnIdleInterval(String until) throws Exception {
    jobs.send("/ingest?name=idle&until=" + until, new byte[0]);

    assertThat(jobs.placed.get(jobs.placed.size() - 1).endNs()).isEqualTo(ns(10));
  }

  @Test
  void countsEveryTypeOfGosAgentAndOnlyTheLatestLevels() throws Exception {
    for (long round : List.of(1L, 2L, 2L)) {
      String target = "/ingest?spyName=gospy&units=&from=%s&until=%s&name=go%%7Botel.scope.name=";
      String sdk = target.formatted(ns(15 * round) + 1, ns(15 * round + 15) + 1);
      jobs.form(
          sdk + "go%7D",
          Map.of("profile", Pprof.gzip(Pprof.of(0, 1, "cpu/nanoseconds=500000000"))));
      jobs.form(sdk + "go%7D", Map.of("profile", Pprof.of(0, 0, "goroutine/count=" + round)));
      jobs.form(
          sdk + "delta%7D",
          withConfig(
              Pprof.of(0, 0, "alloc_space/bytes=10", "inuse_space/bytes=" + 7 * round),
              "{'alloc_space':{'units':'bytes'},'inuse_space':{'aggregation':'average'}}"));
      for (String lock : List.of("mutex", "block")) {
        jobs.form(
            sdk + "delta%7D",
            withConfig(
                Pprof.of(0, 0, "delay/nanoseconds=1000000000"),
                "{'delay':{'display-name':'" + lock + "_duration'}}"));
      }
    }

    Map<String, Double> expected =
        Map.of(
            "cpu", 1.0,
            "goroutine", 2.0,
            "alloc_space", 20.0,
            "inuse_space", 14.0,
            "mutex_duration", 2.0,
            "block_duration", 2.0);
    for (Map.Entry<String, Double> metric : expected.entrySet()) {
      assertThat(jobs.totals("go", metric.getKey()))
          .as(metric.getKey())
          .isEqualTo(Map.of(0, metric.getValue()));
    }
    assertThat(jobs.get("go").at("/metadata/default_metric").asText()).isEqualTo("cpu");
    assertThat(jobs.get("go").get("warnings")).isEmpty();
  }

  @Test
  void subtractsThePreviousProfileFromCountsButNotFromLevels() throws Exception {
    for (long round = 1; round <= 2; round++) {
      jobs.form(
          ingest("previous", 10 * round, 10 * round + 10),
          Map.of("profile", heap(100 + 10 * round), "prev_profile", heap(90 + 10 * round)));
    }

    assertThat(jobs.totals("previous", "alloc_space")).isEqualTo(Map.of(0, 20.0));
    assertThat(jobs.totals("previous", "inuse_space")).isEqualTo(Map.of(0, 120.0));
  }

  @Test
  void keepsOneLevelWhenOnlyTheFirstProfileLacksThePrevious() throws Exception {
    jobs.form(ingest("first", 0, 10), Map.of("profile", heap(100)));
    jobs.form(ingest("first", 10, 20), Map.of("profile", heap(110), "prev_profile", heap(100)));

    assertThat(jobs.totals("first", "alloc_space")).isEqualTo(Map.of(0, 110.0));
    assertThat(jobs.totals("first", "inuse_space")).isEqualTo(Map.of(0, 110.0));
    assertThat(jobs.get("first").get("warnings")).isEmpty();
  }

  @Test
  void addsTheLevelsOfOneTimeAndDropsThoseOfLabelsThatAreNoLongerSent() throws Exception {
    String name = "regions.inuse_space{rank=0,region=%s}";
    for (int attempt = 0; attempt < 2; attempt++) {
      jobs.folded(name.formatted("a"), 0, 10, 100);
      jobs.folded(name.formatted("b"), 1, 11, 200);
    }
    assertThat(jobs.totals("regions", "inuse_space")).isEqualTo(Map.of(0, 300.0));
    assertThat(jobs.get("regions").get("warnings")).isEmpty();

    jobs.folded(name.formatted("c"), 10, 20, 40);
    jobs.folded(name.formatted("b"), 1, 11, 200);
    assertThat(jobs.totals("regions", "inuse_space")).isEqualTo(Map.of(0, 40.0));

    jobs.folded(name.formatted("a"), 9, 19, 2);
    assertThat(jobs.totals("regions", "inuse_space")).isEqualTo(Map.of(0, 42.0));
  }

  @Test
  void countsEqualPushesWithoutATimeEach() throws Exception {
    for (int samples : List.of(100, 200, 100)) {
      jobs.send("/ingest?name=undated", bytes("a " + samples));
      jobs.send("/ingest?name=undated.inuse_space", bytes("a " + samples));
    }

    assertThat(jobs.totals("undated", "cpu")).isEqualTo(Map.of(0, 4.0));
    assertThat(jobs.totals("undated", "inuse_space")).isEqualTo(Map.of(0, 100.0));
  }

  @Test
  void takesAStartOfZeroAsUnknown() throws Exception {
    jobs.send("/ingest?name=zero&from=0&until=" + ns(20), bytes("a 1"));

    assertThat(jobs.placed.get(jobs.placed.size() - 1).startNs()).isEqualTo(ns(5));
  }

  @Test
  void holdsAllProfilesOfARequestTogetherToTheLimitOnceUnpacked() throws Exception {
    byte[] series =
        Pprof.pushRequest(Pprof.padded(heap(1), UPLOAD_BYTES / 2), "", "service_name=a");

    jobs.send(PUSH, series, TYPE, PROTO);
    assertThat(error(Pprof.join(series, series), PROTO, 413)).contains("upload-bytes");
    assertThat(error(Pprof.pushRequest(heap(1), "", "__x=" + "x".repeat(70_000)), PROTO, 400))
        .contains("labels have 70,003 characters");
  }

  @ParameterizedTest
  @CsvSource({
    "counted, __name__=memory, 120",
    "subtracted, __delta__=false, 230",
    "deltaprof, __name__=godeltaprof_memory, 230"
  })
  void keepsCountsFromTheStartAsSuchUnlessTheSenderMadeDeltas(
      String job, String label, double total) throws Exception {
    for (long bytes : List.of(110L, 120L)) {
      byte[] request = Pprof.pushRequest(heap(bytes), "", "service_name=" + job, label);
      assertThat(
              jobs.send(PUSH, Pprof.gzip(request), TYPE, PROTO, "Content-Encoding", "gzip").body())
          .isEmpty();
    }

    assertThat(jobs.totals(job, "alloc_space")).isEqualTo(Map.of(0, total));
  }

  @Test
  void takesConnectsJsonAsTheSameRequestAsItsBinaryForm() throws Exception {
    byte[] profile = Pprof.of(ns(0), 1, "contentions/count=3");
    String request =
        "{'future':[{}],'series':[{'samples':[{'ID':'a','rawProfile':'%s'}],'annotations':null,'labels':[{'name':'service_name','value':'json'},{'name':'__name__','value':'mutex'}]}]}"
            .formatted(Base64.getUrlEncoder().withoutPadding().encodeToString(profile));

    HttpResponse<String> reply =
        jobs.send(PUSH, bytes(request), TYPE, "application/json; charset=utf-8");
    jobs.send(
        PUSH, Pprof.pushRequest(profile, "a", "service_name=json", "__name__=mutex"), TYPE, PROTO);

    assertThat(reply.body()).isEqualTo("{}");
    assertThat(reply.headers().firstValue(TYPE)).hasValue("application/json");
    assertThat(jobs.totals("json", "mutex_count")).isEqualTo(Map.of(0, 3.0));
  }

  @Test
  void turnsTheSamplesOfAFlightRecordingIntoTimeAndTakesOneWithNone(@TempDir Path files)
      throws Exception {
    String target = "&format=jfr&sampleRate=500&spyName=javaspy";
    jobs.form(ingest("java", 0, 10) + target, Map.of("jfr", recording(files, Duration.ZERO)));
    Map<String, byte[]> busy =
        Map.of("jfr", Pprof.gzip(recording(files, Duration.ofMillis(300))), "labels", bytes("x"));
    jobs.form(ingest("java", 10, 20) + target, busy);
    Map<Integer, Double> samples = jobs.totals("java", "ExecutionSample");
    jobs.form(ingest("java", 10, 20) + target, busy);

    assertThat(samples).containsOnlyKeys(0);
    assertThat(jobs.totals("java", "cpu")).isEqualTo(Map.of(0, samples.getOrDefault(0, 0.0) / 500));
  }

  @Test
  void dropsTheLiveObjectsWhenARecordingHasNone(@TempDir Path files) throws Exception {
    try (Recording recording = new Recording()) {
      recording.start();
      new LiveObject().commit();
      recording.dump(files.resolve("live.jfr"));
    }
    jobs.send(ingest("live", 0, 10) + "&format=jfr", Files.readAllBytes(files.resolve("live.jfr")));
    assertThat(jobs.totals("live", "LiveObject")).isEqualTo(Map.of(0, 64.0));

    jobs.send(ingest("live", 10, 20) + "&format=jfr", recording(files, Duration.ZERO));
    assertThat(jobs.totals("live", "LiveObject")).isEmpty();
  }

  /** As async-profiler writes it. */
  @Name("profiler.LiveObject")
  static final class LiveObject extends Event {
    long allocationSize = 64;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "from=1 | a 1 | 'name' is missing",
        "name=a%7Bb=c | a 1 | 'name' is 'a{b=c'; give the application's name",
        "name=a%7Bb%7D | a 1 | KEY=VALUE",
        "name=a%7Brank=-1%7D | a 1 | the label rank is '-1'",
        "name=a%7Brank=2000000%7D | a 1 | past the limit",
        "name=a&from=now-1h | a 1 | 'from' is 'now-1h'; give a Unix time",
        "name=a&until=99999999999999 | a 1 | give a Unix time",
        "name=a&from=20&until=10 | a 1 | not before 'from'",
        "name=a&sampleRate=fast | a 1 | samples per second",
        "name=a&format=trie | a 1 | give folded, pprof or jfr",
        "name=a | a;b | body: line 1",
        "name=a&format=pprof | a;b 1 | body: ",
        "name=a&format=jfr | a;b 1 | body: "
      })
  void refusesABadIngestRequestWithItsCause(String query, String body, String cause)
      throws Exception {
    assertThat(problem(jobs.post("/ingest?" + query, bytes(body)), 400)).contains(cause);
    assertThat(jobs.api.stored).isEmpty();
  }

  @Test
  void refusesABadPushWholeAndInConnectsForm() throws Exception {
    byte[] good = Pprof.pushRequest(heap(1), "", "service_name=good");
    byte[] cut = Pprof.pushRequest(Arrays.copyOf(heap(1), 30), "", "service_name=cut");

    assertThat(error(Pprof.join(good, cut), PROTO, 400))
        .startsWith("invalid_argument: profile_2: ");
    assertThat(error(Pprof.pushRequest(heap(1), ""), PROTO, 400)).contains("service_name");
    assertThat(
            error(bytes("{'series':[{'samples':[{'rawProfile':'?'}]}]}"), "application/json", 400))
        .contains("line 1", "Base64");
    assertThat(error(good, "application/grpc", 415)).startsWith("unimplemented");
    assertThat(error(Pprof.gzip(Pprof.pushRequest(heap(1), "x".repeat(UPLOAD_BYTES))), PROTO, 413))
        .startsWith("invalid_argument")
        .contains("upload-bytes");
    assertThat(jobs.api.stored).isEmpty();
  }

  @Test
  void answersADamagedPushWithoutAFaultOfItsOwn() throws Exception {
    byte[] sound = Pprof.pushRequest(heap(1), "id", "service_name=damaged", "rank=1");
    Random random = new Random(1);
    for (int round = 0; round < 60; round++) {
      byte[] damaged = sound.clone();
      damaged[random.nextInt(sound.length)] = (byte) random.nextInt();
      assertThat(jobs.post(PUSH, damaged, TYPE, PROTO).statusCode()).isIn(200, 400);
    }
    jobs.api.stored.clear();
  }

  @Test
  void holdsPushesToTheLimitAndToBackPressure() throws Exception {
    assertThat(problem(jobs.post("/ingest?name=a", new byte[UPLOAD_BYTES + 1]), 413))
        .contains("upload-bytes");
    long free = jobs.api.freeDataBytes.getAndSet(0);
    try {
      HttpResponse<String> refused = jobs.post("/ingest?name=a", bytes("a 1"));
      assertThat(problem(refused, 429)).contains("disk");
      assertThat(refused.headers().firstValue("Retry-After")).isPresent();
      assertThat(error(Pprof.pushRequest(heap(1), "", "service_name=a"), PROTO, 429))
          .startsWith("resource_exhausted");
    } finally {
      jobs.api.freeDataBytes.set(free);
    }
    assertThat(jobs.api.stored).isEmpty();
  }

  private static String error(byte[] body, String type, int status) throws Exception {
    HttpResponse<String> reply = jobs.post(PUSH, body, TYPE, type);
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(status);
    assertThat(reply.headers().firstValue(TYPE)).hasValue("application/json");
    return json(reply).get("code").asText() + ": " + json(reply).get("message").asText();
  }

  /** As the runtime writes it, with a count from the start. A larger one is later. */
  private static byte[] heap(long bytes) throws IOException {
    return Pprof.of(ns(bytes), 0, "alloc_space/bytes=" + bytes, "inuse_space/bytes=" + bytes);
  }

  private static Map<String, byte[]> withConfig(byte[] profile, String config) {
    return Map.of("profile", profile, "sample_type_config", bytes(config));
  }

  private static byte[] recording(Path directory, Duration busy) throws IOException {
    try (Recording recording = new Recording()) {
      if (!busy.isZero()) {
        recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(2));
      }
      recording.start();
      for (long end = System.nanoTime() + busy.toNanos(); System.nanoTime() < end; ) {
        Arrays.sort(new Random(end).ints(10_000).toArray());
      }
      recording.dump(directory.resolve("dump.jfr"));
    }
    return Files.readAllBytes(directory.resolve("dump.jfr"));
  }

  /** With apostrophes for JSON's quotes. */
  private static byte[] bytes(String text) {
    return text.replace('\'', '"').getBytes(UTF_8);
  }
}
