package io.rankgrove.bench;

import io.rankgrove.client.Publisher;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import java.time.Duration;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Sends a job's rounds to Kafka from a thread of its own, each spread evenly over an interval, and
 * notes when. Fragments are numbered in the order of sending.
 */
final class PacedSender implements AutoCloseable {
  private final Workload workload;
  private final Publisher publisher;
  private final SendSchedule schedule;
  private final long[] sentNs;

  /** The laps at the root in all fragments up to each. */
  private final double[] rootLaps;

  private final Queue<Fragment> failed = new ConcurrentLinkedQueue<>();
  private final CompletableFuture<Void> sending;
  private volatile boolean stopped;

  /** Written after the arrays, whose entries below it other threads may read. */
  private volatile int sent;

  PacedSender(String bootstrap, WorkloadSpec load, Duration interval, int maxRounds) {
    workload = new Workload(load);
    publisher = Publisher.connect(bootstrap);
    schedule = new SendSchedule(interval, load.ranks());
    sentNs = new long[maxRounds * load.ranks()];
    rootLaps = new double[sentNs.length];
    sending = CompletableFuture.runAsync(this::sendRounds, task -> new Thread(task).start());
  }

  long dueNs(int fragment) {
    return schedule.dueNs(fragment);
  }

  /** Of a fragment that has been sent. */
  long sentNs(int fragment) {
    if (fragment >= sent) {
      throw new IllegalStateException("the server has more than the " + sent + " fragments sent");
    }
    return sentNs[fragment];
  }

  /** When the sender had got as far as a tree with so many laps at its root. */
  long sentNsOfRootLaps(double laps) {
    int found = Arrays.binarySearch(rootLaps, 0, sent, laps);
    return sentNs[found >= 0 ? found : Math.max(0, -found - 2)];
  }

  int sent() {
    return sent;
  }

  /** Ends the round, sends again what has failed, and returns all that was made. */
  Workload finish() {
    stopped = true;
    sending.join();
    while (!failed.isEmpty()) {
      publisher.send(failed.remove()).join();
    }
    return workload;
  }

  @Override
  public void close() {
    stopped = true;
    try (publisher) {
      sending.join();
    }
  }

  private void sendRounds() {
    while (!stopped && sent < sentNs.length) {
      workload.nextRound(made -> send(schedule.whenDue(made)));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failure is noted, for finish.
  private void send(Fragment fragment) {
    int number = sent;
    double laps = fragment.columns().get(0).fields().getOrDefault(Field.LAPS, new double[1])[0];
    rootLaps[number] = (number == 0 ? 0 : rootLaps[number - 1]) + laps;
    sentNs[number] = System.nanoTime();
    sent = number + 1;
    publisher
        .send(fragment)
        .whenComplete(
            (stored, failure) -> {
              if (failure != null) {
                failed.add(fragment);
              }
            });
  }
}
