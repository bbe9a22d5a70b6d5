package io.rankgrove.cli.c;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.Run;
import io.rankgrove.model.Fragment;
import io.rankgrove.schemas.internal.SpoolFormat.Found;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The scenarios are in ingest/c/test/faults.c. */
class CRecorderFaultsIT extends CJobCase {
  @Test
  void keepsWhatWasFlushedBeforeSigkill() throws IOException {
    try (ChildProcess process = start(CBuild.program("faults"), "hang")) {
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreException(NoSuchFileException.class)
          .until(() -> spool().fragments().stream().filter(this::isStuck).count() >= 3);
      process.kill();
    }
    JsonNode frame = watchAndAsk("show");

    assertThat(frame.get("state").asText()).isEqualTo("running");
    assertThat(laps(frame)).isEqualTo(Map.of("main", 0, "main > step", 100, "main > stuck", 0));
    assertThat(values(frame, "main > stuck").get("time").asDouble()).isGreaterThan(0.09);
  }

  @Test
  void losesNothingOnceAFullDiskHasRoomAgain() throws IOException {
    environment.put("RANKGROVE_INTERVAL", "600");
    assertThat(play("full_disk").err()).contains("cannot write to").hasLineCount(1);
    SpoolContents spool = spool();
    JsonNode frame = watchAndAsk("show");

    assertThat(spool.endings()).containsExactly(Found.PARTIAL, Found.END);
    assertThat(spool.fragments())
        .as(
            "the announcement, the first, the one that waited, twenty flushes folded into one, the last")
        .extracting(Fragment::sequence)
        .containsExactly(0L, 1L, 2L, 3L, 4L);
    assertComplete(frame);
    assertThat(laps(frame)).isEqualTo(Map.of("step", 400));
  }

  @Test
  void exitsNormallyIfTheDiskStaysFull() throws IOException {
    assertThat(play("full_until_exit").err()).contains("the rank stays unfinished");
    assertThat(spoolDirectory()).isEmptyDirectory();
  }

  @Test
  void recordsAForkedChildOnlyUnderARankOfItsOwn() throws IOException {
    environment.put("RANKGROVE_INTERVAL", "0.001");
    assertThat(play("forks").err()).isEmpty();
    JsonNode frame = watchAndAsk("show");

    assertComplete(frame);
    assertThat(laps(frame)).isEqualTo(Map.of("main", 1, "main > parent", 100, "child", 7));
    assertThat(laps(frame, row -> row.get("rank").asInt() == 1)).isEqualTo(Map.of("child", 7));
  }

  @Test
  void leavesSignalsToTheJob() throws IOException {
    assertThat(play("signals").err()).isEmpty();
  }

  @Test
  void letsAProcessEndWhoseMainThreadHasLeft() throws IOException {
    play("leave_by_pthread_exit");
    assertThat(spool().lastFragment().last()).isTrue();
  }

  @Test
  void neverWritesToAFileThatTookItsDescriptor() throws IOException {
    environment.put("RANKGROVE_INTERVAL", "600");
    play("close_descriptors");
    assertThat(laps(watchAndAsk("show"))).isEqualTo(Map.of("step", 2));
  }

  @Test
  void neverTakesThePlaceOfAClosedStandardOutput() throws IOException {
    play("close_standard_output");
    assertThat(laps(watchAndAsk("show"))).isEqualTo(Map.of("step", 2));
  }

  private boolean isStuck(Fragment fragment) {
    int open = fragment.openNode();
    return open >= 0 && fragment.shape().node(open).name().equals("stuck");
  }

  private Run play(String scenario) throws IOException {
    return run(CBuild.program("faults"), scenario);
  }
}
