package io.rankgrove.readers;

import static org.assertj.core.api.Assertions.assertThat;

import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.rankgrove.readers.internal.runs.ProfileDirectory;
import io.rankgrove.readers.internal.runs.ProfileFile;
import io.rankgrove.readers.internal.runs.ScalingInputs;
import io.rankgrove.testing.Cali;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which of the files in a job's directory are its profiles. */
class StrayFilesTest {
  @TempDir Path directory;

  @Test
  void shouldSkipLogsSettingsAndResultsThatResembleProfiles() throws IOException {
    List<Path> files = new ArrayList<>(writeStrays());
    Path profile = Cali.spot(10, 6).write(directory.resolve("a.cali"));
    files.add(profile);

    assertThat(TimemoryFiles.open(directory).files())
        .extracting(ProfileFile::path)
        .containsExactly(profile);
    assertThat(new ProfileDirectory(directory, files, ReadOptions.DEFAULT).profiles())
        .containsExactly(profile);
  }

  @Test
  void shouldFindTheRunsOfAStudyBesideItsScripts() throws IOException {
    writeStrays();
    Cali.spot(10, 6).write(directory.resolve("small/a.cali"));
    Cali.spot(20, 6).write(directory.resolve("large/a.cali"));

    assertThat(new ScalingInputs(List.of(directory), ReadOptions.DEFAULT, note -> {}).runs())
        .hasSize(2);
    Reading.assertRefusal(directory).contains("no profile lies directly in this directory");
  }

  @Test
  void shouldSayThatASpoolIsStillEmpty() throws IOException {
    Path segment = Files.writeString(directory.resolve("r0.000000.spool"), "RGSPOOL1");

    Reading.assertRefusal(directory).contains("holds no records yet");
    Reading.assertRefusal(segment).contains("holds no records yet");
  }

  @ParameterizedTest
  @ValueSource(strings = {"stencil.h5.gz", "hatchet.h5.gz", "py-spy.folded"})
  void shouldStillFindAProfileAmongThem(String sample) throws IOException {
    writeStrays();
    Path profile = Files.move(Samples.copy(sample, directory), directory.resolve("unnamed"));

    assertThat(Variants.numbers(directory)).isEqualTo(Variants.numbers(profile));
  }

  @Test
  void shouldTakeDoubtfulFilesWhereThereIsNothingElse() throws IOException {
    write("rank0", "main; f 1\n");
    write("rank1", "main; f 2\n");

    assertThat(Reading.column(directory, "samples")).containsEntry("1.0 main/f", 2.0);
  }

  @Test
  void shouldReadARankThatLooksLikeNoProfileByItself() throws IOException {
    write("rank0", "main;f 1\n");
    write("rank1", "main 2\n");

    assertThat(Reading.column(directory, "samples")).containsEntry("1.0 main", 2.0);
  }

  @ParameterizedTest
  @CsvSource({
    "app.rank1, '', the file is empty",
    "app.rank1, Segmentation fault, line 1",
    "Xq3.cali, '', the file is empty"
  })
  void shouldRefuseARankThatIsEmptyOrBroken(String name, String content, String cause)
      throws IOException {
    write("app.rank0", "main;f 1\n");
    Path broken = write(name, content);

    Reading.assertRefusal(directory).startsWith(broken + ": " + cause);
  }

  private List<Path> writeStrays() throws IOException {
    Path results = directory.resolve("checkpoint.h5");
    try (WritableHdfFile file = HdfFile.write(results)) {
      file.putDataset("density", new double[] {1, 2});
    }
    return List.of(
        results,
        write("slurm-12.out", "Step 1; residual 0.5\nStep 2; residual 0.25\nDone\n"),
        write("colours.log", "\033[0;32mstep 1\n"),
        write("job.sh", "ulimit -s; ulimit -n 4096\n"),
        write("stacksize.txt", "stack size 8192\n"),
        write("config.json", "{\"graph\": \"mesh.mtx\"}"),
        write("history.json", "[{\"step\": 1, \"metrics\": {\"loss\": 0.3}}]"));
  }

  private Path write(String name, String content) throws IOException {
    return Files.writeString(directory.resolve(name), content);
  }
}
