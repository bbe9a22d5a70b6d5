package io.rankgrove.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.client.ServerTarget;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What a wait makes of the entries of other runs. This process plays such a run. */
@DisabledOnOs(OS.WINDOWS)
class AwaitedJobTest {
  @TempDir Path cache;
  private PrivateServers runs;

  @BeforeEach
  void announce() throws IOException {
    runs = new PrivateServers(new UserCache(cache));
    runs.announce();
  }

  @Test
  void aRunWhoseServerHasFailedIsNeitherStartingNorSaving() throws IOException {
    runs.publishFailure();

    assertThat(runs.find()).isEqualTo(new PrivateServers.Found(List.of(), false, true, false));
  }

  @Test
  void anEntryFromBeforeItsProcessStartedIsOfAnEndedOne() throws IOException {
    runs.publishEnd();
    assertThat(runs.find().anySaving()).isTrue();
    assertThat(runs.ofEndedProcesses()).isEmpty();

    Path entry = ownEntry();
    Files.setLastModifiedTime(entry, FileTime.from(Instant.now().minus(Duration.ofDays(1))));

    assertThat(runs.find().anySaving()).isFalse();
    assertThat(runs.ofEndedProcesses()).containsExactly(entry);
  }

  @Test
  void aSavedFileThatIsGoneOrOverwrittenDoesNotEndTheWait()
      throws IOException, InterruptedException {
    // With a run whose server has failed, the wait goes on although no server answers.
    runs.publishFailure();
    Path entry = ownEntry();
    long otherLiveId = ProcessHandle.current().parent().orElseThrow().pid();
    Files.move(entry, entry.resolveSibling(Long.toString(otherLiveId)));
    Path overwritten = Files.writeString(cache.resolve("out.rankgrove"), "something else");
    runs.publishSaved(List.of(overwritten, cache.resolve("moved.rankgrove")));

    try (Socket notListening = new Socket()) {
      notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      ServerTarget usual =
          new ServerTarget("http://127.0.0.1:" + notListening.getLocalPort(), false);
      AwaitedJob awaited = new AwaitedJob("lmp", new ApiClient(usual, null, null), runs);

      assertThat(awaited.find()).isEmpty();
    }
  }

  private Path ownEntry() throws IOException {
    try (Stream<Path> files = Files.walk(cache)) {
      return files.filter(Files::isRegularFile).findFirst().orElseThrow();
    }
  }
}
