package io.rankgrove.cli;

import static io.rankgrove.cli.SharedService.rankgrove;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.cli.HttpsRelay.Mode;
import io.rankgrove.model.Metric;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Python package and examples, in processes of their own, against the whole pipeline. */
class PythonIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final ObjectMapper JSON = new ObjectMapper();

  private final String job = SharedService.newJob("python");
  private final Map<String, String> environment =
      new HashMap<>(
          Map.of(
              "RANKGROVE_JOB",
              job,
              "RANKGROVE_SERVER",
              SharedService.get().url(),
              "RANKGROVE_INTERVAL",
              "0.05"));

  @TempDir Path directory;

  @BeforeAll
  static void needPython() {
    Python.assume();
  }

  @Test
  void aKilledJobKeepsAllButItsLastInterval() throws IOException {
    String program =
        """
        import rankgrove, time
        with rankgrove.region("main"):
            for _ in range(100):
                with rankgrove.region("step"):
                    pass
            with rankgrove.region("hang"):
                time.sleep(600)
        """;
    environment.put("RANKGROVE_SPOOL", directory.toString());
    try (ChildProcess process = Python.start(environment, "-c", program)) {
      await().atMost(PATIENCE).until(this::spoolHasTheHang);
      process.kill();
    }

    rankgrove("watch", "--once", directory).succeeded();

    assertThat(totals("laps.time"))
        .containsOnly(entry("main", 0.0), entry("main/step", 100.0), entry("main/hang", 0.0));
    assertThat(totals("time").get("main/hang")).isPositive();
    assertThat(status().get("state").asText()).isNotEqualTo("complete");
    assertThat(rankgrove("ranks", "job:" + job, "--where-now").succeeded().out()).contains("hang");
  }

  @Test
  void aServerThatIsAwayInMidJobLosesAndDoublesNothing() throws Exception {
    Python.assume("_ssl");
    String program =
        """
        import os, rankgrove, sys, time
        steps = 0
        with rankgrove.region("main"):
            while not os.path.exists(sys.argv[1]):
                with rankgrove.region("step"):
                    time.sleep(0.002)
                steps += 1
        print(steps)
        """;
    Certificates certificates = Certificates.make(directory);
    Path end = directory.resolve("end");
    Run run;
    try (HttpsRelay relay = new HttpsRelay(certificates)) {
      environment.put("RANKGROVE_SERVER", relay.url());
      environment.put("RANKGROVE_TOKEN", HttpsRelay.TOKEN);
      environment.put("RANKGROVE_TLS_CA", certificates.certificate().toString());
      try (ChildProcess process = Python.start(environment, "-c", program, end)) {
        for (Mode mode : Mode.values()) {
          relay.become(mode);
          await().atMost(PATIENCE).until(() -> relay.requests() >= 3);
        }
        relay.become(Mode.WORKS);
        Files.createFile(end);
        run = process.awaitExit().succeeded();
      }
    }

    awaitComplete();

    assertThat(run.err()).contains("keeps the data").hasLineCount(1);
    assertThat(totals("laps.time"))
        .containsOnly(entry("main", 1.0), entry("main/step", Double.valueOf(run.out())));
    assertThat(status().at("/counters/repeated").asInt()).isPositive();
  }

  @Test
  void theTrainingExampleCountsItsWorkersForTheirRankAndCanBeReadBack() throws IOException {
    environment.put("WORLD_SIZE", "2");
    environment.put("RANKGROVE_RANGES", "compute=*ward,read");
    for (String rank : new String[] {"0", "1"}) {
      environment.put("RANK", rank);
      Path example = Python.EXAMPLES.resolve("train.py");
      Run run = Python.run(environment, example, "--epochs=2", "--steps=4").succeeded();
      assertThat(run.err()).isEmpty();
    }

    awaitComplete();

    assertThat(totals("laps.time"))
        .containsEntry("train", 2.0)
        .containsEntry("train/epoch/step/backward", 16.0)
        .containsEntry("train/epoch/load_batch/read", 16.0);
    assertThat(totals("samples (inc)")).containsEntry("train", 16.0 * 32);
    assertThat(status().get("ranksWithSeveralLives")).isEmpty();
    assertThat(status().at("/parameters/batch_size").asText()).isEqualTo("32");
    assertThat(rankgrove("timeline", "job:" + job, "--format", "csv").succeeded().out())
        .contains("compute", "read")
        .doesNotContain("epoch");
    assertThat(read("rows(job, collapse='all', where='samples > 0')", "[r['path'] for r in it]"))
        .isEqualTo("[('step',)]");
  }

  @Test
  void aTreeTooLargeForOneRecordArrivesWhole() throws IOException {
    String program =
        """
        import rankgrove
        rankgrove.start(interval=600)
        with rankgrove.region("main"):
            for n in range(1000):
                with rankgrove.region(str(n % 10)), rankgrove.region(f"{n:9000}"):
                    pass
        """;
    Python.run(environment, "-c", program).succeeded();

    awaitComplete();

    Map<String, Double> laps = totals("laps.time");
    assertThat(laps.size()).isEqualTo(1 + 10 + 1000);
    assertThat(laps.values().stream().mapToDouble(lap -> lap).sum()).isEqualTo(1 + 1000 + 1000);
  }

  @Test
  void theProducerAndTheConsumerNeedOnlyTheSchemas() throws IOException {
    Python.assume("fastavro", "confluent_kafka");
    String broker = "--bootstrap=" + SharedService.get().bootstrap();

    Python.run(environment, Python.EXAMPLES.resolve("produce.py"), job, "--ranks=70", broker)
        .succeeded();
    Run consumed = Python.run(environment, Python.EXAMPLES.resolve("consume.py"), job, broker);

    assertThat(consumed.succeeded().out())
        .contains(job + ": complete")
        .containsPattern("109.500 +213.000 on rank 69 +solve");
    assertThat(status().at("/counters/applied").asInt()).isEqualTo(210);
  }

  @Test
  void aJobBecomesADataFrame() throws IOException {
    Python.assume("pandas");
    ingestExample();

    assertThat(
            read(
                "dataframe(job, rank=0, collapse='threads')",
                "it.set_index('name')['laps.wall_clock']['main'], it.attrs['units']['wall_clock']"))
        .isEqualTo("1 sec");
  }

  @Test
  void manyJobsBecomeOneDataFrameInOneUnit() throws IOException {
    Python.assume("pandas");
    SharedService.send(
        Fragments.of(Fragments.TIME, "main=2")
            .job(job)
            .last(true)
            .parameters(Map.of("n", "10", "gcc", "13.10", "name", "a"))
            .metadata(Map.of("rankgrove.started", "1000", "cluster", "east"))
            .build(),
        Fragments.of(Metric.exclusive("time", "msec"), "main=3000", "main/io=500")
            .job(job + "@later")
            .last(true)
            .parameters(Map.of("n", "20", "gcc", "13.9"))
            .build());

    assertThat(
            read(
                "ensemble(job, metadata='cluster', collapse='all')",
                "it[['n', 'gcc', 'param.name', 'cluster', 'name', 'time']].fillna('').values.tolist(),"
                    + " it.attrs['units']['time']"))
        .isEqualTo(
            "[[10, '13.10', 'a', 'east', 'main', 2.0], [20, '13.9', '', '', 'main', 3.0],"
                + " [20, '13.9', '', '', 'io', 0.5]] sec");
    assertThat(read("ensemble(job + '#n=20')", "set(it.job) == {job + '@later'}"))
        .isEqualTo("True");
  }

  @Test
  void aJobBecomesAGraphFrame() throws IOException {
    Python.assume("hatchet");
    ingestExample();

    assertThat(
            read(
                "graphframe(job, collapse='threads')",
                "it.graph.roots[0].frame['name'], it.dataframe.shape[0], 'kernel' in it.tree()"))
        .isEqualTo("main 28 True");
    assertThat(
            read(
                "graphframe(job).filter(lambda row: row['name'] != 'work').filter([{'depth': 2}])",
                "sorted(set(it.dataframe['name'])), len(it.dataframe)"))
        .isEqualTo("['flush', 'kernel'] 8");
    assertThat(
            read(
                "graphframe(job).filter(lambda row: row['rank'] == 2)",
                "it.dataframe['wall_clock'].count(), 'kernel' in it.tree()"))
        .isEqualTo("7 True");
  }

  private void ingestExample() {
    Path file = ChildProcess.HOME.resolve("examples/timemory/ranks_threads/per_thread/wall.json");
    rankgrove("ingest", "--job", job, file).succeeded();
  }

  /** Calls a function of the package, and prints an expression of its result {@code it}. */
  private String read(String call, String printed) throws IOException {
    String program =
        "import rankgrove; job = rankgrove.job(); it = rankgrove.%s; print(%s)"
            .formatted(call, printed);
    return Python.run(environment, "-c", program).succeeded().out().strip();
  }

  private boolean spoolHasTheHang() throws IOException {
    try (var files = Files.newDirectoryStream(directory)) {
      for (Path file : files) {
        // A second mention means that the first flush with it has been written whole.
        if (Files.readString(file, ISO_8859_1).matches("(?s).*hang.*hang.*")) {
          return true;
        }
      }
    }
    return false;
  }

  private void awaitComplete() throws IOException {
    await()
        .atMost(PATIENCE)
        .ignoreExceptionsInstanceOf(IOException.class)
        .until(() -> status().get("state").asText().equals("complete"));
    assertThat(status().at("/counters/rejected").asInt()).isZero();
  }

  private JsonNode status() throws IOException {
    URI address = URI.create(SharedService.get().url() + "/api/v1/jobs/" + job);
    try (var reply = address.toURL().openStream()) {
      return JSON.readTree(reply);
    }
  }

  /** A column by path, over all ranks and threads. */
  private Map<String, Double> totals(String column) throws IOException {
    Run shown = rankgrove("show", "job:" + job, "--collapse", "all", "--format", "json");
    Map<String, Double> totals = new HashMap<>();
    for (JsonNode row : JSON.readTree(shown.succeeded().out()).get("rows")) {
      StringJoiner path = new StringJoiner("/");
      row.get("path").forEach(label -> path.add(label.asText()));
      totals.put(path.toString(), row.get("values").path(column).asDouble(Double.NaN));
    }
    return totals;
  }
}
