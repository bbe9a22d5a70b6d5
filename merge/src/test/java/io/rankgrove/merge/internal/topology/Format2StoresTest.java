package io.rankgrove.merge.internal.topology;

import static io.rankgrove.testing.Format2Jobs.LONG_SOURCE;
import static io.rankgrove.testing.Format2Jobs.SOLVER;
import static io.rankgrove.testing.Format2Jobs.START_MS;
import static io.rankgrove.testing.FormatSamples.FORMAT_2;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.rankgrove.merge.internal.active.JobWriter;
import io.rankgrove.merge.internal.active.MergeMemory;
import io.rankgrove.merge.internal.active.SampleJob;
import io.rankgrove.merge.internal.paths.PathMirror;
import io.rankgrove.merge.internal.publish.Publishing;
import io.rankgrove.merge.internal.publish.TreeStore;
import io.rankgrove.merge.internal.store.StoredFormat;
import io.rankgrove.merge.internal.store.TaskStore;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobState;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Outcome;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.Sender;
import io.rankgrove.model.internal.catalog.JobEdits;
import io.rankgrove.model.internal.files.FileNotice;
import io.rankgrove.model.internal.files.SnapshotMark;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.MergedTree.Measure;
import io.rankgrove.schemas.internal.AvroWriter;
import io.rankgrove.schemas.internal.Chunk;
import io.rankgrove.schemas.internal.FragmentDecoder;
import io.rankgrove.schemas.internal.RecordAddress;
import io.rankgrove.schemas.internal.push.PushClaim;
import io.rankgrove.testing.Format2Jobs;
import io.rankgrove.testing.FormatSamples.Entry;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Reads, and merges on into, the stores among the samples of format 2. */
class Format2StoresTest {
  private static final List<Entry> INPUT = FORMAT_2.topic("rankgrove.fragments");
  private static final Map<String, List<Entry>> CHANGELOGS =
      Map.of(
          "jobs", FORMAT_2.topic("rankgrove-jobs-changelog"),
          "trees", FORMAT_2.topic("rankgrove-trees-changelog"));

  /** A mark that has no content, and blocks that are written anew after a restart. */
  private static final List<String> NEVER_READ = List.of("trees W", "trees B");

  private static final long NEXT_OFFSET = 1_000;

  private final FragmentDecoder decoder = new FragmentDecoder(Limits.DEFAULT);

  /** The store and the kind of key whose values are loaded as those of a later release. */
  private String ofNewerFormat = "";

  @Test
  void checkpointsAndTheirReplayOpenWhole() throws IOException {
    JobWriter writer = recovered();

    assertThat(writer.reader().jobs(""))
        .containsOnlyKeys(
            SOLVER,
            "restored",
            "graph",
            "files",
            "uploaded",
            "pushed",
            "restarted",
            "many",
            "wide");
    Format2Jobs.assertAll(SOLVER, job -> SampleJob.data(writer, job));
    JobData restarted = SampleJob.data(writer, "restarted");
    assertThat(Format2Jobs.status(restarted).state()).isEqualTo(JobState.COMPLETE);
    assertThat(Format2Jobs.status(restarted).ranksWithSeveralLives()).containsExactly(0);
  }

  @Test
  void sequencesDeclarationsAndHiddenPartsStillCount() throws IOException {
    JobWriter writer = recovered();
    Fragment.Builder delta = Fragments.of(Fragments.TIME, "other=1").job(SOLVER);

    assertThat(merge(writer, delta.sequence(1))).isEqualTo(Outcome.REPEATED);
    assertThat(merge(writer, delta.sequence(4))).isEqualTo(Outcome.REPEATED);
    assertThat(merge(writer, delta.sequence(2))).isEqualTo(Outcome.APPLIED);
    delta.sequence(5).columns(MetricColumn.of(Metric.exclusive("time", "B"), 1));
    assertThatThrownBy(() -> merge(writer, delta)).hasMessageContaining("declared");
    assertThat(writer.merge(TimeRanges.builder(SOLVER, "source", 3).build(), START_MS))
        .isEqualTo(Outcome.REPEATED);
    assertThatThrownBy(() -> merge(writer, delta.job("restored"))).hasMessageContaining("restored");

    Fragment.Builder graph = Fragment.builder("graph", "a.prof", 6).cumulative(true);
    assertThat(merge(writer, graph.thread(1))).isEqualTo(Outcome.REPEATED);
    merge(writer, graph.thread(0).sequence(8).part(1, 2));
    assertThat(SampleJob.frame(writer, "graph").column("time").get(1)).isEqualTo(50);
  }

  @Test
  void ledgersWithAnEntryEachStillCount() throws IOException {
    JobWriter writer = recovered();

    assertThat(Format2Jobs.status(SampleJob.data(writer, "many")).ranks())
        .hasSize(64)
        .allMatch(RankStatus::finished);
    assertThat(merge(writer, Fragment.builder("many", LONG_SOURCE, 0).rank(63)))
        .isEqualTo(Outcome.REPEATED);
    assertThat(writer.merge(TimeRanges.builder("many", LONG_SOURCE, 0).rank(63).build(), START_MS))
        .isEqualTo(Outcome.REPEATED);
  }

  @Test
  void aRenamedJobKeepsItsNameAndItsEditsGoOn() throws IOException {
    JobWriter writer = recovered();

    assertThat(writer.reader().newNames()).isEqualTo(Map.of(SOLVER, "baseline"));
    assertThat(writer.editor().decide(SOLVER, JobEdits.ofPin(false)))
        .isEqualTo(new JobEdits(4, "baseline", JobEdits.Pin.UNPINNED, Map.of("compiler", "gcc")));
  }

  @Test
  void aFileIsReplacedByItsNextReadingAndAKeyStaysUsed() throws IOException {
    JobWriter writer = recovered();
    String source = Sender.FILE_PREFIX + "b";
    merge(
        writer,
        Fragments.of(Fragments.TIME, "main=11")
            .job("files")
            .source(source)
            .sequence(200)
            .cumulative(true));
    assertThat(Format2Jobs.values(SampleJob.data(writer, "files"), 0, 0, "time"))
        .containsExactly("main=9");

    writer.revise(
        "files",
        files -> {
          assertThat(files.add(new FileNotice.KeyUse("key", "other"))).isFalse();
          assertThat(files.add(new FileNotice.KeyUse("key", "digest"))).isTrue();
          return files.add(
              new FileNotice.Version(
                  source,
                  200,
                  List.of(0),
                  List.of("name"),
                  SnapshotMark.NONE,
                  FileNotice.PathSources.NONE),
              rank -> true);
        });
    assertThat(Format2Jobs.values(SampleJob.data(writer, "files"), 0, 0, "time"))
        .containsExactly("main=11");
  }

  @Test
  void aPushsRetryIsARepeatAndTheNextGoesOnInItsRank() throws IOException {
    JobWriter writer = recovered();
    List<Fragment> pushes =
        INPUT.stream()
            .filter(entry -> RecordAddress.of(entry.value()).job().equals("pushed"))
            .map(entry -> decoder.decode(entry.value()))
            .filter(PushClaim::isIn)
            .toList();

    assertThat(pushes)
        .map(push -> merge(writer, place(writer, push).toBuilder()))
        .as("four pushes, of which the level has two fragments")
        .hasSize(5)
        .containsOnly(Outcome.REPEATED);

    PushClaim last = PushClaim.of(pushes.get(1));
    PushClaim next =
        new PushClaim(
            last.rank(),
            last.group(),
            last.labels(),
            last.stream(),
            last.series(),
            last.connection(),
            last.digest() + 1,
            last.untilNs(),
            last.untilNs() + 10_000_000_000L,
            last.slackNs());
    assertThat(place(writer, pushes.get(1).toBuilder().source(next.toSource()).build()))
        .extracting(Fragment::rank, Fragment::sequence)
        .containsExactly(1, 1L);
  }

  @Test
  void theSecondStagesStoreOpensWhole() {
    TreeStore trees = new TreeStore(load("trees"));
    Map<String, TreeStore.Head> heads = new HashMap<>();
    trees.forEachHead(heads::put);

    assertSolversTree(trees);
    assertThat(heads.get(SOLVER))
        .extracting(TreeStore.Head::chunks, TreeStore.Head::dueMs)
        .containsExactly(1, Long.MAX_VALUE);
    assertThat(trees.watchedJobs()).contains("wide").doesNotContain("files");
    assertThat(trees.alerts(SOLVER).values())
        .map(alert -> new String(alert, UTF_8))
        .singleElement()
        .asString()
        .contains("\"kind\":\"failed\"", "\"sinceMs\":1767225620000");
  }

  @Test
  void partialsInTheirTopicAreTakenIn() {
    TreeStore trees = new TreeStore(SampleJob.emptyStore());
    FORMAT_2.topic("rankgrove.partials").stream()
        .filter(entry -> entry.value() != null)
        .forEach(
            it -> trees.saveChunk(Chunk.Key.decode(it.key()).number(), Chunk.decode(it.value())));

    assertSolversTree(trees);
  }

  @Test
  void theRecordsOfPathsAreStillKnownAndRemoved() {
    List<String> removed = new ArrayList<>();
    PathMirror.Sender topic = (key, value) -> removed.add(new String(key, UTF_8));
    PathMirror mirror =
        new PathMirror(load("trees"), new PathMirror.Topic(0, topic), job -> !job.equals("graph"));
    while (!mirror.isIdle()) {
      mirror.advance();
    }

    assertThat(removed)
        .containsExactlyInAnyOrder(
            "graph/8749433184323385976/time", "graph/1018093984509414474/time");
  }

  /** This also shows that the tests above read each kind. */
  @ParameterizedTest
  @MethodSource("kinds")
  void aValueOfANewerFormatIsRefused(String kind) {
    ofNewerFormat = kind;

    assertThatThrownBy(this::readEverything)
        .hasMessageContainingAll(
            "has format " + (StoredFormat.VERSION + 1), "run the newer release that wrote it");
  }

  static Stream<String> kinds() {
    return Stream.of("jobs", "trees")
        .flatMap(store -> CHANGELOGS.get(store).stream().map(entry -> kindOf(store, entry)))
        .distinct()
        .filter(kind -> !NEVER_READ.contains(kind));
  }

  private void readEverything() throws IOException {
    theSecondStagesStoreOpensWhole();
    theRecordsOfPathsAreStillKnownAndRemoved();
    aFileIsReplacedByItsNextReadingAndAKeyStaysUsed();
    checkpointsAndTheirReplayOpenWhole();
    Fragment.Builder superseded = Fragment.builder("graph", "a.prof", 6).cumulative(true);
    merge(recovered(), superseded.thread(1));
  }

  private static void assertSolversTree(TreeStore trees) {
    MergedTree tree = Publishing.tree(trees, SOLVER, Publishing.plenty());

    assertThat(tree.state()).isEqualTo(JobState.FAILED);
    assertThat(tree.parameters()).isEqualTo(Map.of("n", "4096", "compiler", "gcc"));
    assertThat(tree.paths())
        .filteredOn(path -> path.node().label().equals("solve"))
        .map(path -> path.measure("time").orElseThrow())
        .extracting(
            Measure::ranks,
            Measure::total,
            Measure::min,
            Measure::max,
            Measure::maxRank,
            Measure::laps)
        .containsExactly(tuple(3, 32.0, 8.0, 16.0, 1, 24.0));
  }

  private static Fragment place(JobWriter writer, Fragment push) {
    List<Fragment> placed = writer.place(push, START_MS + 60_000);
    return placed.get(placed.size() - 1);
  }

  private static Outcome merge(JobWriter writer, Fragment.Builder fragment) {
    return writer.merge(fragment.build(), NEXT_OFFSET, START_MS + 60_000);
  }

  private JobWriter recovered() throws IOException {
    String log = Files.readString(FORMAT_2.file("topics/fragments-id"));
    JobWriter writer = SampleJob.writer(load("jobs"), true, new MergeMemory(1L << 30), log);
    long[] pending = writer.replay().offsets();
    assertThat(pending).as("records that no checkpoint covers").isNotEmpty();
    INPUT.stream()
        .filter(entry -> Arrays.binarySearch(pending, entry.offset()) >= 0)
        .forEach(it -> writer.replay().add(decoder.decode(it.value()), it.offset(), it.timeMs()));
    assertThat(writer.replay().end(new long[0])).isEmpty();
    return writer;
  }

  private TaskStore load(String name) {
    TaskStore store = SampleJob.emptyStore();
    for (Entry entry : CHANGELOGS.get(name)) {
      byte[] value = entry.value();
      if (value != null && kindOf(name, entry).equals(ofNewerFormat)) {
        value = value.clone();
        value[0] = new AvroWriter().writeInt(StoredFormat.VERSION + 1).toBytes()[0];
      }
      store.put(Bytes.wrap(entry.key()), value);
    }
    return store;
  }

  private static String kindOf(String store, Entry entry) {
    return store + " " + StoredKeyKindsTest.kindOf(store, entry.key());
  }
}
