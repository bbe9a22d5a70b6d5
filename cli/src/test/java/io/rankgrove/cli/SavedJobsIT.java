package io.rankgrove.cli;

import static io.rankgrove.cli.SharedService.newJob;
import static io.rankgrove.cli.SharedService.rankgrove;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.Restoration;
import io.rankgrove.schemas.internal.SpoolFormat;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.Pprof;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A job on the server, its saved file, the job restored from that, and the spool that it came from
 * give the same answers. The job has 70 ranks in several partitions and ran for 20 minutes.
 */
class SavedJobsIT {
  private static final String JOB = newJob("saved");
  private static final String RESTORED = newJob("restored");
  private static final Path TIMEMORY =
      Path.of(System.getProperty("rankgrove.home"), "examples/timemory");
  private static final long STEP_NS = 100_000_000_000L;

  @TempDir static Path directory;
  private static Path spool;
  private static Path file;

  @BeforeAll
  static void runSaveAndRestore() throws IOException {
    spool = Files.createDirectory(directory.resolve("spool"));
    long startNs = (Instant.now().getEpochSecond() / 100 - 13) * STEP_NS;
    for (int rank = 0; rank < 70; rank++) {
      SpoolFile segment = SpoolFile.create(spool, JOB, rank, 0);
      for (int step = 0; step < 12; step++) {
        long fromNs = startNs + step * STEP_NS;
        segment.append(SpoolFormat.frames(InputRecords.of(delta(rank, step, fromNs))));
        Track busy = Track.builder("mpi").add(fromNs, fromNs + (rank + 1) * STEP_NS / 100).build();
        segment.append(
            SpoolFormat.frames(
                InputRecords.of(
                    TimeRanges.builder(JOB, "source", step).rank(rank).tracks(busy).build())));
      }
    }
    assertThat(rankgrove("ingest", spool).succeeded().err()).contains("job:" + JOB);
    file = export(JOB);
    rankgrove("ingest", "--job", RESTORED, file).succeeded();
  }

  static Stream<String> questions() {
    return Stream.concat(
        Stream.of(
                "tree",
                "json",
                "csv",
                "folded",
                "dot",
                "hatchet",
                "literal",
                "compact",
                "timemory",
                "timemory-tree",
                "html")
            .map(format -> "show --format " + format),
        Stream.of(
            "show --last 200s --format json",
            "show --since start+100s --until 10m --format json",
            "show --rank 40 --thread 0",
            "ranks --format json --stale-after 1h",
            "ranks --path solve --stale-after 1h",
            "ranks --where-now --format json --stale-after 1h",
            "timeline --format json",
            "timeline --rank 33"));
  }

  @ParameterizedTest
  @MethodSource("questions")
  void everyViewGivesTheServersAnswer(String question) {
    String answer = ask(question, "job:" + JOB);

    assertThat(ask(question, file)).as("the file").isEqualTo(answer);
    assertThat(ask(question, "job:" + RESTORED)).as("restored").isEqualTo(answer);
    assertThat(ask(question, spool)).as("the spool").isEqualTo(answer);
  }

  @Test
  void theFileCanBeUploadedAsASourceAndRestoredOverHttp() throws IOException, InterruptedException {
    String other = newJob("restored");
    String history = "history?path=solve";
    String answer = get("jobs/" + JOB + "/" + history);
    String form = "--b\r\nContent-Disposition: form-data; name=\"p\"; filename=\"p\"\r\n\r\n";

    assertThat(answer).contains("\"points\"");
    assertThat(
            post(
                history + "&source=upload:p",
                "multipart/form-data; boundary=b",
                form,
                "\r\n--b--\r\n"))
        .isEqualTo(answer);
    post("jobs/" + other + "/profiles?wait=true", "application/octet-stream", "", "");
    assertThat(get("jobs/" + other + "/" + history)).isEqualTo(answer);
    String noChange =
        rankgrove("diff", "job:" + JOB, "job:" + JOB, "--format=csv").succeeded().out();
    assertThat(rankgrove("diff", file, "job:" + JOB, "--format=csv").succeeded().out())
        .isEqualTo(noChange);
    assertThat(rankgrove("diff", spool, "job:" + JOB, "--format=csv").succeeded().out())
        .isEqualTo(noChange);
    assertThat(Run.rankgrove("diff", file, spool, "--format=csv").succeeded().out())
        .isEqualTo(noChange);
  }

  @Test
  void restoringTwiceChangesNothingAndTheStatusIsTheOriginals() {
    assertThat(rankgrove("ingest", "--job", RESTORED, file).succeeded().err())
        .contains("unchanged");

    assertThat(timeless(get("jobs/" + RESTORED))).isEqualTo(timeless(get("jobs/" + JOB)));
    assertThat(SharedService.get().merger().writtenMs(RESTORED).orElseThrow())
        .as("the time that expiry counts from")
        .isGreaterThan(SharedService.get().merger().status(RESTORED).orElseThrow().updatedMs());
  }

  @Test
  void aSavedJobNeverAddsToOtherData() throws IOException {
    String job = newJob("files");
    Path profiles = TIMEMORY.resolve("worker_siblings");
    rankgrove("ingest", "--job", job, profiles).succeeded();
    JsonNode rows = rows("job:" + job);
    Path saved = export(job);

    assertThat(rankgrove("ingest", saved).err()).contains("holds other data", "--replace");
    assertThat(get("jobs/" + job)).contains("\"rejected\":0");
    assertThat(rows("job:" + job)).isEqualTo(rows);
    rankgrove("ingest", "--replace", saved).succeeded();
    assertThat(rankgrove("ingest", "--job", job, profiles).err()).contains("takes no more data");
    assertThat(rankgrove("ingest", "--job", job, file).exitCode()).isEqualTo(2);
    JsonRoundTripTest.assertSame(rows("job:" + job), rows);
    JsonRoundTripTest.assertSame(rows(saved), rows);
  }

  @Test
  void aNameIsSavedAsItsLatestRunWhichKeepsItsFailureAndItsPlaceAmongRuns() throws IOException {
    String name = newJob("runs");
    Fragment.Builder work = Fragments.of(Fragments.TIME, "main=1");
    SharedService.send(
        work.job(name + "@z").span(STEP_NS, 2 * STEP_NS).last(true).build(),
        work.job(name + "@a")
            .span(3 * STEP_NS, 4 * STEP_NS)
            .metadata(Map.of(Fragment.FAILURE, "abort:42"))
            .build());
    Path latest = export(name);
    rankgrove("ingest", "--replace", export(name + "@prev")).succeeded();

    assertThat(ask("show", latest))
        .contains(name + "@a: failed", "MPI_Abort with code 42")
        .isEqualTo(ask("show", "job:" + name));
    assertThat(Run.rankgrove("diff", export(name + "@z"), latest, "--fail-above", 5).exitCode())
        .isEqualTo(2);
  }

  @Test
  void aDirectoryTakesEveryJobOfANameAndTheyComeBackUnderTheirOwnNames() throws IOException {
    String name = newJob("backup");
    Fragment.Builder work = Fragments.of(Fragments.TIME, "main=1").last(true);
    SharedService.send(
        work.job(name).span(STEP_NS, 2 * STEP_NS).build(),
        work.job(name + "@two words").span(3 * STEP_NS, 4 * STEP_NS).build());
    Path backup = Files.createDirectory(directory.resolve("backup"));

    rankgrove("jobs", "export", name + "@*", "-o", backup).succeeded();
    rankgrove("jobs", "delete", name + "@*").succeeded();
    Map<String, String> variables =
        Map.of("RANKGROVE_SERVER", SharedService.get().url(), "RANKGROVE_JOB", name + "-other");
    Run.rankgrove(variables, new byte[0], "ingest", backup).succeeded();

    assertThat(backup.toFile().list())
        .containsExactlyInAnyOrder(name + ".rankgrove", name + "@two words.rankgrove");
    assertThat(rankgrove("jobs").out())
        .contains(name + " ", name + "@two words")
        .doesNotContain(name + "-other");
    Path plain = backup.resolve(name + ".rankgrove");
    assertThat(rankgrove("ingest", "--replace", "--job", name + "@", plain).succeeded().err())
        .contains("Ready to query as job:" + name + "@\n");
    assertThat(rankgrove("jobs").out()).doesNotContain(name + "@ ");
  }

  @Test
  void aJobOfFilesIsSavedWithoutTheirEarlierVersionsAndSnapshots(@TempDir Path files)
      throws IOException {
    String job = newJob("traced");
    Path trace = files.resolve("trace.json");
    for (int duration : new int[] {100, 900}) {
      Files.writeString(
          trace,
          "[{\"ph\": \"X\", \"name\": \"step\", \"pid\": 1, \"tid\": 1, \"ts\": 1, \"dur\": %d}]"
              .formatted(duration));
      Path heap = Files.write(files.resolve("heap" + duration), Pprof.heap(duration, duration, 1));
      rankgrove("ingest", "--job", job, trace).succeeded();
      rankgrove("ingest", "--job", job, heap).succeeded();
    }
    JsonNode rows = rows("job:" + job);
    Path saved = export(job);
    rankgrove("ingest", "--replace", saved).succeeded();

    assertThat(Totals.byRank(job, "inuse_space")).isEqualTo(Map.of(0, 900.0));
    for (Object source : List.of(saved, "job:" + job)) {
      JsonRoundTripTest.assertSame(rows(source), rows);
      assertThat(ask("timeline --format csv", source))
          .isEqualTo(ask("timeline --format csv", trace));
    }
  }

  @Test
  void aSpoolNeitherDeletesNorRestores(@TempDir Path other) throws IOException {
    String job = newJob("spooled");
    String absent = newJob("absent");
    SpoolFile segment = SpoolFile.create(other, job, 0, 0).add(0, 1);
    segment.append(
        SpoolFormat.frames(
            List.of(InputRecords.deletion(job), Restoration.check(absent, 1).encode())));

    assertThat(rankgrove("ingest", other).succeeded().err())
        .contains("a spool cannot delete")
        .doesNotContain(absent);
    assertThat(Totals.byRank(job, "time")).isEqualTo(Map.of(0, 2.0));
  }

  @Test
  void aRevisionCannotMarkAJobAsRestored() throws Exception {
    String job = newJob("marked");
    byte[] revision = InputRecords.revision(job, "rankgrove.restored", 1);

    assertThat(Post.to("/fragments?wait", revision).json().at("/rejections/0/message").asText())
        .contains("reserved");
  }

  @Test
  void aDamagedFileErasesNothing() throws IOException {
    byte[] whole = Files.readAllBytes(file);
    Path cut = Files.write(directory.resolve("cut"), Arrays.copyOf(whole, whole.length - 40));

    assertThat(rankgrove("ingest", "--replace", "--job", RESTORED, cut).failedWith(2))
        .contains("cut short");
    assertThat(rows("job:" + RESTORED)).isEqualTo(rows(file));
    assertThat(rankgrove("jobs", "export", "no-such-job", "-o", cut).failedWith(2))
        .contains("no job");
    assertThat(cut).hasSize(whole.length - 40);
  }

  @Test
  void savedJobsMakeTheSameScalingModel() throws IOException {
    String prefix = newJob("scale");
    Path study = Files.createDirectory(directory.resolve("study"));
    for (int size = 2; size <= 32; size *= 2) {
      String job = prefix + "-n" + size;
      SharedService.send(
          Fragments.of(Fragments.TIME, "main=" + size * size)
              .job(job)
              .parameters(Map.of("n", "" + size))
              .last(true)
              .build());
      rankgrove("jobs", "export", job, "-o", study.resolve(job + ".rankgrove")).succeeded();
    }

    assertThat(Run.rankgrove("model", study, "--format=csv").succeeded().out())
        .contains("n^2")
        .isEqualTo(rankgrove("model", "job:" + prefix + "-n*", "--format=csv").succeeded().out());
  }

  /** Values are multiples of 20, so that their shares of windows add up exactly in any order. */
  private static Fragment delta(int rank, int step, long fromNs) {
    String region = step < 3 ? "setup" : step < 10 || rank == 40 ? "solve" : "MPI_Barrier";
    double[] values = {20, rank == 40 ? 160 : 80};
    double[] calls = {0, step < 10 ? 20 : 0};
    MetricColumn column =
        MetricColumn.of(Fragments.TIME, values).with(Field.LAPS, calls).with(Field.COUNT, calls);
    for (Field statistic : List.of(Field.SUM, Field.SUM_OF_SQUARES, Field.MIN, Field.MAX)) {
      column = column.with(statistic, values);
    }
    return Fragments.of(Fragments.TIME, "main/" + region + "=0")
        .columns(column)
        .job(JOB)
        .rank(rank)
        .rankCount(71)
        .host("node" + rank / 10)
        .parameters(Map.of("size", "128"))
        .sequence(step)
        .span(fromNs, fromNs + STEP_NS)
        .openNode(1)
        .last(rank == 69 && step == 11)
        .build();
  }

  private static Path export(String job) {
    Path saved = directory.resolve(job + ".rankgrove");
    rankgrove("jobs", "export", job, "-o", saved).succeeded();
    return saved;
  }

  /** Files are read without the server's address. */
  private static String ask(String question, Object source) {
    List<Object> words = new ArrayList<>(List.of(question.split(" ", -1)));
    words.add(1, source);
    return timeless(
        source instanceof Path
            ? Run.rankgrove(words.toArray()).succeeded().out()
            : withoutLag(() -> rankgrove(words.toArray()).succeeded().out()));
  }

  /** On a busy machine the server warns, for a while, that it is behind. */
  private static String withoutLag(Callable<String> answer) {
    return Awaitility.await()
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofMinutes(1))
        .until(answer, text -> !text.contains("the merger is"));
  }

  /** Without what depends on when it is asked, and on the job's name. */
  private static String timeless(String answer) {
    // An HTML file's verdict says which ranks have been quiet for 30 s.
    return answer
        .replaceFirst("(?s)id=\"ranks\">.*id=\"profile\">", "")
        .replaceAll("(\"(?:age|mergerBehind)Ms\": ?)\\d+|updated \\d+ \\w+ ago", "$10")
        .replace("stalled", "running")
        .replace(RESTORED, JOB);
  }

  private static JsonNode rows(Object source) throws IOException {
    return new ObjectMapper().readTree(ask("show --format json", source)).get("rows");
  }

  private static URI api(String path) {
    return URI.create(SharedService.get().url() + "/api/v1/" + path);
  }

  private static String get(String path) {
    return withoutLag(
        () -> {
          try (InputStream in = api(path).toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
          }
        });
  }

  private static String post(String path, String type, String beforeFile, String afterFile)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(api(path))
            .header("Content-Type", type)
            .POST(
                HttpRequest.BodyPublishers.concat(
                    HttpRequest.BodyPublishers.ofString(beforeFile),
                    HttpRequest.BodyPublishers.ofFile(file),
                    HttpRequest.BodyPublishers.ofString(afterFile)))
            .build();
    HttpResponse<String> response =
        HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return response.body();
  }
}
