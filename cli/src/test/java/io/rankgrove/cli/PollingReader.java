package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.cli.internal.remote.ApiClient;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Asks every instance for the {@link SteadyLoad}'s frame, over and over. It takes a whole answer
 * that is not behind any earlier one from any instance, a 503 with Retry-After, or no answer.
 */
final class PollingReader implements AutoCloseable {
  private static final String FRAME = ApiClient.jobPath(SteadyLoad.JOB) + "/frame?format=json";
  private static final int REST_MS = 100;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<Integer, Integer> newestByRank = new ConcurrentHashMap<>();
  private final Map<Instance, Integer> roundsByInstance = new ConcurrentHashMap<>();
  private final Queue<AssertionError> wrongAnswers = new ConcurrentLinkedQueue<>();
  private final AtomicInteger whole = new AtomicInteger();
  private final AtomicInteger refused = new AtomicInteger();
  private final AtomicInteger unanswered = new AtomicInteger();

  /** Every rank must have been merged once already. */
  PollingReader(List<Instance> instances) {
    instances.forEach(instance -> threads.execute(() -> askWhile(instance, true)));
  }

  /** Puts one more question, beside the one that may be waiting already. */
  void askOnceMore(Instance instance) {
    threads.execute(() -> askWhile(instance, false));
  }

  /** Waits until the instance has given this many deltas of every rank. */
  void awaitRounds(Instance instance, int rounds) {
    Cluster.await(instance + " gives " + rounds + " deltas of every rank")
        .failFast(this::assertNoWrongAnswer)
        .until(() -> roundsByInstance.getOrDefault(instance, 0) >= rounds);
    assertNoWrongAnswer();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    assertNoWrongAnswer();
  }

  @Override
  public String toString() {
    return "%s whole answers, %s refusals, %s without answer".formatted(whole, refused, unanswered);
  }

  private void assertNoWrongAnswer() {
    if (!wrongAnswers.isEmpty()) {
      throw wrongAnswers.element();
    }
  }

  private void askWhile(Instance instance, boolean again) {
    try {
      do {
        ask(instance);
        Thread.sleep(REST_MS);
      } while (again);
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    } catch (AssertionError | IOException | RuntimeException e) {
      wrongAnswers.add(new AssertionError("a wrong answer from " + instance + ": " + e, e));
    }
  }

  private void ask(Instance instance) throws IOException, InterruptedException {
    Map<Integer, Integer> seenBefore = Map.copyOf(newestByRank);
    HttpResponse<String> answer;
    try {
      answer = instance.get(FRAME);
    } catch (IOException downOrBrokenOff) {
      unanswered.incrementAndGet();
      return;
    }
    if (answer.statusCode() == 503) {
      assertThat(answer.headers().firstValue("Retry-After")).as(answer.body()).isPresent();
      refused.incrementAndGet();
      return;
    }
    assertThat(answer.statusCode()).withFailMessage(answer::body).isEqualTo(200);
    Map<Integer, Integer> deltas = SteadyLoad.deltasIn(ServeProcess.rowsOf(answer.body()));
    seenBefore.forEach(
        (rank, before) ->
            assertThat(deltas.get(rank))
                .as("deltas of rank %d", rank)
                .isGreaterThanOrEqualTo(before));
    deltas.forEach((rank, count) -> newestByRank.merge(rank, count, Math::max));
    roundsByInstance.merge(instance, Collections.min(deltas.values()), Math::max);
    whole.incrementAndGet();
  }
}
