package io.rankgrove.cli;

import static io.rankgrove.cli.SharedService.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.SpoolFormat;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchIT {
  private final String job = SharedService.newJob("watch");
  @TempDir Path directory;

  @Test
  void sendsSegmentsOnceAndRemovesThoseThatHaveEnded() throws IOException {
    Path segment = directory.resolve("r0-a.000000.spool");
    Files.write(segment, SpoolFormat.magic());
    Files.write(segment, frame(0), StandardOpenOption.APPEND);
    assertThat(rankgrove("watch", "--once", directory).succeeded().err()).contains("1 merged");
    assertThat(segment).exists();

    Files.write(segment, frame(1), StandardOpenOption.APPEND);
    Files.write(segment, SpoolFormat.endMarker(), StandardOpenOption.APPEND);
    assertThat(rankgrove("watch", "--once", directory).succeeded().err())
        .contains("1 merged, 1 repeated");
    assertThat(directory).isEmptyDirectory();
  }

  private byte[] frame(int sequence) {
    return SpoolFormat.frames(
        InputRecords.of(Fragments.of(Fragments.TIME, "main=1").job(job).sequence(sequence).build()));
  }
}
