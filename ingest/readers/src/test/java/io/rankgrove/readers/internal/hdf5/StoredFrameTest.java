package io.rankgrove.readers.internal.hdf5;

import static org.assertj.core.api.Assertions.assertThat;

import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.Mutations;
import io.rankgrove.readers.Reading;
import io.rankgrove.readers.Samples;
import io.rankgrove.readers.Variants;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sample is what {@code --format hdf5} wrote of stencil.pstats, in version 1 of the layout. */
class StoredFrameTest {
  @TempDir Path directory;

  @Test
  void shouldStillReadTheFirstVersion() throws IOException {
    assertThat(Variants.numbers(Samples.copy("stencil.h5.gz", directory)))
        .isEqualTo(Variants.numbers(Samples.copy("stencil.pstats", directory)));
  }

  @Test
  void shouldRefuseANewerVersionByName() {
    Path path = directory.resolve("later.h5");
    try (WritableHdfFile file = HdfFile.write(path)) {
      file.putAttribute("format", "rankgrove-frame");
      file.putAttribute("version", 2);
    }

    Reading.assertRefusal(path).contains("later.h5: its layout has the version '2'");
  }

  @Test
  void shouldSendAThreadOnlyItsOwnPaths() {
    Shape.Builder whole = Shape.builder();
    int main = whole.add(Shape.ROOT, "main");
    IntStream.range(0, 9).forEach(task -> whole.add(main, "task " + task));

    ThreadShape excerpt = ThreadShape.of(whole.build(), new int[] {7});

    assertThat(excerpt.positions()).containsExactly(1);
    assertThat(excerpt.shape().size()).isEqualTo(2);
    assertThat(excerpt.shape().node(1).label()).isEqualTo("task 6");
    assertThat(excerpt.shape().parent(1)).isZero();
  }

  @Test
  void shouldReadOrRefuseMutants() throws IOException {
    Path file = directory.resolve("frame.h5");
    try (InputStream in =
        new GZIPInputStream(Files.newInputStream(Samples.copy("stencil.h5.gz", directory)))) {
      Files.copy(in, file);
    }

    Mutations.checkBinary(file);
  }
}
