package io.rankgrove.readers.internal.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Outcome;
import io.rankgrove.model.Shape;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.assemble.FrameAssembler;
import io.rankgrove.model.internal.heap.HeapJob;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobHistory;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.model.internal.read.JobStretch;
import io.rankgrove.model.internal.read.OpenCall;
import io.rankgrove.model.internal.read.OpenPaths;
import io.rankgrove.model.internal.read.RangePart;
import io.rankgrove.model.internal.read.RangeSnapshot;
import io.rankgrove.model.internal.read.RankLoads;
import io.rankgrove.model.internal.saved.SavedPiece;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import io.rankgrove.readers.Mutations;
import io.rankgrove.readers.Reading;
import io.rankgrove.readers.Samples;
import io.rankgrove.schemas.internal.SavedJobFile;
import io.rankgrove.schemas.internal.SpoolFormat;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.RangeScenario;
import io.rankgrove.testing.RankSecond;
import io.rankgrove.testing.SampledFragments;
import io.rankgrove.testing.Scenario;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SavedJobTest {
  private static final long START_MS = 1_798_000_020_000L;
  private static final long NS_PER_MS = 1_000_000;
  private static final int FIRST_FRAME = 12;

  @TempDir Path directory;

  @Test
  void shouldGiveBackEveryNumberAndTheStatusOfRandomJobs() throws IOException {
    for (long seed = 0; seed < 25; seed++) {
      HeapJob job = newJob(Limits.DEFAULT);
      long arrivalMs = START_MS;
      job.add(Fragments.of(Metric.exclusive("steps", ""), "main=1").build(), arrivalMs);
      for (Fragment fragment : Scenario.generate("job", seed).fragments()) {
        job.add(fragment, arrivalMs += 20_000);
      }
      RangeScenario.generate("job", seed).records().forEach(ranges -> job.add(ranges, START_MS));

      JobData saved = read(save(job));
      assertThat(answers(saved)).as("seed %d", seed).isEqualTo(answers(job));
      assertThat(ranksOverTime(saved)).as("seed %d", seed).isEqualTo(ranksOverTime(job));
    }
  }

  @Test
  void shouldKeepBookmarksEdgesCoarseRangesAndRivalUnits() throws IOException {
    HeapJob job = unusualJob();

    JobData saved = read(save(job));

    assertThat(answers(saved)).isEqualTo(answers(job));
    assertThat(ranksOverTime(saved)).isEqualTo(ranksOverTime(job));
    assertThat(answers(read(save(saved)))).as("saved again").isEqualTo(answers(job));
  }

  @ParameterizedTest
  @ValueSource(strings = {"abort:42 1798000031000", "exception:a B 7 12", "exit:3", "power cut"})
  void shouldKeepHowARankDied(String report) throws IOException {
    HeapJob job = unusualJob();
    job.add(
        Fragment.builder("job", "source", 2).metadata(Map.of(Fragment.FAILURE, report)).build(),
        START_MS + 32_000);

    assertThat(job.status().state()).isEqualTo(JobState.FAILED);
    assertThat(answers(read(save(job)))).isEqualTo(answers(job));
  }

  @Test
  void shouldKeepWhatIsSampledAndAnOpenCall() throws IOException {
    HeapJob job = newJob(Limits.DEFAULT);
    job.add(
        SampledFragments.delta(0, 0, "program > ~main > MPI_Recv=1")
            .metadata(Map.of(Fragment.OPEN_CALL, "peer=1;tag=7"))
            .build(),
        START_MS);

    JobData saved = read(save(job));

    assertThat(answers(saved)).isEqualTo(answers(job));
    assertThat(OpenPaths.of(saved, Duration.ofMinutes(1)).groups().get(0).calls())
        .containsExactly(new OpenCall(0, 0, "1", "7", "", ""));
  }

  @Test
  void shouldKeepThatAJobWasHung() throws IOException {
    HeapJob job = HeapJob.asServedAt("job", Limits.DEFAULT, START_MS, Duration.ofMinutes(1));
    job.add(RankSecond.receivingFrom(1).delta("job", 0, 2, 0, START_MS), START_MS);
    JobStatus hung = job.status().hung("ranks 0-1 are in a deadlock");
    JobData served =
        new JobData() {
          @Override
          public JobSnapshot open(Scope scope) {
            return new JobSnapshot(hung, true, job.open(scope).parts());
          }

          @Override
          public JobSnapshot history(HistoryQuery query) {
            return job.history(query);
          }

          @Override
          public RangeSnapshot ranges(Scope scope) {
            return job.ranges(scope);
          }
        };

    assertThat(Reading.job(save(served)).status()).isEqualTo(hung);
    assertThat(Reading.job(save(read(save(served)))).status().state()).isEqualTo(JobState.HUNG);
  }

  @Test
  void shouldKeepTheLoadsOfAFurtherThread() throws IOException {
    HeapJob job = newJob(Limits.DEFAULT);
    job.add(
        RankSecond.working(0.75).delta("job", 0, 1, 0, START_MS).toBuilder().thread(3).build(),
        START_MS);

    RankLoads.Rank saved = RankLoads.of(read(save(job)), Stretch.WHOLE).ranks().get(0);

    assertThat(saved.thread()).isEqualTo(3);
    assertThat(saved.waiting()).containsExactly(0.25);
  }

  @Test
  void shouldSplitWhatDoesNotFitOneRecord() throws IOException {
    HeapJob job = newJob(Limits.DEFAULT);
    for (int rank = 0; rank < 2; rank++) {
      job.add(
          Fragments.tree(rank == 0 ? 40_000 : 1, node -> node / 8)
              .span((START_MS - 4_000) * NS_PER_MS, START_MS * NS_PER_MS)
              .rank(rank)
              .metadata(Map.of("note" + rank, "x".repeat(200_000)))
              .build(),
          START_MS);
    }

    InMemoryJob saved = Reading.job(save(job));

    assertThat(Samples.total(saved.frame(), "time")).isEqualTo(40_001);
    assertThat(ranksOverTime(saved.data())).isEqualTo(ranksOverTime(job));
    assertThat(saved.status()).isEqualTo(job.status());
  }

  /** The file never changes, since users have such files. */
  @Test
  void shouldReadFormat1() throws IOException {
    Path file = Samples.copy("format1.rankgrove", directory);
    InMemoryJob saved = Reading.job(file);

    // This file does not say when its job ended, and has no history of single ranks.
    assertThat(answers(saved.data()))
        .usingRecursiveComparison()
        .ignoringFieldsMatchingRegexes(".*endedMs", ".*ranksFromMs")
        .isEqualTo(answers(unusualJob()));
    assertThat(Reading.column(file, "time [sec]"))
        .containsEntry("0.0 main/solve", 6.0)
        .containsEntry("0.3 main/solve/task", 7.0);
    assertThat(saved.status().state()).isEqualTo(JobState.STALLED);
    assertThat(RankLoads.read(saved.data(), Stretch.WHOLE)).isEmpty();
    assertThat(saved.status().missingRanks()).containsExactly(3);
    assertThat(saved.status().ranksWithSeveralLives()).containsExactly(1);
    assertThat(OpenPaths.of(saved.data(), Duration.ofDays(1)).groups())
        .containsExactly(
            new OpenPaths.Group(
                List.of("main", "solve"), false, List.of(0), 1, 10_000 * NS_PER_MS, 0, List.of()));
  }

  @Test
  void shouldRefuseEveryCutAndEveryChangedByte() throws IOException {
    byte[] whole = Files.readAllBytes(save(unusualJob()));
    for (int at = 0; at < whole.length; at++) {
      byte[] cut = Arrays.copyOf(whole, at);
      byte[] changed = whole.clone();
      changed[at] ^= (byte) (1 << (at % Byte.SIZE));
      assertThatThrownBy(() -> pieces(cut)).isInstanceOf(EOFException.class);
      assertThatThrownBy(() -> pieces(changed))
          .isInstanceOfAny(BadInputException.class, EOFException.class);
    }
  }

  @Test
  void shouldNameTheFileAndTheFault() throws IOException {
    Path file = save(unusualJob());
    byte[] whole = Files.readAllBytes(file);

    Reading.assertRefusal(Files.write(file, withInt(whole, 8, 2)))
        .startsWith(file + ": the saved job has format 2, and this release reads up to format 1");
    Reading.assertRefusal(Files.write(file, withInt(whole, FIRST_FRAME, Integer.MAX_VALUE)))
        .contains("byte 12", "impossible length of 2147483647");
    Reading.assertRefusal(Files.write(file, withInt(whole, 30, 7)))
        .contains("byte 12", "checksum of a piece");
    Reading.assertRefusal(Files.write(file, Arrays.copyOf(whole, whole.length - 1)))
        .contains("cut short");
    Reading.assertRefusal(Files.write(file, Arrays.copyOf(whole, whole.length + 1)))
        .contains("more follows its end");
    Reading.assertRefusal(Files.write(file, withInt(whole, 0, 0)))
        .contains("does not start as a saved job");
  }

  /** The checksums are mended, so that the damage reaches the decoder and the merge. */
  @Test
  void shouldReadOrRefuseMutatedPieces() throws IOException {
    Path file = save(unusualJob());
    byte[] whole = Files.readAllBytes(file);
    List<byte[]> pieces = pieces(whole);
    Mutations.check(
        file,
        file,
        random -> {
          List<byte[]> mutated = new ArrayList<>(pieces);
          int at = random.nextInt(pieces.size());
          mutated.set(at, io.rankgrove.testing.Mutations.of(pieces.get(at), random));
          return sealed(Arrays.copyOf(whole, FIRST_FRAME), mutated);
        },
        () -> read(file));
  }

  @Test
  void shouldRestoreEachPieceOnceAndOnlyIntoAnEmptyJob() {
    SavedPiece piece = new SavedPiece.Totals(0, Fragments.of(Fragments.TIME, "f=1").build());
    HeapJob job = newJob(Limits.DEFAULT);

    assertThat(job.restorer().restore(5, 0, piece, 0)).isEqualTo(Outcome.APPLIED);
    assertThat(job.restorer().restore(5, 0, piece, 0)).isEqualTo(Outcome.REPEATED);
    assertThatThrownBy(() -> job.restorer().restore(5, 2, piece, 0))
        .hasMessageContaining("missing");
    assertThatThrownBy(() -> job.restorer().restore(7, 1, piece, 0))
        .hasMessageContaining("other data");
    assertThatThrownBy(() -> unusualJob().restorer().restore(5, 0, piece, 0))
        .hasMessageContaining("other data");
    assertThat(Fragments.entries(new InMemoryJob(job).frame(), "time")).containsExactly("f=1");
  }

  private static HeapJob newJob(Limits limits) {
    return HeapJob.asServedAt("job", limits, START_MS + 3_600_000, Duration.ofMinutes(1));
  }

  private static HeapJob unusualJob() {
    HeapJob job = newJob(Limits.DEFAULT.with(Limit.RANGES, 80));
    Fragment.Builder solving =
        Fragments.of(Fragments.TIME, "main/solve=3")
            .columns(MetricColumn.of(Fragments.TIME, 1, 3).with(Field.LAPS, 0, 0))
            .rankCount(4)
            .host("node0")
            .openNode(1)
            .parameters(Map.of("size", "128"))
            .metadata(Map.of("commit", "abc"));
    for (int step = 0; step < 2; step++) {
      long endMs = START_MS + 10_000 * (step + 1L);
      solving.sequence(step).span((endMs - 10_000) * NS_PER_MS, endMs * NS_PER_MS);
      job.add(solving.build(), endMs);
    }
    job.add(solving.build(), START_MS + 21_000);
    Shape.Builder worker = Shape.builder();
    worker.add(worker.add(Shape.BOOKMARK, solving.build().shape().node(1)), "task");
    job.add(
        Fragment.builder("job", "source", 0)
            .thread(3)
            .host("node0")
            .shape(worker.build())
            .columns(MetricColumn.of(Fragments.TIME, Double.NaN, 7))
            .build(),
        START_MS + 22_000);
    for (String life : List.of("killed", "restarted")) {
      Fragment.Builder other = Fragments.of(Metric.exclusive("time", "ms"), "main=5").rank(1);
      job.add(other.source(life).last(life.equals("restarted")).build(), START_MS + 9_000);
    }
    Shape.Builder graph = Shape.builder();
    graph.add(Shape.ROOT, "ping", Map.of("file", "a.c"), Map.of("phase", "warm"));
    graph.add(Shape.ROOT, "pong");
    graph.link(Shape.ROOT, 0);
    graph.link(0, 1);
    graph.link(1, 0);
    job.add(
        Fragment.builder("job", "file", 0)
            .rank(2)
            .cumulative(true)
            .shape(graph.build())
            .columns(MetricColumn.of(Fragments.TIME, 2, 4))
            .build(),
        START_MS);
    for (int step = 0; step < 5; step++) {
      Track.Builder track = Track.builder("mpi");
      for (long at = 100L * step; at < 100L * (step + 1); at += 5) {
        track.add(at, at + 3, "wait");
      }
      job.add(TimeRanges.builder("job", "source", step).tracks(track.build()).build(), START_MS);
    }
    return job;
  }

  /** All that a view can ask of a job, in a form that does not depend on ids or order. */
  static List<Object> answers(JobData job) {
    List<Object> answers = new ArrayList<>();
    for (JobData data : List.of(job, new JobHistory(job, Stretch.WHOLE))) {
      GraphFrame frame = FrameAssembler.assemble(data, Scope.ALL, Limits.DEFAULT);
      answers.add(frame.run());
      answers.add(Samples.calls(frame));
      answers.add(IntStream.range(0, frame.graph().size()).mapToObj(frame.graph()::node).toList());
      frame.columns().forEach(c -> answers.add(Map.of(c.info(), Reading.column(frame, c.name()))));
    }
    answers.add(OpenPaths.of(job, Duration.ofMinutes(1)));
    try (RangeSnapshot ranges = job.ranges(Scope.ALL)) {
      answers.add(Set.copyOf(ranges.captures()));
      ranges.forEachRank(
          (rank, blocks) ->
              answers.add(blocks.stream().flatMap(SavedJobTest::texts).sorted().toList()));
    }
    return answers;
  }

  private static List<Object> ranksOverTime(JobData job) {
    List<Object> answers = new ArrayList<>();
    for (Stretch stretch : List.of(Stretch.WHOLE, Stretch.last(Duration.ofSeconds(20)))) {
      GraphFrame frame =
          FrameAssembler.assemble(new JobStretch(job, stretch), Scope.ALL, Limits.DEFAULT);
      answers.add(frame.run());
      frame.columns().forEach(c -> answers.add(Map.of(c.info(), Reading.column(frame, c.name()))));
    }
    for (RankLoads.Rank rank :
        RankLoads.read(job, Stretch.WHOLE).map(RankLoads::ranks).orElse(List.of())) {
      answers.add(List.of(rank.rank(), rank.mergedUntilMs()));
      answers.add(Arrays.deepToString(new double[][] {rank.work(), rank.waiting(), rank.mixed()}));
    }
    return answers;
  }

  private static Stream<String> texts(RangePart.Block block) {
    return block.tracks().stream()
        .flatMap(
            t ->
                IntStream.range(0, t.size())
                    .mapToObj(
                        i ->
                            List.of(
                                    block.rank(),
                                    block.thread(),
                                    t.category(),
                                    t.stream(),
                                    t.name(i),
                                    t.startNs(i),
                                    t.endNs(i),
                                    t.weight(i))
                                .toString()));
  }

  private Path save(JobData job) throws IOException {
    Path file = directory.resolve("job.rankgrove");
    try (OutputStream out = Files.newOutputStream(file)) {
      SavedJobFile.write(job, out);
    }
    return file;
  }

  private static JobData read(Path file) {
    InMemoryJob job = Reading.job(file);
    job.frame();
    return job.data();
  }

  private static List<byte[]> pieces(byte[] file) throws IOException {
    List<byte[]> pieces = new ArrayList<>();
    SavedJobFile.read(new ByteArrayInputStream(file), pieces::add);
    return pieces;
  }

  private static byte[] sealed(byte[] start, List<byte[]> pieces) {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.writeBytes(start);
    file.writeBytes(SpoolFormat.frames(pieces));
    file.writeBytes(SpoolFormat.endMarker());
    try {
      file.writeBytes(MessageDigest.getInstance("SHA-256").digest(file.toByteArray()));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
    return file.toByteArray();
  }

  private static byte[] withInt(byte[] file, int at, int number) {
    byte[] changed = file.clone();
    ByteBuffer.wrap(changed).order(ByteOrder.LITTLE_ENDIAN).putInt(at, number);
    return changed;
  }
}
