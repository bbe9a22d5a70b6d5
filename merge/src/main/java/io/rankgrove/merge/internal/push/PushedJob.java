package io.rankgrove.merge.internal.push;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Sender;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;
import io.rankgrove.schemas.internal.push.PushClaim;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What all pushes of a job have in common. The metadata has a sender of its own, in the first rank
 * that was heard from, so that a label can be taken back once it is seen to vary.
 */
final class PushedJob {
  private static final String SOURCE = Sender.PUSH_PREFIX + "labels";

  /** A longer span is a backfill or a suspension, and must not keep the job running for days. */
  private static final long LONGEST_INTERVAL_SEC = 300;

  private static final long INTERVAL_LASTS_MS = SECONDS.toMillis(3 * LONGEST_INTERVAL_SEC);

  private long nextRank;
  private int firstRank;
  private String firstHost = "";

  /** That of the latest metadata; 0 before the first. */
  private long sequence;

  private Map<String, String> metadata = Map.of();

  /** When a push last spanned half of the job's interval or more. */
  private long intervalSeenMs;

  PushedJob() {}

  PushedJob(AvroReader in) {
    nextRank = in.readLong();
    firstRank = in.readInt();
    firstHost = in.readString();
    sequence = in.readLong();
    metadata = in.readTexts();
    intervalSeenMs = in.readLong();
  }

  void write(AvroWriter out) {
    out.writeLong(nextRank).writeInt(firstRank).writeString(firstHost);
    out.writeLong(sequence).writeTexts(metadata).writeLong(intervalSeenMs);
  }

  /** For a new process: the rank that it names, or else one above all so far. */
  int rankFor(PushClaim claim) {
    long rank = claim.rank() == PushClaim.NO_RANK ? nextRank : claim.rank();
    nextRank = Math.max(nextRank, rank + 1);
    return (int) Math.min(rank, Integer.MAX_VALUE);
  }

  /** Takes the labels of a push, and returns a fragment if the job's metadata changes by them. */
  Optional<Fragment> describe(Fragment placed, Map<String, String> labels, long arrivalMs) {
    if (placed.part() > 0) {
      return Optional.empty();
    }
    if (sequence == 0) {
      firstRank = placed.rank();
      firstHost = placed.host();
    }
    Map<String, String> next = new TreeMap<>(sequence == 0 ? labels : metadata);
    next.entrySet().retainAll(labels.entrySet());
    keepLeast(Fragment.DEFAULT_METRIC, labels, next);
    keepLeast(Fragment.WARNING, labels, next);
    next.put(Fragment.INDEX, "node,rank");
    next.put(Fragment.PUSH_INTERVAL, Long.toString(intervalAfter(placed, arrivalMs)));
    if (next.equals(metadata)) {
      return Optional.empty();
    }
    metadata = next;
    sequence = Math.max(sequence + 1, NANOSECONDS.toMillis(placed.endNs()));
    return Optional.of(
        Fragment.builder(placed.job(), SOURCE, sequence)
            .rank(firstRank)
            .host(firstHost)
            .span(placed.startNs(), placed.endNs())
            .cumulative(true)
            .metadata(metadata)
            .build());
  }

  /** The longest span, for as long as pushes come near it. Jitter does not change the metadata. */
  private long intervalAfter(Fragment placed, long arrivalMs) {
    long spanSec = Math.round((placed.endNs() - placed.startNs()) / 1e9);
    long seconds = Math.max(1, Math.min(spanSec, LONGEST_INTERVAL_SEC));
    long longest = Long.parseLong(metadata.getOrDefault(Fragment.PUSH_INTERVAL, "1"));
    boolean hasLapsed = 2 * seconds < longest && arrivalMs - intervalSeenMs > INTERVAL_LASTS_MS;
    long interval = hasLapsed ? seconds : Math.max(seconds, longest);
    if (2 * seconds >= interval) {
      intervalSeenMs = arrivalMs;
    }
    return interval;
  }

  /** For entries that only some pushes have. Of the default metrics, CPU time sorts first. */
  private void keepLeast(String key, Map<String, String> labels, Map<String, String> next) {
    Stream.of(metadata, labels)
        .flatMap(entries -> Stream.ofNullable(entries.get(key)))
        .min(String::compareTo)
        .ifPresent(value -> next.put(key, value));
  }
}
