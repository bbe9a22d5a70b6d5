package io.rankgrove.readers.internal.pprof;

import static io.rankgrove.testing.Flags.assertThatThrownBy;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.google.protobuf.CodedOutputStream;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.readers.Mutations;
import io.rankgrove.readers.Profiles;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.Reading;
import io.rankgrove.readers.Samples;
import io.rankgrove.readers.Variants;
import io.rankgrove.testing.Pprof;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PprofTest {
  private static final List<String> STRINGS =
      List.of(
          "",
          "samples",
          "count",
          "cpu",
          "nanoseconds",
          "main",
          "lösen",
          "norm(int)",
          "a.c",
          "/lib/libm.so",
          "norm|main",
          "(((a{999}){999}){999})");

  @TempDir Path directory;

  @Test
  void shouldGiveEverySampleTypeAndExpandInlinedFrames() throws IOException {
    Path file = write(profile());
    GraphFrame frame = Reading.job(file).frame();

    assertThat(Reading.column(frame, "cpu"))
        .isEqualTo(
            Map.of(
                "0.0 main", 0.0,
                "0.0 main/lösen", 0.0,
                "0.0 main/lösen/norm(int)", 30.0,
                "0.0 main/lösen/norm(int)/libm.so+0x234", 5.0,
                "0.0 [no stack]", -7.0));
    assertThat(Reading.column(frame, "samples (inc)")).containsEntry("0.0 main", 4.0);
    assertThat(frame.defaultMetric().name()).isEqualTo("cpu");
    assertThat(frame.defaultMetric().info().unit()).isEqualTo("nanoseconds");
    assertThat(frame.run().metadata()).contains(entry("period", "10"), entry("period_type", "cpu"));
    Variants.checkGzip(file, directory);
  }

  @Test
  void shouldFollowTheDefaultTypeAndDropFramesBelowTheFirstThatIsKept() throws IOException {
    GraphFrame frame = Reading.job(write(profile(), number(14, 1), number(7, 10))).frame();

    assertThat(frame.defaultMetric().name()).isEqualTo("samples");
    assertThat(Reading.column(frame, "cpu"))
        .isEqualTo(Map.of("0.0 main", 0.0, "0.0 main/lösen", 35.0, "0.0 [no stack]", -7.0));
  }

  @ParameterizedTest
  @CsvSource({
    "sample.cpu.pb.gz, samples, 176",
    "sample.cpu.pb.gz, cpu, 1760000000",
    "labels.pb.gz, cpu, 1730000000",
    "alloc_objects.pb.gz, alloc_objects, 310797348",
    "alloc_objects.pb.gz, inuse_space, 14730706"
  })
  void shouldMatchThePublishedTotals(String name, String type, double total) {
    GraphFrame frame = Reading.job(Reading.reference("samplers/pprof/" + name)).frame();

    assertThat(Samples.total(frame, type)).isEqualTo(total);
  }

  @Test
  void shouldTakeSnapshotsForOneProcessOnlyIfTheirCountersGrow() throws IOException {
    Files.write(directory.resolve("heap.17.pprof"), Pprof.heap(200, 68, 90));
    Files.write(directory.resolve("heap.25.pprof"), Pprof.heap(100, 60, 70));
    assertThat(Samples.total(Reading.job(directory).frame(), "inuse_space")).isEqualTo(68);

    Files.write(directory.resolve("heap.25.pprof"), Pprof.heap(100, 60, 95));
    Reading.assertRefusal(directory).contains("nothing says whether");
  }

  @Test
  void shouldNameTheFaultyField() throws IOException {
    String place = "cpu.pprof: byte " + profile().length + ": ";

    Reading.assertRefusal(write(profile(), sample(new int[] {8}, 1, 1)))
        .contains(place + "location 8");
    Reading.assertRefusal(write(profile(), sample(new int[] {1}, 1)))
        .contains(place + "a sample has 1 values for 2");
    Reading.assertRefusal(write(profile(), new byte[] {0x12, 0x7f, 1}))
        .contains(place, "cut short");
    Reading.assertRefusal(write(profile(), number(7, 11))).contains("drop_frames is too large");
  }

  @Test
  void shouldCountSkippedFieldsTowardsTheLimitOnInput() throws IOException {
    List<Path> file = List.of(write(profile(), message(99, new byte[1 << 20])));
    ReadOptions options =
        ReadOptions.DEFAULT.withLimits(Limits.DEFAULT.with(Limit.INPUT_BYTES, 1 << 19));

    assertThatThrownBy(() -> Profiles.open(file, options).merge())
        .hasMessageContaining("--limit input-bytes");
  }

  @Test
  void shouldReadOrRefuseMutants() throws IOException {
    Mutations.checkBinary(write(profile(), number(7, 10)));
  }

  /** Location 2 is norm inlined into lösen, and location 3 has no symbol. */
  private static byte[] profile() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(
        join(
            message(1, number(1, 1), number(2, 2)),
            message(1, number(1, 3), number(2, 4)),
            sample(new int[] {2, 1}, 1, 10),
            message(2, message(1, new byte[] {2, 1}), message(2, new byte[] {2, 20})),
            sample(new int[] {3, 2, 1}, 1, 5),
            sample(new int[] {}, 1, -7),
            message(3, number(1, 1), number(2, 0x7000), number(4, 0x200), number(5, 9)),
            message(4, number(1, 1), message(4, number(1, 1))),
            message(4, number(1, 2), message(4, number(1, 3)), message(4, number(1, 2))),
            message(4, number(1, 3), number(2, 1), number(3, 0x7034)),
            message(5, number(1, 1), number(2, 5), number(4, 8)),
            message(5, number(1, 2), number(2, 6), number(4, 8)),
            message(5, number(1, 3), number(2, 7), number(4, 8)),
            message(11, number(1, 3), number(2, 4)),
            number(12, 10)));
    for (String string : STRINGS) {
      out.writeBytes(message(6, string.getBytes(UTF_8)));
    }
    return out.toByteArray();
  }

  private static byte[] sample(int[] locations, long... values) throws IOException {
    List<byte[]> fields = new ArrayList<>();
    for (int location : locations) {
      fields.add(number(1, location));
    }
    for (long value : values) {
      fields.add(number(2, value));
    }
    return message(2, fields.toArray(byte[][]::new));
  }

  private static byte[] number(int field, long value) throws IOException {
    byte[] bytes = new byte[CodedOutputStream.computeInt64Size(field, value)];
    CodedOutputStream.newInstance(bytes).writeInt64(field, value);
    return bytes;
  }

  private static byte[] message(int field, byte[]... parts) throws IOException {
    byte[] bytes = new byte[CodedOutputStream.computeByteArraySize(field, join(parts))];
    CodedOutputStream.newInstance(bytes).writeByteArray(field, join(parts));
    return bytes;
  }

  private static byte[] join(byte[]... parts) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Stream.of(parts).forEach(out::writeBytes);
    return out.toByteArray();
  }

  private Path write(byte[]... parts) throws IOException {
    return Files.write(directory.resolve("cpu.pprof"), join(parts));
  }
}
