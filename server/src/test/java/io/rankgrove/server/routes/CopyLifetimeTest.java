package io.rankgrove.server.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.JobStatus;
import io.rankgrove.server.backend.Backend;
import io.rankgrove.server.http.TestApi;
import io.rankgrove.testing.Fragments;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class CopyLifetimeTest {
  @Test
  void theLeastUsedGivesWayOnceIdleAndNoneOutlivesItsJob() throws Exception {
    try (TestApi api = new TestApi()) {
      api.add(Fragments.of(Fragments.TIME, "main=1").job("live").build());
      Backend backend = api.backend();
      JobStatus job = backend.jobs().status("live").orElseThrow();
      AtomicLong nowNs = new AtomicLong();
      JobCopies copies = new JobCopies(backend, nowNs::incrementAndGet);
      List<String> ids = new ArrayList<>();
      for (int i = 0; i < 8; i++) {
        ids.add(copies.add(job));
      }
      nowNs.addAndGet(Duration.ofMinutes(5).toNanos());
      JobCopy first = copies.find(ids.get(0));
      copies.add(job);
      copies.review(ids.get(0));

      assertThatThrownBy(() -> copies.find(ids.get(1))).hasMessageContaining("no longer has");
      assertThat(copies.find(ids.get(0))).isSameAs(first);

      CompletableFuture<String> running = new CompletableFuture<>();
      CompletableFuture<String> one = first.inTurn(() -> running);
      CompletableFuture<String> next = first.inTurn(() -> CompletableFuture.completedFuture("2"));
      assertThat(next).isNotDone();
      running.complete("1");
      assertThat(one.join() + next.join()).isEqualTo("12");

      backend.jobs().delete("live", Duration.ZERO).join();
      copies.review(ids.get(0));
      assertThatThrownBy(first::data).hasMessageContaining("no longer has");
    }
  }
}
