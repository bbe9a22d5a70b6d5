package io.rankgrove.cli;

import static io.rankgrove.cli.ProfilesRouteIT.profile;
import static io.rankgrove.cli.SharedService.rankgrove;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Metric;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.Pprof;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same data counts once, and changed data is never missed, whichever way it takes. */
class CountedOnceIT {

  private final String job = SharedService.newJob("once");
  private final String route = "/jobs/" + job + "/profiles?wait";

  @TempDir Path directory;

  /** Each sends the one file of a directory. */
  enum Way {
    SERVER,
    KAFKA,
    WATCH
  }

  @ParameterizedTest
  @EnumSource
  void aFileCountsOnceUnderAnyNameAndItsLatestVersionWhateverItsTime(Way way) throws IOException {
    Path first = write("a/dump.json", profile(1));
    FileTime time = Files.getLastModifiedTime(first);
    send(way, first);
    Path copy = write("b/other.json.gz", Post.gzip(profile(1)));
    send(way, copy);
    assertThat(times()).isEqualTo(Map.of(0, 1.0));

    send(way, Files.setLastModifiedTime(write("a/dump.json", profile(2)), time));
    send(way, copy);
    assertThat(times()).isEqualTo(Map.of(0, 2.0));

    Path renamed = Files.move(first, first.resolveSibling("final.json"));
    send(way, renamed);
    send(way, Files.setLastModifiedTime(write("a/final.json", profile(4)), FileTime.fromMillis(1)));
    send(way, write("c/dump.json", profile(10)));
    send(way, renamed, "--rank=1");
    assertThat(times()).isEqualTo(Map.of(0, 14.0, 1, 4.0));
    assertThat(rankgrove("jobs").out()).containsPattern(job + " +complete");
  }

  @Test
  void aRunningWatchSeesAFileRewrittenWithItsSizeAndTime() throws Exception {
    Watching watch = new Watching(directory, job);
    for (int value : new int[] {1, 2, 1}) {
      Files.setLastModifiedTime(write("dump.json", profile(value)), FileTime.fromMillis(1_500));
      watch.pass(5);
      assertThat(times()).isEqualTo(Map.of(0, (double) value));
    }
    Files.move(directory.resolve("dump.json"), directory.resolve("renamed.json"));
    write("renamed (copy).json", profile(1));
    watch.pass(5);
    Files.delete(directory.resolve("renamed.json"));
    write("renamed (copy).json", profile(3));
    watch.pass(5);
    assertThat(times()).isEqualTo(Map.of(0, 3.0));
    assertThat(watch.warnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "&source=dump", "&rank=0"})
  void anUploadCountsOnceWithTheSameFileIngestedBeforeOrAfter(String parameters) throws Exception {
    Post.to(route + parameters, profile(1)).applied();
    ingest(write("a.json", profile(1)));
    ingest(write("b.json", profile(10)));
    Post.to(route, profile(10), "Idempotency-Key", "k").applied();
    assertThat(times()).isEqualTo(Map.of(0, 11.0));
  }

  @Test
  void copiesInOneDirectoryCountOnceAndEqualFilesOfTwoRanksForEach() throws IOException {
    Path original = ChildProcess.HOME.resolve("examples/timemory/components/wall.json");
    for (String name : List.of("wall.json", "wall copy.json", "wall (2).json")) {
      write("timemory/" + name, Files.readAllBytes(original));
    }
    ingest(directory.resolve("timemory"));
    assertThat(Totals.rows(directory.resolve("timemory")))
        .isEqualTo(Totals.rows("job:" + job))
        .isEqualTo(Totals.rows(original));

    byte[] stacks = "main 5\nmain;solve 1\n".getBytes(UTF_8);
    write("stacks/rank0.folded", stacks);
    write("stacks/rank0.folded.gz", Post.gzip(stacks));
    write("stacks/rank1.folded", stacks);
    ingest("--replace", directory.resolve("stacks"));
    assertThat(Totals.byRank(job, "samples")).isEqualTo(Map.of(0, 5.0, 1, 5.0));
    ingest(write("stacks/rank1.folded", "main 7\nmain;solve 1\n".getBytes(UTF_8)));
    assertThat(Totals.byRank(job, "samples")).isEqualTo(Map.of(0, 5.0, 1, 7.0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"rank%d/p.folded", "run%d/p.folded", "n%d.folded"})
  void equalFilesOfNumberedRanksOrRunsAreNoCopies(String name) throws IOException {
    byte[] stacks = "main 5\n".getBytes(UTF_8);
    Path first = write(name.formatted(4), stacks);
    Path second = write(name.formatted(8), stacks);

    assertThat(rankgrove("ingest", "--job", job, first, second).failedWith(2))
        .contains("separate runs or ranks of one");
  }

  @Test
  void heapProfilesInTwoDirectoriesAreNotTakenForOneProcess() throws IOException {
    Path first = write("rank0/heap", Pprof.heap(100, 60, 70));
    Path second = write("rank1/heap", Pprof.heap(200, 68, 90));

    assertThat(rankgrove("ingest", "--job", job, first, second).failedWith(2))
        .contains("separate runs or ranks of one");
  }

  @Test
  void timemorysOtherLayoutReplacesTheFirst() throws IOException {
    Path run = ChildProcess.HOME.resolve("examples/timemory/ranks_threads/per_rank");
    ingest(run.resolve("wall.json"));
    ingest(run.resolve("wall.tree.json"));
    assertThat(Totals.rows("job:" + job)).isEqualTo(Totals.rows(run.resolve("wall.tree.json")));
  }

  @Test
  void aTracesRangesCountOnceAndGoWithTheirVersion() throws IOException {
    String trace =
        "[{\"ph\": \"X\", \"name\": \"step\", \"pid\": 1, \"tid\": 1, \"ts\": %d, \"dur\": %<d}]";
    Path earlier = write("a.json", trace.formatted(100).getBytes(UTF_8));
    Path copy = Files.copy(earlier, directory.resolve("b.json"));
    ingest(earlier);
    Path later = write("a.json", trace.formatted(900).getBytes(UTF_8));
    ingest(later);
    assertThat(ingest(copy)).contains("left out");
    assertThat(timeline("job:" + job)).isEqualTo(timeline(later)).isNotEqualTo(timeline(copy));
  }

  @Test
  void aRewrittenFileLeavesTheRanksOfOtherPartitions() throws IOException {
    String trace =
        "{\"distributedInfo\": {\"rank\": %d}, \"traceEvents\": [{\"ph\": \"X\", \"name\": \"step\", \"pid\": 1, \"tid\": 1, \"ts\": 1, \"dur\": 50}]}";
    for (int rank = 0; rank < 200; rank += 40) {
      ingest(write("trace.json", trace.formatted(rank).getBytes(UTF_8)));
      assertThat(times()).isEqualTo(Map.of(rank, 50.0));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theLatestSnapshotCountsInEitherOrderAndPeriodsAdd(boolean latestFirst) throws Exception {
    List<byte[]> profiles =
        new ArrayList<>(
            List.of(
                Pprof.heap(100, 68 * Pprof.MB, 70),
                Pprof.of("main", 100, 0, Map.of("goroutine", 9L)),
                Pprof.of("sync.(*Mutex).Unlock", 100, 0, Map.of("contentions", 1L)),
                Pprof.of("runtime.chanrecv1", 101, 0, Map.of("contentions", 20L)),
                Pprof.cpu(100, 3),
                Pprof.cpu(110, 3),
                Pprof.of("runtime.chanrecv1", 201, 0, Map.of("contentions", 30L)),
                Pprof.of("sync.(*Mutex).Unlock", 200, 0, Map.of("contentions", 2L)),
                Pprof.of("main", 200, 0, Map.of("goroutine", 4L)),
                Pprof.heap(200, 68 * Pprof.MB, 90)));
    if (latestFirst) {
      Collections.reverse(profiles);
    }
    for (int at = 0; at < profiles.size(); at++) {
      if (at % 2 == 0) {
        ingest(write(at + ".pprof", profiles.get(at)));
      } else {
        Post.to(route, profiles.get(at), "Idempotency-Key", "key" + at).applied();
      }
    }
    ingest("--rank=1", write("other.pprof", Pprof.heap(150, 5, 6)));

    assertThat(Totals.byRank(job, "inuse_space")).isEqualTo(Map.of(0, 68e6, 1, 5.0));
    assertThat(Stream.of("alloc_space", "goroutine", "contentions", "cpu"))
        .map(metric -> Totals.byRank(job, metric).get(0))
        .containsExactly(90.0, 4.0, 32.0, 6.0);
  }

  @Test
  void aDirectoryOfSnapshotsGivesItsLatestOnEveryWay() throws Exception {
    Map<String, byte[]> files =
        Map.of("heap-a.pprof", Pprof.heap(200, 68, 90), "heap-b.pprof", Pprof.heap(100, 60, 70));
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      write(file.getKey(), file.getValue());
    }
    rankgrove("watch", "--once", "--job", job + "-watched", directory).succeeded();
    ingest(directory);
    Post.form(route.replace(job, job + "-form") + "&source=s", files).applied();

    assertThat(List.of(directory, "job:" + job, "job:" + job + "-watched", "job:" + job + "-form"))
        .map(Totals::rows)
        .containsOnly(Totals.rows(directory.resolve("heap-a.pprof")));
  }

  @Test
  void aPeriodsAllocationsAddWhileItsGaugesReplace() throws IOException {
    for (long second : new long[] {110, 100}) {
      write(
          "heap" + second,
          Pprof.of("main", second, 10, Map.of("inuse_space", second, "alloc_space", 7L)));
    }
    ingest("--rank=0", directory);
    assertThat(Totals.byRank(job, "inuse_space")).isEqualTo(Map.of(0, 110.0));
    assertThat(Totals.byRank(job, "alloc_space")).isEqualTo(Map.of(0, 14.0));
    assertThat(Totals.rows(directory).at("/0/values"))
        .isEqualTo(Totals.rows("job:" + job).at("/0/values"));
  }

  @ParameterizedTest
  @EnumSource
  void whatRelease01SentOfAFileIsReplaced(Way way) throws Exception {
    Path unchanged = write("a/dump.json", profile(1));
    Path rewritten = write("b/dump.json", profile(10));
    Path elsewhere = write("c/dump.json", profile(100));
    Files.setLastModifiedTime(rewritten, FileTime.from(Instant.now().plusSeconds(3600)));
    String host = InetAddress.getLocalHost().getHostName();
    sendFileAs01(host, unchanged, 0, 1);
    sendFileAs01(host, rewritten, 0, 10);
    sendFileAs01("login9", elsewhere, 0, 100);
    write("b/dump.json", profile(20));

    List.of(unchanged, rewritten, elsewhere).forEach(file -> send(way, file));
    assertThat(times()).isEqualTo(Map.of(0, 121.0));
    assertThat(rankgrove("jobs").out()).containsPattern(job + " .*size=8");

    sendFileAs01(host, unchanged, 0, 1);
    assertThat(times()).isEqualTo(Map.of(0, 121.0));
    sendFileAs01(host, Files.setLastModifiedTime(unchanged, FileTime.from(Instant.now())), 0, 2);
    assertThat(times()).isEqualTo(Map.of(0, 122.0));
    send(way, write("a/dump.json", profile(3)));
    assertThat(times()).isEqualTo(Map.of(0, 123.0));
  }

  @Test
  void aFileThatRelease01GaveToTwoRanksIsReplacedOnTheOneNamed() throws Exception {
    Path file = write("dump.json", profile(1));
    sendFileAs01(InetAddress.getLocalHost().getHostName(), file, 0, 1);
    sendFileAs01(InetAddress.getLocalHost().getHostName(), file, 1, 1);
    ingest("--rank=1", file);
    assertThat(times()).isEqualTo(Map.of(0, 1.0, 1, 1.0));
  }

  @Test
  void whatRelease01MadeOfUploadsIsReplaced() throws Exception {
    for (int value : new int[] {1, 2}) {
      String digest =
          HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(profile(value)));
      sendAs01(
          "upload:content:" + UUID.nameUUIDFromBytes(("profile=" + digest).getBytes(UTF_8)),
          0,
          0,
          value);
    }
    sendAs01("upload:key:" + UUID.nameUUIDFromBytes("k".getBytes(UTF_8)), 0, 0, 10);
    sendAs01("upload:source:" + UUID.nameUUIDFromBytes("s".getBytes(UTF_8)), 5, 0, 100);

    Post.to(route, profile(1)).applied();
    ingest(write("a.json", profile(2)));
    Post.to(route, profile(10), "Idempotency-Key", "k").applied();
    Post.to(route + "&source=s", profile(200)).applied();
    assertThat(times()).isEqualTo(Map.of(0, 213.0));
  }

  @Test
  void aRejectedVersionLeavesTheEarlierOneAndTheOtherFilesOfAWatch() throws IOException {
    SharedService.send(Fragments.of(Metric.exclusive("size", "bytes"), "main=1").job(job).build());
    write("rank0/a.json", profile(1));
    rankgrove("watch", "--once", "--job", job, directory).succeeded();
    write(
        "rank0/a.json",
        "[{\"frame\": {\"name\": \"main\"}, \"metrics\": {\"size\": 2}}]".getBytes(UTF_8));
    write("rank1/a.json", profile(5));
    assertThat(rankgrove("watch", "--once", "--job", job, directory).exitCode()).isEqualTo(2);
    assertThat(times()).isEqualTo(Map.of(0, 1.0, 1, 5.0));
  }

  @Test
  void noOptionIsIgnored() throws IOException {
    Path file = write("profiles/rank1/a.json", profile(1));
    ingest(file);
    ingest("--param=n=5", file);
    assertThat(rankgrove("jobs").out()).containsPattern(job + " .*n=5");
    assertThat(times()).isEqualTo(Map.of(0, 1.0));

    Path settings = write("kafka.properties", new byte[0]);
    for (String option :
        List.of("--component=wall_clock", "--topic-prefix=x", "--kafka-config=" + settings)) {
      String name = option.substring(0, option.indexOf('='));
      assertThat(rankgrove("ingest", "--job", job, option, file).failedWith(2)).contains(name);
      Run watch = rankgrove("watch", "--once", "--job", job, option, file.getParent());
      assertThat(watch.exitCode()).isEqualTo(2);
      assertThat(watch.err()).contains(name);
    }
    assertThat(
            rankgrove("watch", "--once", "--rank=2", directory.resolve("profiles")).failedWith(2))
        .contains("rank 1", "--rank");
    Path spool = Files.createDirectory(directory.resolve("spool"));
    SpoolFile segment = SpoolFile.create(spool, job, 0, 0).add(0).end();
    for (String option :
        List.of(
            "--rank=1",
            "--param=n=1",
            "--component=a",
            "--run=a",
            "--from=tau",
            "--limit=depth=9",
            "--interval=1s")) {
      assertThat(rankgrove("watch", "--once", option, spool).failedWith(2))
          .contains(option.substring(0, option.indexOf('=')));
    }
    assertThat(segment.path()).exists();
  }

  private void send(Way way, Path file, String... options) {
    Stream<Object> command =
        switch (way) {
          case SERVER -> Stream.of("ingest", file);
          case KAFKA -> Stream.of("ingest", file, "--bootstrap=" + SharedService.get().bootstrap());
          case WATCH -> Stream.of("watch", "--once", file.getParent());
        };
    rankgrove(
            Stream.concat(Stream.concat(command, Stream.of("--job", job)), Stream.of(options))
                .toArray())
        .succeeded();
  }

  private String ingest(Object... arguments) {
    return rankgrove(
            Stream.concat(Stream.of("ingest", "--job", job), Stream.of(arguments)).toArray())
        .succeeded()
        .err();
  }

  private void sendFileAs01(String host, Path file, int rank, int time) throws Exception {
    sendAs01(
        host + ":" + file.toRealPath(),
        Files.getLastModifiedTime(file).to(TimeUnit.NANOSECONDS),
        rank,
        time);
  }

  private void sendAs01(String source, long sequence, int rank, int time) throws Exception {
    SharedService.send(
        Fragments.of(Metric.exclusive("time", ""), "main=" + time)
            .job(job)
            .source(source)
            .sequence(sequence)
            .rank(rank)
            .cumulative(true)
            .last(true)
            .parameters(Map.of("size", "8"))
            .build());
    Post.to("/fragments?wait", InputRecords.revision(job, source, sequence)).applied();
  }

  private Path write(String name, byte[] content) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.write(file, content);
  }

  private Map<Integer, Double> times() throws IOException {
    return Totals.byRank(job, "time");
  }

  private static String timeline(Object source) {
    return rankgrove("timeline", source, "--format", "csv").succeeded().out();
  }
}
