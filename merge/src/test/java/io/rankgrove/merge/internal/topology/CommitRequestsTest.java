package io.rankgrove.merge.internal.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.junit.jupiter.api.Test;

class CommitRequestsTest {
  private final MockProcessorContext<byte[], byte[]> context = new MockProcessorContext<>();
  private final CommitRequests requests = new CommitRequests(context, new TaskTimers(context));

  @Test
  void theEarliestRequestCounts() {
    at(0);
    requests.inTime(false);
    at(500);
    requests.inTime(false);
    assertThat(hasAskedAt(599)).isFalse();
    assertThat(hasAskedAt(600)).isTrue();

    requests.inTime(true);
    requests.soon();
    assertThat(hasAskedAt(640)).isTrue();
  }

  @Test
  void anotherTasksCommitAnswersARequestAndTheNextRecordWaitsAnew() {
    at(0);
    requests.inTime(false);
    commitOfAnotherTask();
    assertThat(hasAskedAt(600)).isFalse();

    requests.inTime(false);
    commitOfAnotherTask();
    at(700);
    requests.inTime(false);
    assertThat(hasAskedAt(1_299)).isFalse();
    assertThat(hasAskedAt(1_300)).isTrue();
  }

  private static void commitOfAnotherTask() {
    CommitPace.ofThisThread().began(0);
    CommitPace.ofThisThread().ended(0);
  }

  private void at(long nowMs) {
    context.setCurrentSystemTimeMs(nowMs);
  }

  private boolean hasAskedAt(long nowMs) {
    at(nowMs);
    context.resetCommit();
    List.copyOf(context.scheduledPunctuators()).stream()
        .filter(timer -> !timer.cancelled())
        .forEach(timer -> timer.getPunctuator().punctuate(nowMs));
    return context.committed();
  }
}
