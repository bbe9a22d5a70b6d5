package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.cli.SeenAnswers.Question;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Asks every instance the questions of {@link SeenAnswers}, over and over. It takes an answer that
 * passes their checks, a 503 with Retry-After, or no answer.
 */
final class PollingReader implements AutoCloseable {
  private static final int REST_MS = 75;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final SeenAnswers seen;
  private final Queue<AssertionError> wrongAnswers = new ConcurrentLinkedQueue<>();
  private final AtomicInteger whole = new AtomicInteger();
  private final AtomicInteger refused = new AtomicInteger();
  private final AtomicInteger unanswered = new AtomicInteger();

  /** Every rank must have been merged once already. */
  PollingReader(SteadyLoad load, List<Instance> instances) {
    seen = new SeenAnswers(load);
    instances.forEach(instance -> inBackground(instance, () -> keepAsking(instance)));
  }

  /** Puts each question once more, beside the one that may be waiting already. */
  void askOnceMore(Instance instance) {
    questions(instance).forEach(next -> inBackground(instance, () -> ask(instance, next.get())));
  }

  /** Requires an answer to each question. */
  void checkAll(Instance instance) {
    for (Supplier<Question> next : questions(instance)) {
      Cluster.await(instance + " answers").until(() -> ask(instance, next.get()));
    }
  }

  /** Waits until the instance has given this many deltas of every rank. */
  void awaitRounds(Instance instance, int rounds) {
    Cluster.await(instance + " gives " + rounds + " deltas of every rank")
        .failFast(this::assertNoWrongAnswer)
        .until(() -> seen.rounds(instance) >= rounds);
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

  private List<Supplier<Question>> questions(Instance instance) {
    return List.of(
        () -> seen.frame(instance),
        seen::history,
        seen::loads,
        seen::pathsOfRanks,
        seen::counters,
        seen::rebornJob);
  }

  private boolean keepAsking(Instance instance) throws IOException, InterruptedException {
    List<Supplier<Question>> questions = questions(instance);
    for (int turn = 0; ; turn++) {
      ask(instance, questions.get(turn % questions.size()).get());
      Thread.sleep(REST_MS);
    }
  }

  private void inBackground(Instance instance, Callable<?> asking) {
    threads.execute(() -> noteWrongAnswer(instance, asking));
  }

  private void noteWrongAnswer(Instance instance, Callable<?> asking) {
    try {
      asking.call();
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    } catch (AssertionError | Exception e) {
      wrongAnswers.add(new AssertionError("a wrong answer from " + instance + ": " + e, e));
    }
  }

  /** Returns whether there was an answer. */
  private boolean ask(Instance instance, Question question)
      throws IOException, InterruptedException {
    HttpResponse<String> answer;
    try {
      answer = instance.get(question.target());
    } catch (IOException downOrBrokenOff) {
      unanswered.incrementAndGet();
      return false;
    }
    if (answer.statusCode() == 503) {
      assertThat(answer.headers().firstValue("Retry-After")).as(answer.body()).isPresent();
      refused.incrementAndGet();
      return false;
    }
    question.check().accept(answer);
    whole.incrementAndGet();
    return true;
  }
}
