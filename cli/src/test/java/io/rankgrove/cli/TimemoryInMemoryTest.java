package io.rankgrove.cli;

import static io.rankgrove.cli.Run.rankgrove;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

class TimemoryInMemoryTest extends TimemoryContract {
  @TempDir Path scratch;

  @Override
  String collapse(List<Path> files, String format) throws IOException {
    Path run = Files.createTempDirectory(scratch, "run");
    for (Path file : files) {
      Files.copy(file, run.resolve(file.getFileName()));
    }
    return rankgrove("show", run, "--collapse", "all", "--format", format).succeeded().out();
  }
}
