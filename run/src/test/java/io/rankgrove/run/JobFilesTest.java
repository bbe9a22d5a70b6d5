package io.rankgrove.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Limits;
import io.rankgrove.model.internal.heap.HeapJob;
import io.rankgrove.schemas.internal.SavedJobFile;
import io.rankgrove.views.api.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobFilesTest {
  @TempDir Path directory;
  private final Told told = new Told();

  @Test
  void anEarlierFileIsNeverReplacedUnasked() throws IOException {
    Path earlier = Files.writeString(directory.resolve("solver.rankgrove"), "earlier");

    new JobFiles(directory, told.messages).save(List.of(job("solver@a", 1), job("solver@a", 1)));

    assertThat(earlier).hasContent("earlier");
    assertThat(directory.toFile().list())
        .containsExactlyInAnyOrder(
            "solver.rankgrove", "solver@a.rankgrove", "solver@a.2.rankgrove");
  }

  @Test
  void theLargestJobReplacesTheNamedFileAndTheOthersLieBesideIt() throws IOException {
    Path named = Files.writeString(directory.resolve("out"), "earlier");

    new JobFiles(named, told.messages)
        .save(List.of(job("mesher@a", 1), job("solver@b", 8), job("plot@c", 2)));

    assertThat(directory.toFile().list())
        .containsExactlyInAnyOrder("out", "mesher.rankgrove", "plot.rankgrove");
    assertThat(Files.size(named)).isGreaterThan(Files.size(directory.resolve("plot.rankgrove")));
  }

  @Test
  void aJobThatBreaksOffLeavesNoFile() {
    JobFiles files = new JobFiles(directory, told.messages);

    assertThatThrownBy(() -> files.save(List.of(job("a@a", 1), out -> out.write('R'))))
        .hasMessageContaining("cut short");
    assertThat(directory).isEmptyDirectory();
  }

  private static Answer.Body job(String name, int ranks) {
    InMemoryJob job =
        new InMemoryJob(HeapJob.asServedAt(name, Limits.DEFAULT, 1_000, Duration.ofMinutes(1)));
    for (int rank = 0; rank < ranks; rank++) {
      job.add(Fragment.builder(name, "source", 0).rank(rank).build());
    }
    return out -> SavedJobFile.write(job.data(), out);
  }
}
