package io.rankgrove.schemas.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.JobState;
import io.rankgrove.model.Node;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.MergedTree.Measure;
import io.rankgrove.schemas.MergedTree.MergedCall;
import io.rankgrove.schemas.MergedTree.MergedMetric;
import io.rankgrove.schemas.MergedTree.MergedPath;
import io.rankgrove.schemas.Rejection;
import io.rankgrove.testing.Mutations;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OutputCodecTest {
  private static final MergedMetric TIME = new MergedMetric("time", "sec", false);
  private static final MergedTree TREE =
      new MergedTree(
          "job",
          9,
          JobState.STALLED,
          4,
          List.of(3),
          100,
          200,
          Map.of("n", "2"),
          Map.of("k", "v"),
          List.of("no data from rank 3"),
          List.of(TIME),
          List.of(
              new MergedPath(
                  11,
                  0,
                  new Node(0, 12, 13, "main", Map.of("file", "a.c"), Map.of()),
                  List.of(new Measure(TIME, 3, 6, 2, 0.5, 1, 7, 4, 8, 30)))),
          List.of(new MergedCall(0, 11)));
  private static final Rejection REJECTION =
      new Rejection("job", 1, "BAD_SHAPE", "why", 2, 3, 4, 5, new byte[] {'x'});

  @Test
  void avroReadsAMergedTree() throws IOException {
    byte[] record = MergedTreeCodec.encode(TREE);

    assertThat(MergedTreeCodec.decode(record)).isEqualTo(TREE);
    assertThat(PlainAvro.read(RecordType.MERGED_TREE, record))
        .hasToString(
            """
            {"job": "job", "version": 9, "state": "stalled", "rankCount": 4, "missingRanks": [3], \
            "updatedMs": 100, "publishedMs": 200, "parameters": {"n": "2"}, "metadata": {"k": "v"}, \
            "warnings": ["no data from rank 3"], \
            "metrics": [{"name": "time", "unit": "sec", "inclusive": false}], \
            "paths": [{"id": 11, "parentId": 0, "label": "main", "depth": 0, "hash": 12, \
            "rollingHash": 13, "attributes": {"file": "a.c"}, "annotations": {}, \
            "measures": [{"metric": 0, "ranks": 3, "total": 6.0, "mean": 2.0, "stddev": 0.5, \
            "min": 1.0, "minRank": 7, "max": 4.0, "maxRank": 8, "laps": 30.0}]}], \
            "calls": [{"callerId": 0, "calleeId": 11}]}""");
  }

  @Test
  void aFailedJobTravelsInAStateThatConsumersOfFormat1Know() throws IOException {
    MergedTree failed =
        new MergedTree(
            "job",
            9,
            JobState.FAILED,
            1,
            List.of(),
            1,
            2,
            Map.of(),
            Map.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of());
    byte[] record = MergedTreeCodec.encode(failed);

    assertThat(MergedTreeCodec.decode(record)).isEqualTo(failed);
    assertThat(PlainAvro.read(RecordType.MERGED_TREE, record).toString())
        .contains("\"state\": \"stalled\"", "{\"rankgrove.state\": \"failed\"}");
  }

  @Test
  void avroReadsRejectionsChunksAndMarkers() throws IOException {
    assertThat(Rejection.decode(REJECTION.encode()))
        .usingRecursiveComparison()
        .isEqualTo(REJECTION);
    assertThat(PlainAvro.read(RecordType.REJECTION, REJECTION.encode()))
        .hasToString(
            """
            {"job": "job", "rank": 1, "reason": "BAD_SHAPE", "message": "why", "partition": 2, \
            "offset": 3, "receivedMs": 4, "size": 5, "content": "x"}""");
    assertThat(
            PlainAvro.read(RecordType.CHUNK, new Chunk("job", 9, 1, 2, new byte[] {'x'}).encode()))
        .hasToString(
            "{\"job\": \"job\", \"version\": 9, \"index\": 1, \"count\": 2, \"payload\": \"x\"}");
    assertThat(PlainAvro.read(RecordType.SOURCE_REVISION, InputRecords.revision("job", "file", 3)))
        .hasToString("{\"job\": \"job\", \"source\": \"file\", \"sequence\": 3}");
    assertThat(PlainAvro.read(RecordType.JOB_DELETION, InputRecords.deletion("job")))
        .hasToString("{\"job\": \"job\"}");
  }

  @Test
  void whatCompactionLeavesOfAnOldVersionIsPassedOver() {
    byte[] payload = {4, 5, 6};
    List<Chunk> old = new ArrayList<>();
    List<Chunk> current = new ArrayList<>();
    for (int index = 0; index < payload.length; index++) {
      old.add(new Chunk("job", 1, index, payload.length, new byte[1]));
      current.add(new Chunk("job", 2, index, payload.length, new byte[] {payload[index]}));
    }
    ChunkJoiner joiner = new ChunkJoiner();

    for (Chunk chunk :
        List.of(old.get(2), old.get(0), old.get(2), current.get(0), current.get(1))) {
      assertThat(joiner.add(chunk)).isEmpty();
    }
    assertThat(joiner.add(current.get(2))).contains(payload);
  }

  @Test
  void mutatedRecordsAreReadOrRefusedAndNothingElse() {
    assertReadOrRefused(MergedTreeCodec.encode(TREE), MergedTreeCodec::decode);
    assertReadOrRefused(REJECTION.encode(), Rejection::decode);
    assertReadOrRefused(new Receipt(Receipt.Kind.REJECTED, REJECTION).encode(), Receipt::decode);
    assertReadOrRefused(new Chunk.Key("job", 12).encode(), Chunk.Key::decode);
    assertReadOrRefused(
        new Chunk("job", 9, 0, 1, new byte[9]).encode(),
        record -> new ChunkJoiner().add(Chunk.decode(record)));
  }

  @Test
  void mutatedMarkersAreReadOrRefusedAndNothingElse() {
    byte[] revision = InputRecords.revision("job", "file", 3);
    assertReadOrRefused(revision, InputRecords.Revision::decode);
    for (byte[] marker : List.of(revision, InputRecords.deletion("job"))) {
      assertReadOrRefused(marker, RecordAddress::of);
      assertReadOrRefused(marker, record -> InputRecords.next(ByteBuffer.wrap(record)));
    }
  }

  private static void assertReadOrRefused(byte[] valid, Consumer<byte[]> decoder) {
    Mutations.assertReadOrRefused(valid, decoder, InvalidFragmentException.class);
  }

  @ParameterizedTest
  @EnumSource(RecordType.class)
  void everyFieldIsDocumented(RecordType type) {
    Deque<Schema> schemas = new ArrayDeque<>(List.of(type.schema()));
    while (!schemas.isEmpty()) {
      Schema schema = schemas.pop();
      if (schema.getType() == Schema.Type.ARRAY) {
        schemas.push(schema.getElementType());
      } else if (schema.getType() == Schema.Type.RECORD) {
        assertThat(schema.getDoc()).as(schema.getName()).isNotBlank();
        for (Schema.Field field : schema.getFields()) {
          assertThat(field.doc()).as(field.name()).isNotBlank();
          schemas.push(field.schema());
        }
      }
    }
  }
}
