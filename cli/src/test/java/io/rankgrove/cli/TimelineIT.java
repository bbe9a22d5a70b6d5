package io.rankgrove.cli;

import static io.rankgrove.cli.SharedService.rankgrove;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.intake.IntakeReport;
import io.rankgrove.model.Counters;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import io.rankgrove.testing.RangeScenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Time ranges go through a real broker and RocksDB, and are read over HTTP. */
class TimelineIT extends TimelineContract {
  private final Map<Path, String> jobs = new HashMap<>();

  @TempDir Path directory;

  @Override
  String timeline(Path traces, String... options) {
    if (!jobs.containsKey(traces)) {
      jobs.put(traces, newJob());
      rankgrove("ingest", "--job", jobs.get(traces), traces).succeeded();
    }
    return ask(jobs.get(traces), Stream.concat(Stream.of("--format=json"), Stream.of(options)))
        .out();
  }

  @Override
  Function<Map<String, String>, String> timelines(List<TimeRanges.Builder> records) {
    List<TimeRanges> built = records.stream().map(TimeRanges.Builder::build).toList();
    SharedService.sendRanges(built);
    return options -> ask(built.get(0).job(), options).out();
  }

  @Override
  String newJob() {
    return SharedService.newJob("timeline");
  }

  @Test
  void shuffledRepeatedAndSplitRecordsGiveTheAnswersOfTheHeapUntilTheJobIsDeleted() {
    String job = newJob();
    List<TimeRanges> records = RangeScenario.generate(job, 3).records();
    Counters expected = RangeScenario.generate(job, 3).merged().status().counters();

    IntakeReport report = SharedService.sendRanges(records);

    assertThat(new Counters(report.applied(), report.repeated(), 0)).isEqualTo(expected);
    for (String mode : List.of("load", "ranges", "summary")) {
      Map<String, String> options = Map.of(mode, "", "format", "csv", "overlap", "nccl,io");
      assertThat(ask(job, options).out()).isEqualTo(TimelineInMemoryTest.answer(records, options));
    }
    rankgrove("jobs", "delete", job).succeeded();
    Track later = Track.builder("later").add(5, 9).build();
    SharedService.sendRanges(List.of(TimeRanges.builder(job, "life0", 0).tracks(later).build()));
    assertThat(ask(job, Stream.of("--ranges")).out())
        .isEqualTo("rank,category,startNs,endNs\n0,later,0,4\n");
  }

  @Test
  void aRewrittenTraceReplacesItsRangesAlsoOnARankThatItNoLongerHas() throws IOException {
    String job = newJob();
    Path file =
        Files.writeString(directory.resolve("trace.json"), TimelineCommandTest.trace(0, 100));
    rankgrove("ingest", "--job", job, file).succeeded();
    assertThat(rankgrove("ingest", "--job", job, file).succeeded().err()).contains("unchanged");

    Files.writeString(file, TimelineCommandTest.trace(1, 300));
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().plusSeconds(5)));
    rankgrove("ingest", "--job", job, file).succeeded();

    assertThat(ask(job, Stream.of("--load", "--format=csv")).out())
        .isEqualTo(rankgrove("timeline", file, "--load", "--format=csv").out())
        .doesNotContain("\n0,");
  }

  @Test
  void aLongJobIsCoarsenedAsOnTheHeapAndSaysSo() {
    String job = newJob();
    Random random = new Random(1);
    List<TimeRanges> records = new ArrayList<>();
    for (int flush = 0; flush < 30; flush++) {
      Track.Builder calls = Track.builder("mpi");
      for (int i = 0; i < 10_000; i++) {
        long startNs = RangeScenario.EPOCH_NS + flush * 1_000_000_000L + i * 100_000L;
        calls.add(startNs, startNs + random.nextInt(50_000), i % 2 == 0 ? "MPI_Send" : "MPI_Recv");
      }
      records.add(TimeRanges.builder(job, "live", flush).tracks(calls.build()).build());
    }
    SharedService.sendRanges(records);
    Map<String, String> options = Map.of("format", "csv", "bins", "3", "define", "sends=Send");

    Run whole = ask(job, options);

    assertThat(whole.out()).isEqualTo(TimelineInMemoryTest.answer(records, options));
    assertThat(whole.err()).contains("warning: up to ", "rank 0 are coarsened to a sample every");
    assertThat(ask(job, Stream.of("--last=5s", "--format=json")).out())
        .contains("\"resolutionNs\":1,", "\"warnings\":[]");
  }

  @Test
  void anUploadedTraceAndRangesPostedAsJsonAreAnswered() throws Exception {
    String job = newJob();
    String ranges =
        """
        {"job": "%s", "source": "c81f02", "sequence": 0,
         "windowStartNs": 1798000000000000000, "windowEndNs": 1798000000000000010,
         "tracks": [{"category": "io", "starts": [1798000000000000001], "ends": [1798000000000000004]}]}
        """;

    Post upload =
        Post.form(
            "/timeline?source=upload:file&category=nccl&bins=2",
            Map.of("trace.json", TimelineCommandTest.trace(0, 100).getBytes(UTF_8)));
    Post posted =
        Post.to(
            "/fragments?wait",
            ranges.formatted(job).getBytes(UTF_8),
            "Content-Type",
            "application/json");

    assertThat(upload.json().at("/rows/0/percent")).hasToString("[50.0,50.0]");
    assertThat(posted.applied()).isOne();
    assertThat(ask(job, Stream.of("--ranges")).out()).endsWith("\n0,io,1,4\n");
  }

  private static Run ask(String job, Map<String, String> options) {
    Map<String, String> all = new HashMap<>(options);
    all.putIfAbsent("format", "json");
    return ask(
        job,
        all.entrySet().stream()
            .map(o -> "--" + o.getKey() + (o.getValue().isEmpty() ? "" : "=" + o.getValue())));
  }

  private static Run ask(String job, Stream<String> options) {
    return rankgrove(Stream.concat(Stream.of("timeline", "job:" + job), options).toArray())
        .succeeded();
  }
}
