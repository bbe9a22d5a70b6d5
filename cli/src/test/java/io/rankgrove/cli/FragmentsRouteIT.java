package io.rankgrove.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.intake.Intake;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.RefusedException;
import io.rankgrove.remote.Reply;
import io.rankgrove.schemas.FragmentCodec;
import io.rankgrove.schemas.internal.RecordType;
import io.rankgrove.testing.Fragments;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.message.BinaryMessageDecoder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FragmentsRouteIT {
  private final String job = SharedService.newJob("route");
  private final Fragment fragment = Fragments.of(Fragments.TIME, "main=1").job(job).build();
  private final ApiClient api = new ApiClient(SharedService.get().url());

  @Test
  void answersOnceStoredOrOnceMerged() throws Exception {
    assertThat(post("", SharedService.encode(fragment))).isEqualTo(IntakeReport.unanswered(1));

    Fragment redeclared =
        Fragments.of(Metric.exclusive("time", "msec"), "main=1").job(job).sequence(1).build();
    IntakeReport report = post("?wait=true", SharedService.encode(fragment, redeclared));

    assertThat(List.of(report.applied(), report.repeated(), report.rejected(), report.pending()))
        .containsExactly(0, 1, 1, 0);
    assertThat(report.rejections())
        .extracting(IntakeReport.Rejected::job, IntakeReport.Rejected::reason)
        .containsExactly(tuple(job, "METRIC_REDECLARED"));
  }

  @Test
  void storesNothingOfABodyThatCannotBeFramed() {
    byte[] two = SharedService.encode(fragment, fragment);

    assertThatThrownBy(() -> post("", Arrays.copyOf(two, two.length - 3)))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("record 2 at byte " + two.length / 2);
    assertThatThrownBy(() -> post("", "main;solve 3".getBytes(UTF_8)))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("single-object");
    assertThat(SharedService.send(fragment).applied()).isEqualTo(1);
  }

  @Test
  void takesJsonPlainOrGzipped() throws Exception {
    String json =
        """
        {"job": "%s", "rank": %d, "source": "c81f02", "sequence": 0,
         "columns": [{"name": "time (inc)", "unit": "sec", "values": [4.0, 2.5]}],
         "shape": {"labels": ["main", "solve"], "parents": [-1, 0]}}
        """;
    byte[] two = (json.formatted(job, 0) + json.formatted(job, 1)).getBytes(UTF_8);

    assertThat(
            Post.to("/fragments", (json.formatted(job, 2) + "{}").getBytes(UTF_8)).refusedWith(400))
        .startsWith("nothing was stored: line 4");
    assertThat(Post.to("/fragments?wait", json.formatted(job, 0).getBytes(UTF_8)).applied())
        .isEqualTo(1);
    assertThat(Post.to("/fragments?wait", Post.gzip(two), "Content-Encoding", "gzip").applied())
        .isEqualTo(1);
    assertThat(Totals.byRank(job, "time")).isEqualTo(Map.of(0, 1.5, 1, 1.5));
  }

  @ParameterizedTest
  @ValueSource(strings = {"snappy", "zstandard"})
  void takesContainerFiles(String codec) throws Exception {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    Schema schema = RecordType.FRAGMENT.schema();
    String[] paths = IntStream.range(0, 9_000).mapToObj(i -> "f" + i + "=1").toArray(String[]::new);
    Fragment large = Fragments.of(Fragments.TIME, paths).job(job).build();
    byte[] record = FragmentCodec.encode(large);
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      writer.setCodec(CodecFactory.fromString(codec)).create(schema, file);
      writer.append(new BinaryMessageDecoder<>(GenericData.get(), schema).decode(record));
    }

    assertThat(Post.to("/fragments?wait", file.toByteArray()).applied()).isEqualTo(1);
    assertThat(SharedService.send(large).repeated()).isEqualTo(1);
    assertThat(Totals.byRank(job, "time")).isEqualTo(Map.of(0, 9_000.0));
  }

  @Test
  void refusesWhatUnpacksToTooMuchOrCannotBeUnpacked() throws Exception {
    byte[] large = Post.gzip(new byte[Intake.MAX_BYTES + 1]);

    assertThat(Post.to("/fragments", large).refusedWith(413)).contains("once unpacked");
    assertThat(Post.to("/fragments", Arrays.copyOf(large, 99)).refusedWith(400)).contains("gzip");
    assertThat(Post.to("/fragments", new byte[9], "Content-Encoding", "br").refusedWith(415))
        .contains("'br'");
  }

  @Test
  void refusesAParameterThatItWouldOtherwiseIgnore() throws Exception {
    assertThat(Post.to("/fragments?job=other", "[]".getBytes(UTF_8)).refusedWith(400))
        .contains("no parameter 'job'");
  }

  private IntakeReport post(String query, byte[] body) throws Exception {
    try (Reply reply =
        api.post("/api/v1/fragments" + query, "application/octet-stream", body, Duration.ZERO)) {
      return new ObjectMapper().readValue(reply.body(), IntakeReport.class);
    }
  }
}
