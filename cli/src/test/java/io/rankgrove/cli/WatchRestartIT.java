package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One rank writes 6 deltas of 1, while first its server and then its watch are killed. */
class WatchRestartIT {
  private static final String JOB = "restart";

  @Test
  void losesAndDoublesNothing(@TempDir Path data, @TempDir Path spool) throws IOException {
    try (ServeProcess first = ServeProcess.start(data);
        ChildProcess watch = watch(spool, first, "100ms")) {
      awaitRemoval(SpoolFile.create(spool, JOB, 0, 0).add(0, 1).end());
      first.close();
      SpoolFile inOutage = SpoolFile.create(spool, JOB, 0, 1).add(2).end();
      SpoolFile open = SpoolFile.create(spool, JOB, 0, 2).add(3);
      watch.awaitMessage("keeps trying");

      int port = URI.create(first.url()).getPort();
      try (ServeProcess second =
          ServeProcess.whenReady(
              ChildProcess.rankgrove("serve", "--data", data, "--port", port, "--kafka-port", 0))) {
        awaitRemoval(inOutage);
        watch.kill();
        open.add(4);

        try (ChildProcess again = watch(spool, second, "1h")) {
          again.awaitMessage("job:" + JOB);
          open.add(5).end();
          Run stopped = again.terminate();
          assertThat(stopped.exitCode()).isEqualTo(143);
          assertThat(stopped.err()).contains("2 merged, 1 repeated");
        }
        assertThat(spool).isEmptyDirectory();
        assertThat(second.rows(JOB))
            .singleElement()
            .satisfies(row -> assertThat(row.values()).containsEntry("time", 6.0));
      }
    }
  }

  private static ChildProcess watch(Path spool, ServeProcess server, String interval)
      throws IOException {
    return ChildProcess.rankgrove("watch", spool, "--server", server.url(), "--interval", interval);
  }

  private static void awaitRemoval(SpoolFile segment) {
    await().atMost(Duration.ofMinutes(2)).until(() -> Files.notExists(segment.path()));
  }
}
