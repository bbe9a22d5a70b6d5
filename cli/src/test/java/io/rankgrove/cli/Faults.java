package io.rankgrove.cli;

import static io.rankgrove.cli.Cluster.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.server.json.JobSummary;
import io.rankgrove.testing.IndependentMerge;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Faults done to a running {@link Cluster} between a sender and a reader that never stop. Each
 * strikes while input is pending, and returns once both instances merge and answer again.
 */
final class Faults implements AutoCloseable {
  private static final int BURST_ROUNDS = 10;

  private final Cluster cluster;
  private final SteadyLoad load;
  private final PollingReader reader;
  private final long startNs = System.nanoTime();
  private int faults;
  private int faultsWithReplay;
  private long replayed;

  Faults(Cluster cluster) throws Exception {
    this.cluster = cluster;
    load = new SteadyLoad(cluster.kafka);
    JobsClient jobs = new JobsClient(new ApiClient(cluster.first.ready().url()));
    await("every rank is merged")
        .until(
            () ->
                jobs.find(SteadyLoad.JOB)
                    .filter(job -> job.ranksSeen() == SteadyLoad.RANKS.size())
                    .isPresent());
    reader = new PollingReader(load, cluster.instances());
    awaitMerging();
    // Sharing out the partitions at the start is no fault.
    newlyReplayed();
  }

  /** It is back before the other takes over, unless its start is slow. */
  void killAndRestart(Instance victim, int standbys) throws Exception {
    freezeAtWork("kill " + victim, List.of(victim));
    victim.process().kill();
    victim.start(standbys);
    awaitRecovery();
  }

  void killUntilReplaced(Instance victim, int standbys) throws Exception {
    freezeAtWork("kill " + victim + " until it is replaced", List.of(victim));
    victim.process().kill();
    awaitTakeoverFrom(victim);
    victim.start(standbys);
    awaitRecovery();
  }

  void killAndDeleteState(Instance victim, int standbys) throws Exception {
    freezeAtWork("kill " + victim + " and delete its state", List.of(victim));
    victim.process().kill();
    victim.deleteState();
    victim.start(standbys);
    awaitRecovery();
  }

  void pauseUntilFenced(Instance victim) throws Exception {
    freezeAtWork("pause " + victim + " until it is fenced", List.of(victim));
    awaitTakeoverFrom(victim);
    // It wakes to this question with stores that are behind what the reader has seen.
    reader.askOnceMore(victim);
    Thread.sleep(200);
    victim.process().resume();
    awaitRecovery();
  }

  /** A short outage ends before the instances can notice it. */
  void killAndRestartBroker(boolean untilNoticed) throws Exception {
    freezeAtWork("kill the broker", cluster.instances());
    cluster.killBroker();
    for (Instance instance : cluster.instances()) {
      instance.process().resume();
    }
    if (untilNoticed) {
      cluster.instances().forEach(cluster::awaitLiveWithoutKafka);
    }
    cluster.startBroker();
    awaitMerging();
    replayed += newlyReplayed();
  }

  /** Returns with the broker still down. */
  void killOneOfSeveralBrokers(String name, Runnable kill) throws Exception {
    freezeAtWork("kill " + name, cluster.instances());
    for (Instance instance : cluster.instances()) {
      instance.process().resume();
    }
    kill.run();
    awaitRecovery();
  }

  /** Ends the load, and compares both instances with what was acknowledged and with the log. */
  void assertNothingLostOrCountedTwice() throws Exception {
    IndependentMerge expected = IndependentMerge.of(load.finish());
    Map<Integer, Long> stored = cluster.stored();
    long inLog = stored.values().stream().mapToLong(Long::longValue).sum();
    await("all is merged").until(() -> cluster.pending(stored, stored.keySet()) == 0);
    for (Instance instance : cluster.instances()) {
      reader.awaitRounds(instance, load.rounds());
      ServeProcess server = instance.ready();
      JobsClient jobs = new JobsClient(new ApiClient(server.url()));
      expected.assertMatches(server.rows(SteadyLoad.JOB));
      reader.checkAll(instance);
      assertThat(RebornJob.roundsIn(server.rows(RebornJob.JOB)).values())
          .containsExactlyElementsOf(Collections.nCopies(RebornJob.RANKS.size(), load.rounds()));
      // Repeats are dropped, so a record that was merged twice would show only in the counters.
      await("the counters of " + instance)
          .untilAsserted(
              () ->
                  assertThat(jobs.find(SteadyLoad.JOB).map(JobSummary::counters))
                      .contains(load.counters()));
      assertThat(jobs.list().stream().mapToLong(job -> job.counters().received()).sum())
          .isEqualTo(inLog - RebornJob.erasedRecords(load.rounds()));
    }
    assertThat(cluster.rejected()).isEqualTo(load.counters().rejected());
    say(load.counters() + "; " + reader);
  }

  /** Without a replay a fault has met only sums that were written, and shows little. */
  void assertMostStruckBetweenCheckpoints() {
    say(
        "%d fragments were read back, after %d of %d faults of an instance"
            .formatted(replayed, faultsWithReplay, faults));
    assertThat(faultsWithReplay).as("faults with a replay").isGreaterThan(faults / 2);
  }

  @Override
  public void close() {
    try (load) {
      reader.close();
    }
  }

  /** Stops processes at a moment when they have not merged all that was stored while they ran. */
  private void freezeAtWork(String fault, List<Instance> victims) throws Exception {
    for (int attempt = 0; attempt < 50; attempt++) {
      Set<Integer> partitions = new HashSet<>();
      for (Instance victim : victims) {
        partitions.addAll(cluster.partitionsOf(victim));
      }
      load.burst(BURST_ROUNDS);
      Map<Integer, Long> stored = cluster.stored();
      for (Instance victim : victims) {
        victim.process().pause();
      }
      // A commit that was already on its way may still land.
      Thread.sleep(200);
      long pending = cluster.pending(stored, partitions);
      if (pending > 0) {
        say(fault + ", with " + pending + " records pending");
        return;
      }
      for (Instance victim : victims) {
        victim.process().resume();
      }
    }
    throw new AssertionError("never caught with input pending: " + victims);
  }

  private void awaitTakeoverFrom(Instance victim) throws Exception {
    Instance other = cluster.otherThan(victim);
    await(other + " has every partition")
        .until(() -> cluster.partitionsOf(other).size() == Cluster.PARTITIONS);
    reader.awaitRounds(other, load.rounds() + 1);
  }

  /** After the fault of an instance. */
  private void awaitRecovery() throws Exception {
    awaitMerging();
    long more = newlyReplayed();
    replayed += more;
    faults++;
    faultsWithReplay += more > 0 ? 1 : 0;
  }

  private long newlyReplayed() throws Exception {
    return cluster.first.newlyReplayed() + cluster.second.newlyReplayed();
  }

  private void awaitMerging() throws Exception {
    for (Instance instance : cluster.instances()) {
      instance.ready();
      await(instance + " owns partitions and is ready")
          .untilAsserted(
              () -> {
                assertThat(cluster.partitionsOf(instance)).isNotEmpty();
                HttpResponse<String> readiness = instance.get("/health/ready");
                assertThat(readiness.statusCode()).as(readiness.body()).isEqualTo(200);
              });
      double before = instance.applied();
      await(instance + " merges").until(() -> instance.applied() > before);
    }
    int rounds = load.rounds() + 1;
    cluster.instances().forEach(instance -> reader.awaitRounds(instance, rounds));
  }

  private void say(String event) {
    System.out.printf(
        "%4d s  %s%n", TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNs), event);
  }
}
