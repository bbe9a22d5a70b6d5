package io.rankgrove.merge.internal.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.merge.internal.active.JobWriter;
import io.rankgrove.merge.internal.active.SampleJob;
import io.rankgrove.merge.internal.publish.Publishing;
import io.rankgrove.merge.internal.publish.TreeStore;
import io.rankgrove.merge.internal.store.TaskStore;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Outcome;
import io.rankgrove.model.Sender;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.assemble.FrameAssembler;
import io.rankgrove.model.internal.assemble.PathHistory;
import io.rankgrove.model.internal.files.FileEffect;
import io.rankgrove.model.internal.files.FileNotice;
import io.rankgrove.model.internal.files.SnapshotMark;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobHistory;
import io.rankgrove.model.internal.read.JobStretch;
import io.rankgrove.model.internal.read.RangePart;
import io.rankgrove.model.internal.read.RankLoads;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import io.rankgrove.model.time.Window;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.MergedTree.Measure;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;

/** Reads, and merges on into, what format 1 stored. The folder's README says what that is. */
class Format1StoresTest {
  private static final long START_MS = 1_767_225_600_000L;

  private final TaskStore store = load("jobs.hex");
  private final JobWriter writer = SampleJob.writer(store, true);

  Format1StoresTest() throws IOException {}

  @Test
  void blocksPatchesStatisticsAndLedgersOpenWhole() {
    GraphFrame frame = SampleJob.frame(writer, "live");
    JobStatus status =
        writer.reader().progress("live").orElseThrow().status("live", START_MS, Duration.ofDays(1));

    assertThat(Fragments.entries(frame, "time")).hasSize(260).contains("main=1", "main/f7=1.3");
    assertThat(Fragments.entries(frame, "min.time")).contains("main/f7=0.1");
    assertThat(frame.graph().node(0).attributes()).containsEntry("file", "a.c");
    assertThat(status.failure()).isEmpty();
    assertThat(status.startedMs()).isEqualTo(status.updatedMs());
    assertThat(status.missingRanks()).containsExactly(1, 2);
    assertThat(status.parameters()).containsEntry("n", "8");
    assertThat(status.counters().applied()).isEqualTo(3);
    assertThat(status.counters().rejected()).isEqualTo(1);
    assertThat(writer.replay().offsets()).isEmpty();
    assertThat(writer.unpublished()).containsExactly("file", "live");
  }

  @Test
  void historyAndRangesOpenWhole() {
    JobData job = SampleJob.data(writer, "live");

    assertThat(PathHistory.of(new JobHistory(job, Stretch.WHOLE), "f7", "time").points())
        .extracting(PathHistory.Point::value)
        .containsExactly(1.0, 0.3);
    List<Track> tracks = new ArrayList<>();
    try (RangePart part = writer.reader().ranges("live", Scope.ALL).orElseThrow()) {
      part.forEachBlock(block -> tracks.addAll(block.tracks()));
    }
    assertThat(tracks).extracting(Track::category).containsExactly("mpi");
    Track mpi = tracks.get(0);
    assertThat(mpi.extent()).isEqualTo(new Window(10, 40));
    assertThat(mpi.name(1)).isEqualTo("MPI_Recv");
    assertThat(mpi.weight(1)).isEqualTo(2);
  }

  @Test
  void theHistoryOfSingleRanksBeginsWithWhatArrivesNowAndSaysSo() {
    JobData job = SampleJob.data(writer, "live");
    assertThat(RankLoads.read(job, Stretch.WHOLE)).isEmpty();
    assertThatThrownBy(() -> new JobStretch(job, Stretch.WHOLE).open(Scope.ALL))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("no history of single ranks", "an earlier release stored it");

    Fragment.Builder delta = Fragments.of(Fragments.TIME, "later=1").job("live").source("b");
    writer.merge(delta.build(), 7, START_MS + 60_000);
    GraphFrame frame =
        FrameAssembler.assemble(new JobStretch(job, Stretch.WHOLE), Scope.ALL, Limits.DEFAULT);

    assertThat(Fragments.entries(frame, "time")).containsExactly("later=1");
    assertThat(frame.run().warnings()).anyMatch(text -> text.contains("begins later"));

    writer.merge(delta.sequence(1).build(), 8, START_MS + Duration.ofDays(9).toMillis());
    Stretch firstHour = Stretch.of(new Interval(START_MS + 50_000, START_MS + 3_600_000));
    assertThat(RankLoads.of(job, firstHour).ranks().get(0).work())
        .as("in a window that begins before the upgrade")
        .containsExactly(1);
  }

  @Test
  void sequencesDeclarationsAndHiddenPartsStillCount() {
    Fragment.Builder delta = Fragments.of(Fragments.TIME, "other=1").job("live").source("a");
    assertThat(writer.merge(delta.sequence(2).build(), 7, START_MS)).isEqualTo(Outcome.REPEATED);
    assertThat(writer.merge(delta.sequence(1).build(), 8, START_MS)).isEqualTo(Outcome.APPLIED);
    Fragment inBytes =
        delta.sequence(3).columns(MetricColumn.of(Metric.exclusive("time", "B"), 1)).build();
    assertThatThrownBy(() -> writer.merge(inBytes, 9, START_MS)).hasMessageContaining("declared");
    assertThat(writer.merge(TimeRanges.builder("live", "a", 0).build(), START_MS))
        .isEqualTo(Outcome.REPEATED);

    Fragment.Builder file = Fragment.builder("file", "host:a.prof", 6).cumulative(true);
    assertThat(writer.merge(file.thread(1).build(), 11, START_MS)).isEqualTo(Outcome.REPEATED);
    assertThat(times("file")).containsExactly(4, 5);
    writer.merge(file.thread(0).sequence(8).part(1, 2).build(), 12, START_MS);
    assertThat(times("file")).containsExactly(40, 50);
    assertThat(SampleJob.frame(writer, "file").graph().isTree()).isFalse();
  }

  @Test
  void aFileIsReplacedByItsNextReadingInOneStep() {
    String source = Sender.FILE_PREFIX + "a";
    writer.merge(
        Fragments.of(Fragments.TIME, "main=9").job("file").source(source).cumulative(true).build(),
        7,
        START_MS);
    assertThat(times("file")).containsExactly(4, 5);

    FileNotice.PathSources earlier =
        new FileNotice.PathSources(
            List.of("host:a.prof"), FileNotice.PathSources.EVERY_RANK, "", 0);
    FileNotice.Version version =
        new FileNotice.Version(source, 0, List.of(0), List.of("name"), SnapshotMark.NONE, earlier);
    writer.revise("file", files -> files.add(version, rank -> true));
    assertThat(times("file")).containsExactly(9);
  }

  @Test
  void anIdempotencyKeyOutlivesItsWriter() {
    List<Boolean> accepted = new ArrayList<>();
    for (String digest : List.of("first", "other", "first")) {
      SampleJob.writer(store, true)
          .revise(
              "file",
              files -> {
                accepted.add(files.add(new FileNotice.KeyUse("key", digest)));
                return FileEffect.NONE;
              });
    }
    assertThat(accepted).containsExactly(true, false, true);
  }

  @Test
  void theSecondStagesStoreOpensWhole() throws IOException {
    TreeStore trees = new TreeStore(load("trees.hex"));
    Map<String, TreeStore.Head> heads = new HashMap<>();
    trees.forEachHead(heads::put);
    MergedTree tree = Publishing.tree(trees, "file", Publishing.plenty());

    assertThat(heads).containsEntry("file", new TreeStore.Head(START_MS, 1, START_MS + 60_000));
    assertThat(tree.paths().get(1).node().label()).isEqualTo("g");
    assertThat(tree.paths().get(1).measure("time").orElseThrow())
        .extracting(Measure::ranks, Measure::total, Measure::mean, Measure::min, Measure::max)
        .containsExactly(1, 5.0, 5.0, 5.0, 5.0);
    assertThat(tree.calls()).hasSize(3);
  }

  private double[] times(String job) {
    GraphFrame frame = SampleJob.frame(writer, job);
    return IntStream.range(0, frame.rows().size()).mapToDouble(frame.column("time")::get).toArray();
  }

  private static TaskStore load(String file) throws IOException {
    TaskStore store = SampleJob.emptyStore();
    try (InputStream in = Format1StoresTest.class.getResourceAsStream("format1/" + file)) {
      new String(in.readAllBytes(), UTF_8)
          .lines()
          .map(line -> Stream.of(line.split(" ", -1)).map(HexFormat.of()::parseHex).toList())
          .forEach(entry -> store.put(Bytes.wrap(entry.get(0)), entry.get(1)));
    }
    return store;
  }
}
