package io.rankgrove.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataDirectoryTest {
  private static final String OPEN = "rwxr-xr-x";
  private static final String PRIVATE = "rwx------";

  @TempDir Path directory;

  @Test
  void anExistingDirectoryOfOursBecomesPrivate() throws IOException {
    makeOpen(directory);
    makeOpen(directory.resolve("broker"));

    DataDirectory.open(directory).close();

    assertThat(modeOf(directory)).isEqualTo(PRIVATE);
    assertThat(modeOf(directory.resolve("broker"))).isEqualTo(PRIVATE);
  }

  @Test
  void aDirectoryWithOtherFilesKeepsItsModeAndHidesOnlyOurs() throws IOException {
    makeOpen(directory);
    makeOpen(directory.resolve("results"));
    makeOpen(directory.resolve("state"));

    try (DataDirectory data = DataDirectory.open(directory)) {
      for (Path own : List.of(data.broker(), data.state(), data.logs())) {
        assertThat(modeOf(own)).isEqualTo(PRIVATE);
      }
    }

    assertThat(modeOf(directory)).isEqualTo(OPEN);
    assertThat(modeOf(directory.resolve("results"))).isEqualTo(OPEN);
  }

  private static void makeOpen(Path path) throws IOException {
    Files.setPosixFilePermissions(
        Files.createDirectories(path), PosixFilePermissions.fromString(OPEN));
  }

  private static String modeOf(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }
}
