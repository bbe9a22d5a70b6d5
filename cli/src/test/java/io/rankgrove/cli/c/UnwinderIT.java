package io.rankgrove.cli.c;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnwinderIT {
  @Test
  void findsKnownStacksAndSurvivesDamagedTables(@TempDir Path directory) throws IOException {
    UnwinderBuild.of(directory, "-O1").passesItsTests();
  }
}
