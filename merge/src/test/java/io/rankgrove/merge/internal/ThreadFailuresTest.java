package io.rankgrove.merge.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.streams.errors.StreamsException;
import org.junit.jupiter.api.Test;

class ThreadFailuresTest {
  private final AtomicLong clockNs = new AtomicLong();
  private final ThreadFailures failures = new ThreadFailures(clockNs::get);

  private List<Boolean> areFinal(int times, Throwable cause) {
    return Stream.generate(() -> failures.isFinal(new StreamsException(cause)))
        .limit(times)
        .toList();
  }

  @Test
  void anUnexplainedFaultIsFinalOnlyIfItKeepsComing() {
    KafkaException unexplained = new KafkaException("Unhandled error in EndTxnResponse");
    assertThat(areFinal(3, unexplained)).containsOnly(false);

    clockNs.addAndGet(TimeUnit.HOURS.toNanos(1));
    assertThat(areFinal(4, unexplained)).containsExactly(false, false, false, true);
  }

  @Test
  void anAbsentBrokerIsNeverFinalAndLackOfMemoryOnlyIfItKeepsComing() {
    assertThat(areFinal(20, new TimeoutException())).containsOnly(false);
    assertThat(areFinal(4, new OutOfMemoryError())).containsExactly(false, false, false, true);
  }
}
