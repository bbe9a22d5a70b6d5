package io.rankgrove.readers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimemoryMutationTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "ranks_threads/collapsed/wall.json",
        "components/read_char.json",
        "components/cpu_util.json",
        "worker_siblings/rank0.worker1.wall.tree.json"
      })
  void shouldReadOrRefuseEveryMutant(String example, @TempDir Path directory) throws IOException {
    Mutations.checkText(
        Files.copy(TimemoryFiles.EXAMPLES.resolve(example), directory.resolve("mutant.json")),
        "{\"first\":1}",
        "\"|9|9>>> \\n\"",
        "\"children\"",
        "\"node\"",
        "\"graph\"",
        "\"entry\"");
  }

  @Test
  void shouldReadADirectoryHoweverItWasSaved(@TempDir Path scratch) throws IOException {
    Variants.checkText(TimemoryFiles.EXAMPLES.resolve("worker_siblings"), scratch);
  }
}
