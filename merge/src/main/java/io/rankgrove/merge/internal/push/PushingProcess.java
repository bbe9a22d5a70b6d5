package io.rankgrove.merge.internal.push;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;
import io.rankgrove.schemas.internal.push.PushClaim;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One process of a job, and the times that its pushes have covered. Processes that look alike are
 * told apart by those: no process profiles the same time twice.
 */
final class PushingProcess {
  private static final int MOST_STRETCHES = 16;

  /** Go's agent spreads its pushes over five. */
  private static final int MOST_CONNECTIONS = 6;

  /** Most agents round their times to seconds. */
  private static final long ADJACENT_NS = SECONDS.toNanos(1);

  /** Alloy's default, since its profiles do not say what time they cover. */
  private static final long USUAL_INTERVAL_NS = SECONDS.toNanos(15);

  /** A longer pause means that there was nothing to send. */
  private static final long LONGEST_INTERVAL_NS = SECONDS.toNanos(75);

  final long id;
  final int rank;
  private long nextSequence;
  private long labels;
  private long heardMs;
  private final List<Long> connections = new ArrayList<>();
  private final List<Covered> stretches = new ArrayList<>();

  /** Pushes of one stream that followed each other without a gap. */
  private record Covered(long stream, long fromNs, long untilNs) {
    boolean leadsTo(PushClaim push) {
      return stream == push.stream() && Math.abs(push.fromNs() - untilNs) <= ADJACENT_NS;
    }

    long overlapNs(PushClaim push) {
      return Math.min(untilNs, push.untilNs()) - Math.max(fromNs, push.fromNs());
    }
  }

  PushingProcess(long id, int rank) {
    this.id = id;
    this.rank = rank;
  }

  PushingProcess(AvroReader in) {
    this(in.readLong(), in.readInt());
    nextSequence = in.readLong();
    labels = in.readLong();
    heardMs = in.readLong();
    connections.addAll(in.readList(in::readLong));
    stretches.addAll(in.readList(() -> new Covered(in.readLong(), in.readLong(), in.readLong())));
  }

  void write(AvroWriter out) {
    out.writeLong(id).writeInt(rank).writeLong(nextSequence).writeLong(labels).writeLong(heardMs);
    out.writeList(connections, out::writeLong);
    out.writeList(
        stretches, it -> out.writeLong(it.stream).writeLong(it.fromNs).writeLong(it.untilNs));
  }

  /** The likeliest of those that can have sent it. Where nothing else decides, order is kept. */
  static Optional<PushingProcess> senderOf(PushClaim push, List<PushingProcess> alike) {
    return alike.stream()
        .filter(process -> process.canHaveSent(push))
        .min(
            Comparator.comparing((PushingProcess process) -> process.labels != push.labels())
                .thenComparing(process -> !process.connections.contains(push.connection()))
                .thenComparingLong(process -> offBeatNs(process.gapNs(push), push))
                .thenComparingLong(process -> process.gapNs(push))
                .thenComparingInt(process -> process.rank));
  }

  /** A push without a start is taken to cover the time since the round before. */
  long startOf(PushClaim push) {
    if (push.hasSpan()) {
      return push.fromNs();
    }
    long intervalNs =
        ofStream(push)
            .mapToLong(stretch -> push.untilNs() - stretch.untilNs)
            .filter(ns -> ns > ADJACENT_NS && ns <= LONGEST_INTERVAL_NS)
            .min()
            .orElse(USUAL_INTERVAL_NS);
    return Math.max(0, push.untilNs() - intervalNs);
  }

  /** When its latest push arrived. */
  long heardMs() {
    return heardMs;
  }

  /** Notes a new push, and returns its sequence. */
  long take(PushClaim push, long arrivalMs) {
    heardMs = arrivalMs;
    labels = push.labels();
    if (push.connection() != PushClaim.NO_CONNECTION) {
      connections.remove(Long.valueOf(push.connection()));
      connections.add(push.connection());
      PushRegister.keepLast(MOST_CONNECTIONS, connections);
    }
    Optional<Covered> before = stretches.stream().filter(it -> it.leadsTo(push)).findFirst();
    before.ifPresent(stretches::remove);
    long fromNs = before.map(Covered::fromNs).orElse(push.fromNs());
    stretches.add(new Covered(push.stream(), fromNs, push.untilNs()));
    PushRegister.keepLast(MOST_STRETCHES, stretches);
    return nextSequence++;
  }

  /** Other labels are another process's, unless the push goes on just where this one stopped. */
  private boolean canHaveSent(PushClaim push) {
    return ofStream(push).noneMatch(stretch -> stretch.overlapNs(push) > push.slackNs())
        && (labels == push.labels()
            || (push.hasSpan() && stretches.stream().anyMatch(it -> it.leadsTo(push))));
  }

  /** The first profile of a stream ends when the process's others do. */
  private long gapNs(PushClaim push) {
    return ofStream(push)
        .map(stretch -> Math.abs(push.fromNs() - stretch.untilNs))
        .min(Long::compare)
        .orElseGet(
            () ->
                stretches.stream()
                    .mapToLong(stretch -> Math.abs(push.untilNs() - stretch.untilNs))
                    .min()
                    .orElseThrow());
  }

  /** Pushes that were lost leave a gap of whole intervals. */
  private static long offBeatNs(long gapNs, PushClaim push) {
    long intervalNs = push.untilNs() - push.fromNs();
    return push.hasSpan() ? Math.min(gapNs % intervalNs, intervalNs - gapNs % intervalNs) : gapNs;
  }

  private Stream<Covered> ofStream(PushClaim push) {
    return stretches.stream().filter(stretch -> stretch.stream == push.stream());
  }
}
