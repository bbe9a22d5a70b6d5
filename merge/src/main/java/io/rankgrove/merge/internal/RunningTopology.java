package io.rankgrove.merge.internal;

import io.rankgrove.merge.internal.active.MergeMemory;
import io.rankgrove.merge.internal.active.WriterSettings;
import io.rankgrove.merge.internal.store.JobSource;
import io.rankgrove.merge.internal.topology.JobFailures;
import io.rankgrove.merge.internal.topology.MergeTopology;
import io.rankgrove.merge.internal.topology.NotReadyException;
import io.rankgrove.merge.internal.topology.OwnedPartitions;
import io.rankgrove.merge.internal.topology.TopologySettings;
import io.rankgrove.model.Limits;
import io.rankgrove.model.internal.base.DiskErrors;
import io.rankgrove.model.internal.merge.Backlog;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.StreamsMetadata;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.state.HostInfo;

/** One Kafka Streams instance of the topology, and the way to each partition's owner. */
final class RunningTopology implements AutoCloseable {
  private static final Duration CLOSE_WITHIN = Duration.ofSeconds(20);

  /** What is not written by then is replayed at the next start. */
  private static final Duration CHECKPOINT_WITHIN = Duration.ofSeconds(5);

  private final Peers peers;
  private final Limits limits;
  private final String fragmentsTopic;
  private final String installation;
  private final OwnedPartitions owned;
  private final GroupMembership membership;
  private final BooleanSupplier damaged;
  private final OptionsCheck options;
  private final LongAdder checkpoints = new LongAdder();
  private final KafkaStreams streams;

  RunningTopology(
      MergerSettings settings,
      TopicDescription fragments,
      OptionalLong pathsTopicId,
      StreamsConfig config,
      GroupMembership membership,
      BuildCheck builds,
      BooleanSupplier damaged,
      Supplier<Backlog> backlog,
      Runnable onDeletion,
      Consumer<Throwable> onFailure) {
    this.membership = membership;
    this.damaged = damaged;
    peers = settings.peers();
    limits = settings.limits();
    fragmentsTopic = fragments.name();
    installation = fragments.topicId().toString();
    owned = new OwnedPartitions(fragments.partitions().size());
    TopologySettings topology =
        new TopologySettings(
            settings.kafka(),
            new WriterSettings(
                limits,
                settings.keepsHistory(),
                settings.checkpointWithin(),
                new MergeMemory(Runtime.getRuntime().maxMemory()),
                installation,
                checkpoints),
            settings.stallAfter(),
            pathsTopicId,
            backlog,
            owned,
            new JobFailures(),
            settings.listener(),
            settings.watcher(),
            onDeletion);
    streams =
        new KafkaStreams(
            MergeTopology.build(topology, TopicRules.COMPACTED_SEGMENTS),
            config,
            new StreamsClients());
    options = new OptionsCheck(membership, builds);
    streams.setStandbyUpdateListener(builds);
    streams.setGlobalStateRestoreListener(options);
    ThreadFailures failures = new ThreadFailures(System::nanoTime);
    ReplacedThreads replaced = new ReplacedThreads(membership);
    streams.setUncaughtExceptionHandler(
        failure -> {
          // A new thread would meet a fault of the disk again, and blame a job for it.
          boolean ofTheDisk = damaged.getAsBoolean() || DiskErrors.isFull(failure);
          if (!ofTheDisk && options.refusal().isEmpty() && !failures.isFinal(failure)) {
            replaced.removeOnceEnded();
            return StreamThreadExceptionResponse.REPLACE_THREAD;
          }
          onFailure.accept(options.refusal().orElse(failure));
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
  }

  void start() {
    streams.start();
  }

  /** Whether all its stores follow their changelogs, as far as Kafka Streams can tell. */
  boolean isSettled() {
    return streams.state() == KafkaStreams.State.RUNNING;
  }

  /** Every partition, at this instance or at its owner. */
  List<JobSource> partitions() {
    membership.confirm();
    return IntStream.range(0, owned.count())
        .mapToObj(p -> owned.has(p) ? local(p) : remote(p))
        .toList();
  }

  /** A stopped instance's address may since have been reused by another installation. */
  JobSource localFor(PeerRequest request) {
    if (!request.installation().equals(installation)) {
      throw new NotReadyException("this instance merges other topics; check --advertise");
    }
    membership.confirm();
    return local(request.partition());
  }

  private JobSource local(int partition) {
    return owned.read(partition).orElseThrow(() -> notRunning(partition));
  }

  boolean owns(int partition) {
    return owned.has(partition);
  }

  /** See {@link OwnedPartitions#neededFrom}. */
  Map<Integer, Long> neededFrom() {
    return owned.neededFrom();
  }

  long checkpoints() {
    return checkpoints.sum();
  }

  /** Leaves the group, so that other instances take its partitions over at once. */
  @Override
  public void close() {
    if (!damaged.getAsBoolean()) {
      owned.checkpointForStop(CHECKPOINT_WITHIN);
    }
    options.stop();
    streams.close(
        CloseOptions.timeout(CLOSE_WITHIN)
            .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
  }

  private JobSource remote(int partition) {
    if (streams.state().isRunningOrRebalancing()) {
      TopicPartition wanted = new TopicPartition(fragmentsTopic, partition);
      for (StreamsMetadata instance : streams.metadataForAllStreamsClients()) {
        String address = Utils.formatAddress(instance.host(), instance.port());
        if (instance.topicPartitions().contains(wanted) && !isOwn(instance)) {
          return new RemotePartition(peers, address, installation, partition, limits);
        }
      }
    }
    throw notRunning(partition);
  }

  private boolean isOwn(StreamsMetadata instance) {
    return instance.hostInfo().equals(HostInfo.buildFromEndpoint(peers.ownAddress()));
  }

  private static NotReadyException notRunning(int partition) {
    return new NotReadyException("partition " + partition + " is being assigned or restored");
  }
}
