package io.rankgrove.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.cli.internal.Logging;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.SpoolFormat;
import io.rankgrove.server.Service;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The archive, which never changes, has a data directory that release 0.1 filled and stopped, and
 * what its commands answered. It holds deltas in two partitions, a trace, an upload and a deletion.
 */
class Format1DataDirectoryIT {
  private static final Map<String, List<String>> QUESTIONS =
      Map.of(
          "show-recorded", List.of("show", "job:recorded", "--format=csv"),
          "last-recorded", List.of("show", "job:recorded", "--last=20s", "--format=csv"),
          "show-uploaded", List.of("show", "job:uploaded", "--format=csv"),
          "timeline-trace", List.of("timeline", "job:trace", "--format=csv"));

  @Test
  void givesTheSameAnswersAndStillKnowsRepeats(@TempDir Path directory) throws Exception {
    unpack(
        requireNonNull(getClass().getResourceAsStream("/format1/data-directory.zip")), directory);
    Path spool = Files.createDirectory(directory.resolve("spool"));
    SpoolFile.create(spool, "recorded", 40, 0)
        .append(
            SpoolFormat.frames(
                InputRecords.of(
                    Fragments.of(Fragments.TIME, "main=1")
                        .job("recorded")
                        .rank(40)
                        .source("s40")
                        .sequence(5)
                        .build())));
    Logging.silence();

    try (Service service = Service.startOnFreePorts(directory.resolve("data"))) {
      assertThat(run(service, List.of("ingest", spool)).err()).contains("already ingested");
      assertThat(run(service, List.of("jobs")).out().lines().skip(1))
          .map(line -> line.split(" +", -1)[0])
          .containsExactly("recorded", "trace", "uploaded");
      assertThat(service.merger().catalog().list(""))
          .as("no duration, since that release stored no start")
          .allMatch(job -> job.status().duration().isEmpty());
      QUESTIONS.forEach(
          (name, question) ->
              assertThat(directory.resolve("answers/" + name + ".csv"))
                  .hasContent(run(service, question).out()));
    }
  }

  private static Run run(Service service, List<?> arguments) {
    return Run.rankgrove(
            Map.of("RANKGROVE_SERVER", service.url()), new byte[0], arguments.toArray())
        .succeeded();
  }

  static void unpack(InputStream archive, Path directory) throws IOException {
    try (ZipInputStream zip = new ZipInputStream(archive)) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path target = directory.resolve(entry.getName());
        Files.createDirectories(entry.isDirectory() ? target : target.getParent());
        if (!entry.isDirectory()) {
          Files.copy(zip, target);
        }
      }
    }
  }
}
