package io.rankgrove.schemas.internal;

import static io.rankgrove.testing.Format2Jobs.SOLVER;
import static io.rankgrove.testing.Format2Jobs.START_MS;
import static io.rankgrove.testing.FormatSamples.FORMAT_2;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobState;
import io.rankgrove.model.Limits;
import io.rankgrove.model.internal.catalog.JobEdits;
import io.rankgrove.model.internal.files.FileNotice;
import io.rankgrove.model.internal.files.SnapshotMark;
import io.rankgrove.model.internal.heap.HeapJob;
import io.rankgrove.model.internal.saved.SavedPiece;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.MergedTree.Measure;
import io.rankgrove.schemas.MergedTree.MergedPath;
import io.rankgrove.schemas.Rejection;
import io.rankgrove.schemas.internal.paths.PathRecord;
import io.rankgrove.schemas.internal.push.PushClaim;
import io.rankgrove.testing.Format2Jobs;
import io.rankgrove.testing.FormatSamples;
import io.rankgrove.testing.FormatSamples.Entry;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reads the topics among the samples of format 2, whose meaning may never change. */
class Format2RecordsTest {
  private static final List<Entry> INPUT = FORMAT_2.topic("rankgrove.fragments");

  private final FragmentDecoder decoder = new FragmentDecoder(Limits.DEFAULT);

  @Test
  void theNewestSamplesHaveEveryTypeOfInputAndOfSavedPiece() {
    List<Entry> input = FormatSamples.newest().topic("rankgrove.fragments");

    assertThat(input)
        .map(entry -> RecordAddress.of(entry.value()).type())
        .containsAll(RecordType.MERGEABLE);
    assertThat(
            input.stream()
                .filter(entry -> typeOf(entry) == RecordType.RESTORATION)
                .map(entry -> Restoration.decode(entry.value()))
                .filter(record -> record.rank() != RecordAddress.NO_RANK)
                .<Class<?>>map(record -> record.decodePiece(decoder).getClass()))
        .contains(SavedPiece.class.getPermittedSubclasses());
  }

  @Test
  void fragmentsAndRangesMergeToTheirJob() {
    HeapJob job = newJob(SOLVER);
    fragments(SOLVER)
        .filter(fragment -> fragment.sequence() != 10)
        .forEach(fragment -> job.add(fragment, START_MS + 20_000));
    records(SOLVER, RecordType.RANGES).forEach(it -> job.add(RangesCodec.decode(it), START_MS));

    Format2Jobs.assertSolver(job);
  }

  @Test
  void restorationsMakeTheSameJob() {
    HeapJob job = newJob("restored");
    List<Restoration> records =
        records("restored", RecordType.RESTORATION).map(Restoration::decode).toList();

    assertThat(records.get(0).rank()).isEqualTo(RecordAddress.NO_RANK);
    for (Restoration it : records.subList(1, records.size())) {
      job.restorer().restore(it.savedId(), it.sequence(), it.decodePiece(decoder), START_MS);
    }
    Format2Jobs.assertSolver(job);
    Format2Jobs.assertSolversEditsAndCounters(job);
  }

  @Test
  void eachEditIsARequestAndThenADecision() {
    Map<String, String> gcc = Map.of("compiler", "gcc");

    assertThat(records(SOLVER, RecordType.JOB_EDIT).map(JobEditCodec::decode))
        .containsExactly(
            new JobEdits(0, "", JobEdits.Pin.PINNED, Map.of()),
            new JobEdits(1, "", JobEdits.Pin.PINNED, Map.of()),
            new JobEdits(0, "", JobEdits.Pin.UNSAID, gcc),
            new JobEdits(2, "", JobEdits.Pin.PINNED, gcc),
            new JobEdits(0, "baseline", JobEdits.Pin.UNSAID, Map.of()),
            new JobEdits(3, "baseline", JobEdits.Pin.PINNED, gcc));
  }

  @Test
  void deletionsRevisionsAndNoticesSayWhatTheyAreAbout() {
    assertThat(INPUT.stream().flatMap(it -> InputRecords.jobDeletedBy(it.value()).stream()))
        .containsExactly("deleted");
    assertThat(revisions("graph")).containsExactly(new InputRecords.Revision("a.prof", 7));
    assertThat(notices("files"))
        .containsExactly(
            new FileNotice.KeyUse("key", "digest"),
            new FileNotice.Version(
                "rankgrove.file:a",
                100,
                List.of(0),
                List.of("name"),
                new SnapshotMark("heap", 1, false),
                new FileNotice.PathSources(List.of(), -1, "", 0)));
    assertThat(notices("uploaded").filter(FileNotice.NamedUpload.class::isInstance))
        .singleElement()
        .extracting(notice -> ((FileNotice.NamedUpload) notice).source())
        .isEqualTo(fragments("uploaded").findFirst().orElseThrow().source());
  }

  @Test
  void aPushClaimsItsTime() {
    assertThat(fragments("pushed").filter(PushClaim::isIn).map(PushClaim::of))
        .extracting(PushClaim::rank, PushClaim::fromNs, PushClaim::untilNs)
        .startsWith(tuple(-1, 1_767_225_600_000_000_000L, 1_767_225_610_000_000_000L))
        .as("four pushes, of which the level has two fragments")
        .hasSize(5);
  }

  @Test
  void aRejectionAndItsReceiptSayWhatAndWhy() {
    List<Entry> rejected = FORMAT_2.topic("rankgrove.rejected");
    Rejection rejection = Rejection.decode(rejected.get(0).value());
    List<Receipt> receipts =
        FORMAT_2.topic("rankgrove.receipts").stream()
            .map(it -> Receipt.decode(it.value()))
            .toList();

    assertThat(rejected).map(Entry::keyText).containsExactly(SOLVER);
    assertThat(rejection.reason()).isEqualTo("METRIC_REDECLARED");
    assertThat(rejection.message()).startsWith("rank 0 declared metric 'time' as (sec,");
    assertThat(receipts)
        .map(Receipt::kind)
        .containsSequence(Receipt.Kind.REPEATED, Receipt.Kind.REJECTED, Receipt.Kind.DONE)
        .startsWith(Receipt.Kind.APPLIED);
    assertThat(receipts.stream().flatMap(it -> Stream.ofNullable(it.rejection())))
        .extracting(Rejection::job, Rejection::rank, Rejection::reason)
        .containsExactly(tuple(SOLVER, 0, "METRIC_REDECLARED"));
  }

  @Test
  void aMergedTreeHasItsStateNameAndMeasures() {
    MergedTree tree = lastTree(SOLVER);
    MergedPath solve =
        tree.paths().stream()
            .filter(it -> it.node().label().equals("solve"))
            .findAny()
            .orElseThrow();

    assertThat(tree.state()).isEqualTo(JobState.FAILED);
    assertThat(tree.missingRanks()).containsExactly(3);
    assertThat(tree.parameters()).isEqualTo(Map.of("n", "4096", "compiler", "gcc"));
    assertThat(tree.metadata())
        .containsEntry("rankgrove.name", "baseline")
        .containsEntry("rankgrove.started", "1767225599000");
    assertThat(solve.measure("time").orElseThrow())
        .extracting(Measure::ranks, Measure::total, Measure::min, Measure::max, Measure::maxRank)
        .containsExactly(3, 32.0, 8.0, 16.0, 1);
    assertThat(lastTree("graph").calls()).hasSize(3);
  }

  /** Consumers keep those records, so today's must have the same keys and at least those fields. */
  @Test
  void aPathIsPublishedAsItWas() throws IOException {
    ObjectMapper json = new ObjectMapper();
    MergedPath main = lastTree("files").paths().get(0);
    PathRecord today =
        new PathRecord("files", main, List.of("main"), main.measure("time").orElseThrow());
    Entry sample =
        FORMAT_2.topic("rankgrove.paths").stream()
            .filter(entry -> entry.keyText().equals("files/8883640537676662534/time"))
            .findAny()
            .orElseThrow();
    JsonNode fields = json.readTree(sample.value());

    assertThat(PathRecord.key("files", today.keyInJob())).isEqualTo(sample.key());
    assertThat(fields.get("total").asDouble()).isEqualTo(9);
    assertThat(json.readTree(today.encode()).properties()).containsAll(fields.properties());
  }

  @Test
  void keysAreTheJobAndItsGroupOfRanks() {
    assertThat(INPUT.stream().filter(entry -> typeOf(entry) == RecordType.RANGES))
        .map(entry -> new String(RecordAddress.of(entry.value()).key(), UTF_8), Entry::keyText)
        .containsOnly(
            tuple("solver@r1/0", "solver@r1/0"),
            tuple("many/0", "many/0"),
            tuple("many/1", "many/1"));
  }

  @Test
  void aRecordOfANewerSchemaIsRefused() {
    byte[] record = INPUT.get(0).value().clone();
    record[2]++;

    assertThatThrownBy(() -> RecordAddress.of(record)).hasMessageContaining("upgrade Rankgrove");
  }

  private Stream<Fragment> fragments(String job) {
    return records(job, RecordType.FRAGMENT).map(decoder::decode);
  }

  private static Stream<FileNotice> notices(String job) {
    return revisions(job).map(revision -> FileNoticeCodec.decode(revision).orElseThrow());
  }

  private static Stream<InputRecords.Revision> revisions(String job) {
    return records(job, RecordType.SOURCE_REVISION).map(InputRecords.Revision::decode);
  }

  private static Stream<byte[]> records(String job, RecordType type) {
    return INPUT.stream()
        .filter(entry -> typeOf(entry) == type && RecordAddress.of(entry.value()).job().equals(job))
        .map(Entry::value);
  }

  private static RecordType typeOf(Entry entry) {
    return RecordAddress.of(entry.value()).type();
  }

  private static MergedTree lastTree(String job) {
    ChunkJoiner joiner = new ChunkJoiner();
    return FORMAT_2.topic("rankgrove.merged").stream()
        .filter(entry -> Chunk.Key.decode(entry.key()).job().equals(job))
        .flatMap(entry -> joiner.add(Chunk.decode(entry.value())).stream())
        .map(MergedTreeCodec::decode)
        .reduce((earlier, later) -> later)
        .orElseThrow();
  }

  private static HeapJob newJob(String name) {
    return HeapJob.asServedAt(name, Limits.DEFAULT, START_MS + 20_000, Duration.ofDays(1));
  }
}
