package io.rankgrove.schemas.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Edge;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Hashes;
import io.rankgrove.model.JobState;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Node;
import io.rankgrove.model.Sender;
import io.rankgrove.model.SequenceStamp;
import io.rankgrove.model.Shape;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import io.rankgrove.model.time.Window;
import io.rankgrove.schemas.FragmentCodec;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.MergedTree.Measure;
import io.rankgrove.schemas.MergedTree.MergedCall;
import io.rankgrove.schemas.MergedTree.MergedMetric;
import io.rankgrove.schemas.MergedTree.MergedPath;
import io.rankgrove.schemas.Rejection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Reads the checked-in records of format 1, whose meaning may never change. */
class Format1RecordsTest {
  private static final long START_NS = 1_798_000_000_000_000_000L;
  private static final long START_MS = 1_798_000_000_000L;
  private static final SequenceStamp STAMP =
      new SequenceStamp(new Sender("c81f02", 3, 1), 41, 2, 4, true);

  private final Fragment fragment = FragmentCodec.decode(Format1.record(RecordType.FRAGMENT));

  @Test
  void aFragmentSaysWhoSentItAndWhen() {
    assertThat(fragment.job()).isEqualTo("heat");
    assertThat(fragment.stamp()).isEqualTo(STAMP);
    assertThat(fragment.rankCount()).isEqualTo(8);
    assertThat(fragment.host()).isEqualTo("node7");
    assertThat(fragment.last()).isFalse();
    assertThat(fragment.startNs()).isEqualTo(START_NS);
    assertThat(fragment.endNs()).isEqualTo(START_NS + 1_000_000_000);
    assertThat(fragment.openNode()).isEqualTo(1);
    assertThat(fragment.parameters()).isEqualTo(Map.of("n", "4096"));
    assertThat(fragment.metadata()).isEqualTo(Map.of("commit", "5e1f"));
  }

  @Test
  void aFragmentKeepsTheKeysThatItGives() {
    Shape shape = fragment.shape();
    assertThat(shape.size()).isEqualTo(2);
    assertThat(List.of(shape.parent(0), shape.parent(1))).containsExactly(Shape.BOOKMARK, 0);
    assertThat(List.of(shape.node(0), shape.node(1)))
        .containsExactly(
            new Node(5, -7, 9, "main", Map.of(), Map.of("name", "Main")),
            new Node(6, 8, -10, "lösen", Map.of("line", "12"), Map.of()));
  }

  @Test
  void aFragmentHasEveryKindOfColumn() {
    List<MetricColumn> columns = fragment.columns();
    assertThat(columns)
        .extracting(MetricColumn::metric)
        .containsExactly(
            new Metric("time (inc)", "sec", 1e9, true, false, Combine.SUM, false),
            new Metric("peak", "MB", 1, false, true, Combine.MAX, false),
            new Metric("util", "", 1, true, false, Combine.SUM, true));
    assertThat(columns.get(0).fields())
        .containsOnly(
            field(Field.VALUE, 4e9, Double.NaN),
            field(Field.LAPS, 1, 2),
            field(Field.COUNT, 3, 4),
            field(Field.SUM, 5, 6),
            field(Field.SUM_OF_SQUARES, 7, 8),
            field(Field.MIN, 9, 10),
            field(Field.MAX, 11, 12));
    assertThat(columns.get(1).fields()).containsOnly(field(Field.VALUE, 13, 14));
    assertThat(columns.get(2).fields())
        .containsOnly(field(Field.VALUE, 15, 16), field(Field.DENOMINATOR, 17, 18));
  }

  @Test
  void keysThatAreLeftOutAndPathIdsAreComputedAsEver() {
    Fragment plain = FragmentCodec.decode(Format1.file("Fragment-plain.bin"));
    Node main = plain.shape().node(0);
    Node solve = plain.shape().node(1);

    assertThat(plain.last()).isTrue();
    assertThat(plain.columns().get(0).fields()).containsOnly(field(Field.VALUE, 4, 2.5));
    assertThat(solve)
        .isEqualTo(
            new Node(1, 0x13844e73a131aa56L, 0x61f9aa08a9cf9ffL, "solve", Map.of(), Map.of()));
    assertThat(Hashes.ofPath(Hashes.ofPath(0, main), solve)).isEqualTo(0x876e32ae8dc13ab8L);
  }

  @Test
  void aCallGraphHasItsEdges() {
    assertThat(FragmentCodec.decode(Format1.file("Fragment-graph.bin")).shape().edges())
        .containsExactly(new Edge(Shape.ROOT, 0), new Edge(0, 1), new Edge(1, 1));
  }

  @Test
  void rangesHaveTimesNamesAndWeights() {
    TimeRanges ranges = RangesCodec.decode(Format1.record(RecordType.RANGES));
    Track track = ranges.tracks().get(0);

    assertThat(ranges.job()).isEqualTo("heat");
    assertThat(ranges.stamp()).isEqualTo(STAMP);
    assertThat(ranges.window()).isEqualTo(new Window(START_NS, START_NS + 1000));
    assertThat(ranges.tracks())
        .extracting(Track::category, Track::stream)
        .containsExactly(tuple("kernel", "stream 7"));
    assertThat(IntStream.range(0, track.size()).boxed())
        .extracting(track::startNs, track::endNs, track::name, track::weight)
        .containsExactly(
            tuple(START_NS + 100, START_NS + 200, "axpy", 0.5),
            tuple(START_NS + 300, START_NS + 450, "gemm", 2.0));
  }

  @Test
  void aDeletionNamesItsJob() {
    assertThat(RecordAddress.of(Format1.record(RecordType.JOB_DELETION)))
        .isEqualTo(new RecordAddress(RecordType.JOB_DELETION, "heat", RecordAddress.NO_RANK));
  }

  @Test
  void aRevisionNamesItsSourceAndSequence() {
    byte[] record = Format1.record(RecordType.SOURCE_REVISION);

    assertThat(RecordAddress.of(record).job()).isEqualTo("heat");
    assertThat(InputRecords.Revision.decode(record))
        .isEqualTo(new InputRecords.Revision("node7:/runs/wall.json", START_NS));
  }

  @Test
  void aRejectionSaysWhatAndWhy() {
    byte[] content = {1, 2, 3};
    assertThat(Rejection.decode(Format1.record(RecordType.REJECTION)))
        .usingRecursiveComparison()
        .isEqualTo(
            new Rejection(
                "heat", 3, "BAD_SHAPE", "a parent must come first", 5, 77, START_MS, 900, content));
  }

  @Test
  void chunksJoinToAMergedTree() {
    Chunk first = Chunk.decode(Format1.record(RecordType.CHUNK));
    ChunkJoiner joiner = new ChunkJoiner();

    assertThat(first.job()).isEqualTo("heat");
    assertThat(first.version()).isEqualTo(12);
    assertThat(joiner.add(first)).isEmpty();
    assertThat(joiner.add(Chunk.decode(Format1.file("Chunk-1.bin")))).isEmpty();
    assertThat(joiner.add(Chunk.decode(Format1.file("Chunk-2.bin"))).orElseThrow())
        .isEqualTo(Format1.record(RecordType.MERGED_TREE));
  }

  @Test
  void aMergedTreeHasItsStatePathsAndMeasures() {
    MergedMetric inclusive = new MergedMetric("time (inc)", "sec", true);
    Node main = new Node(0, 7, 7, "main", Map.of(), Map.of());
    Node solve = new Node(1, 8, 15, "solve", Map.of("line", "12"), Map.of("name", "Solve"));
    Measure measure = new Measure(inclusive, 6, 18, 3, 0.5, 2, 4, 3.75, 7, 60);

    assertThat(MergedTreeCodec.decode(Format1.record(RecordType.MERGED_TREE)))
        .isEqualTo(
            new MergedTree(
                "heat",
                12,
                JobState.STALLED,
                8,
                List.of(2, 6),
                START_MS,
                START_MS + 500,
                Map.of("n", "4096"),
                Map.of("commit", "5e1f"),
                List.of("no data from ranks 2, 6"),
                List.of(new MergedMetric("time", "sec", false), inclusive),
                List.of(
                    new MergedPath(-21, MergedTree.NO_PARENT, main, List.of()),
                    new MergedPath(22, -21, solve, List.of(measure))),
                List.of(new MergedCall(-21, 22))));
  }

  @Test
  void keysAreTheJobAndANumber() {
    assertThat(RecordKeys.of("heat", 95)).asString(UTF_8).isEqualTo("heat/2");
    assertThat(RecordKeys.of("heat", 96)).asString(UTF_8).isEqualTo("heat/3");
    assertThat(Chunk.Key.decode("heat/2".getBytes(UTF_8))).isEqualTo(new Chunk.Key("heat", 2));
  }

  @Test
  void aSpoolSegmentHoldsItsRecordsAndThenEnds() {
    String name = "c81f02.000007.spool";
    byte[] segment = Format1.file(name);

    assertThat(SpoolFormat.Name.parse(name)).contains(new SpoolFormat.Name("c81f02", 7));
    assertThat(segment).startsWith(SpoolFormat.magic());
    int at = SpoolFormat.magic().length;
    for (RecordType type : List.of(RecordType.FRAGMENT, RecordType.RANGES)) {
      assertThat(SpoolFormat.inspect(segment, at)).isEqualTo(SpoolFormat.Found.FRAME);
      assertThat(SpoolFormat.record(segment, at)).isEqualTo(Format1.record(type));
      at += SpoolFormat.FRAME_HEADER_BYTES + Format1.record(type).length;
    }
    assertThat(SpoolFormat.inspect(segment, at)).isEqualTo(SpoolFormat.Found.END);
  }

  private static Map.Entry<Field, double[]> field(Field field, double... numbers) {
    return entry(field, numbers);
  }
}
