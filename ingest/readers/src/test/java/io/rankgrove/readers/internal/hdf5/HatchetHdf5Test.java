package io.rankgrove.readers.internal.hdf5;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.readers.Mutations;
import io.rankgrove.readers.Reading;
import io.rankgrove.readers.Samples;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The sample is Hatchet's {@code to_hdf} of four nodes on two ranks of two threads, under a key of
 * its own.
 */
class HatchetHdf5Test {
  /** The file is nearly all padding, so mutants change a block of this size that is not. */
  private static final int BLOCK_BYTES = 512;

  @TempDir Path directory;

  @Test
  void shouldReadTheGraphRanksThreadsAndMetrics() throws IOException {
    GraphFrame frame = Reading.job(Samples.copy("hatchet.h5.gz", directory)).frame();

    assertThat(Samples.calls(frame))
        .containsExactly(">main", "main>glätten", "main>write", "glätten>halo");
    assertThat(Reading.column(frame, "time"))
        .hasSize(16)
        .contains(entry("0.0 main/glätten/halo", 4.0), entry("1.1 main/glätten/halo", 9.0));
    assertThat(frame.defaultMetric().name()).isEqualTo("größe");
    assertThat(frame.graph().node(1).attributes())
        .isEqualTo(Map.of("type", "function", "line", "12"));
  }

  @Test
  void shouldBuildNoClassButTheKnownOnes() throws IOException {
    String bytes = new String(unpacked(), ISO_8859_1).replace("hatchet.frame", "another.place");

    Reading.assertRefusal(write(bytes.getBytes(ISO_8859_1)))
        .contains("frame.h5: /run/axis1_level0", "another.place.Frame, which is never built");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "cdecimal\\nDecimal\\n.|decimal.Decimal, which is never built",
        "(idatetime\\ndate\\n.|no pickle opcode 0x69",
        "X~~~~.|longer than the pickle",
        "N.|no array of objects"
      })
  void shouldRefuseAPickleThatNoTableNeeds(String pickle, String cause) {
    assertThatThrownBy(
            () -> InertUnpickler.objectArray(pickle.replace("\\n", "\n").getBytes(ISO_8859_1)))
        .hasMessageContaining(cause);
  }

  @Test
  void shouldRefuseACutFileAndOneOfSomethingElse() throws IOException {
    Path other = directory.resolve("mesh.h5");
    try (WritableHdfFile file = HdfFile.write(other)) {
      file.putDataset("cells", new int[] {1});
    }

    Reading.assertRefusal(other).contains("mesh.h5: this HDF5 file holds neither");
    Reading.assertRefusal(write(Arrays.copyOf(unpacked(), 9_000)))
        .contains("frame.h5: byte 9000", "cut short");
  }

  @Test
  void shouldReadOrRefuseMutants() throws IOException {
    byte[] original = unpacked();
    byte[] padding = new byte[BLOCK_BYTES];
    int[] filled =
        IntStream.range(0, original.length / BLOCK_BYTES)
            .map(block -> block * BLOCK_BYTES)
            .filter(at -> !Arrays.equals(original, at, at + BLOCK_BYTES, padding, 0, BLOCK_BYTES))
            .toArray();
    Path file = write(original);

    Mutations.check(
        file,
        file,
        random -> {
          int at = filled[random.nextInt(filled.length)];
          byte[] block =
              Mutations.mutate(Arrays.copyOfRange(original, at, at + BLOCK_BYTES), random);
          return ByteBuffer.wrap(original.clone())
              .put(at, Arrays.copyOf(block, BLOCK_BYTES))
              .array();
        });
  }

  private static byte[] unpacked() throws IOException {
    try (InputStream in =
        new GZIPInputStream(Samples.class.getResourceAsStream("/samples/hatchet.h5.gz"))) {
      return in.readAllBytes();
    }
  }

  private Path write(byte[] bytes) throws IOException {
    return Files.write(directory.resolve("frame.h5"), bytes);
  }
}
