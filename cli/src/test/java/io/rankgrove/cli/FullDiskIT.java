package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rankgrove.client.Publisher;
import io.rankgrove.model.Fragment;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.IndependentMerge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FullDiskIT {
  @TempDir Path disk;

  @Test
  void aFullDiskIsNamedAndLosesNothing() throws Exception {
    assumeTrue(
        shell("mount -t tmpfs -o size=64m rankgrove-test \"$1\"").exitCode() == 0,
        "a disk to fill needs the right to mount a tmpfs");
    try {
      Path data = disk.resolve("data");
      List<Fragment> acknowledged = new ArrayList<>();
      try (ServeProcess server = ServeProcess.start(data)) {
        sendUntilTheDiskIsFull(server, acknowledged);
        assertSaysFull(server.process().awaitExit(), data);
      }
      try (ChildProcess tooEarly =
          ChildProcess.rankgrove("serve", "--data", data, "--port", 0, "--kafka-port", 0)) {
        assertSaysFull(tooEarly.awaitExit(), data);
      }

      Files.delete(disk.resolve("filler"));
      try (ServeProcess server = ServeProcess.start(data)) {
        // The one that got no answer may have been stored, so its sender would repeat it.
        try (Publisher publisher = Publisher.connect(KafkaSettings.of(server.bootstrap()))) {
          send(publisher, acknowledged);
        }
        IndependentMerge expected = IndependentMerge.of(acknowledged);
        Cluster.await("all is merged")
            .untilAsserted(() -> expected.assertMatches(server.rows("job")));
      }
    } finally {
      shell("umount \"$1\"").succeeded();
    }
  }

  /** Straight to the broker, since the HTTP intake would refuse before the disk is full. */
  private void sendUntilTheDiskIsFull(ServeProcess server, List<Fragment> acknowledged)
      throws IOException {
    Map<String, String> impatient =
        Map.of("delivery.timeout.ms", "4000", "request.timeout.ms", "3000");
    try (Publisher publisher =
        Publisher.connect(KafkaSettings.of(server.bootstrap()).withProperties(impatient))) {
      while (acknowledged.size() < 1_000) {
        if (acknowledged.size() == 20) {
          shell("cat /dev/zero > \"$1/filler\"");
        }
        send(publisher, acknowledged);
      }
    } catch (CompletionException full) {
      assertThat(acknowledged).hasSizeGreaterThanOrEqualTo(20);
    }
  }

  private static void send(Publisher publisher, List<Fragment> acknowledged) {
    int sequence = acknowledged.size();
    Fragment next =
        Fragments.tree(500, node -> node / 10).rank(sequence % 4 * 32).sequence(sequence).build();
    publisher.send(next).join();
    acknowledged.add(next);
  }

  private static void assertSaysFull(Run ended, Path data) {
    assertThat(ended.exitCode()).isEqualTo(1);
    assertThat(ended.err()).contains(data + " is full", "make room").doesNotContain("\tat ");
  }

  private Run shell(String script) throws IOException {
    return new ChildProcess(new ProcessBuilder("sh", "-c", script, "sh", disk.toString()))
        .awaitExit();
  }
}
