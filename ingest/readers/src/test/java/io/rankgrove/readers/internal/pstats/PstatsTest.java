package io.rankgrove.readers.internal.pstats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Location;
import io.rankgrove.readers.Mutations;
import io.rankgrove.readers.Reading;
import io.rankgrove.readers.Samples;
import io.rankgrove.readers.Variants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PstatsTest {
  @TempDir Path directory;

  /** The numbers are those that Python's pstats gives for the sample. */
  @Test
  void shouldReadWhatCProfileSaves() throws IOException {
    Path file = Samples.copy("stencil.pstats", directory);
    GraphFrame frame = Reading.job(file).frame();

    assertThat(Samples.byName(frame, "time")).hasSize(11).containsEntry("glätten", 0.0070146);
    assertThat(Samples.byName(frame, "time (inc)")).containsEntry("is_even", 0.007372008);
    assertThat(Samples.byName(frame, "numcalls")).containsEntry("is_even", 27_000.0);
    assertThat(Samples.byName(frame, "laps.time")).containsEntry("is_even", 27_000.0);
    assertThat(Samples.byName(frame, "nativecalls")).containsEntry("is_even", 9_000.0);
    assertThat(Samples.calls(frame)).contains("main>is_even", "is_even>is_odd", "is_odd>is_even");
    assertThat(frame.defaultMetric().info().unit()).isEqualTo("sec");
    Variants.checkGzip(file, directory);
  }

  @Test
  void shouldReadPython2() throws IOException {
    GraphFrame frame = Reading.job(Samples.copy("python2.pstats", directory)).frame();

    assertThat(Samples.byName(frame, "numcalls")).containsEntry("leaf", 4.0);
    assertThat(Samples.calls(frame)).contains("main>leaf", "leaf>leaf");
  }

  @Test
  void shouldUniteTheGraphsOfRanks() throws IOException {
    Files.move(Samples.copy("stencil.pstats", directory), directory.resolve("app.0.prof"));
    Files.move(Samples.copy("python2.pstats", directory), directory.resolve("app.1.prof"));
    GraphFrame frame = Reading.job(directory).frame();

    assertThat(frame.rows().locations()).containsExactly(new Location(0, 0), new Location(1, 0));
    assertThat(Samples.calls(frame)).contains("main>leaf", "main>is_even");
  }

  @Test
  void shouldMergeABuiltInThatEachProcessNamesByAnotherAddress() throws IOException {
    for (int rank = 0; rank < 2; rank++) {
      String name = "<method __new__ of type object at 0x55b" + rank + ">";
      String one = "i\1\0\0\0";
      write(
          "rank" + rank,
          "{)\3z\1~" + one + "z" + (char) name.length() + name + ")\5" + one.repeat(4) + "{00");
    }

    assertThat(Samples.calls(Reading.job(directory).frame()))
        .containsExactly("><method __new__ of type object>");
  }

  @Test
  void shouldCountAllCallsAsNumcallsInThePublishedProfile() {
    GraphFrame frame =
        Reading.job(Reading.reference("hatchet/cprofile/cycle/cprofile-cycle.pstats")).frame();

    assertThat(Samples.byName(frame, "numcalls")).containsEntry("recursive", 101_202_000.0);
    assertThat(Samples.byName(frame, "nativecalls")).containsEntry("recursive", 1_002_000.0);
  }

  @Test
  void shouldRefuseCodeDeepNestingAndACutFile() throws IOException {
    Reading.assertRefusal(write("code", "{)\3c"))
        .endsWith("code: byte 4: statistics hold no object of the type 0x63");
    Reading.assertRefusal(write("deep", "{" + ")\3".repeat(50_000))).contains("nest deeper");
    Reading.assertRefusal(write("cut", "{)\3z\7sten")).contains("cut: byte 9", "cut short");
  }

  @Test
  void shouldReadOrRefuseMutants() throws IOException {
    Mutations.checkBinary(Samples.copy("stencil.pstats", directory));
  }

  private Path write(String name, String bytes) throws IOException {
    return Files.writeString(directory.resolve(name), bytes, ISO_8859_1);
  }
}
