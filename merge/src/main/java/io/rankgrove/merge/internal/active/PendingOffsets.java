package io.rankgrove.merge.internal.active;

import io.rankgrove.merge.internal.store.StoredFormat;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The records of a partition that are applied, but whose numbers are not in the store yet. It is
 * stored with every commit, so that whoever takes the partition over knows just what to read back.
 *
 * <pre>
 * the log, the first offset, a bit per offset for totals, the same for history,
 * array of (a job that was deleted during a replay, the offset of that deletion)
 * </pre>
 */
final class PendingOffsets {
  /** Keeps the stored value below what Kafka takes for a record. */
  private static final int MAX_SPAN = 2_000_000;

  /** The two places to which a delta's numbers are added, and which are written apart. */
  enum Target {
    TOTALS,
    HISTORY
  }

  private final String log;
  private final BitSet[] bits = {new BitSet(), new BitSet()};
  private final Map<String, Long> deletions = new HashMap<>();
  private long base;

  PendingOffsets(String log) {
    this.log = log;
  }

  /** Format 1 has nothing pending, and another value under the key. */
  static PendingOffsets decode(byte @Nullable [] value, String presentLog) {
    if (value == null || StoredFormat.versionOf(value) == 1) {
      return new PendingOffsets(presentLog);
    }
    AvroReader in = StoredFormat.open(value);
    PendingOffsets pending = new PendingOffsets(in.readString());
    pending.base = in.readLong();
    Arrays.setAll(pending.bits, unused -> BitSet.valueOf(in.readBytes()));
    in.forEachItem(() -> pending.deletions.put(in.readString(), in.readLong()));
    return pending;
  }

  byte[] encode() {
    int first = first().isPresent() ? (int) (first().getAsLong() - base) : 0;
    base += first;
    Arrays.setAll(bits, i -> bits[i].get(first, Math.max(first, bits[i].length())));
    AvroWriter out = StoredFormat.start().writeString(log).writeLong(base);
    Stream.of(bits).forEach(some -> out.writeBytes(some.toByteArray()));
    return out.writeList(
            deletions.entrySet(), it -> out.writeString(it.getKey()).writeLong(it.getValue()))
        .toBytes();
  }

  String log() {
    return log;
  }

  OptionalLong first() {
    return Stream.of(bits)
        .filter(some -> !some.isEmpty())
        .mapToLong(some -> base + some.nextSetBit(0))
        .min();
  }

  /** Ascending. */
  long[] all() {
    BitSet either = (BitSet) bits[0].clone();
    either.or(bits[1]);
    return either.stream().mapToLong(bit -> base + bit).toArray();
  }

  /** Returns false if the offset is too far from the others to be kept. */
  boolean add(Target target, long offset) {
    if (bits[0].isEmpty() && bits[1].isEmpty()) {
      base = offset;
    }
    if (!isInSpan(offset)) {
      return false;
    }
    bits[target.ordinal()].set((int) (offset - base));
    return true;
  }

  /** Returns whether it was pending. */
  boolean remove(Target target, long offset) {
    boolean was = isInSpan(offset) && bits[target.ordinal()].get((int) (offset - base));
    if (was) {
      bits[target.ordinal()].clear((int) (offset - base));
    }
    return was;
  }

  /** Voids the job's earlier records, of which it is not known yet which they are. */
  void deleted(String job, long offset) {
    deletions.put(job, offset);
  }

  boolean isVoid(String job, long offset) {
    return offset < deletions.getOrDefault(job, -1L);
  }

  void forgetDeletions() {
    deletions.clear();
  }

  private boolean isInSpan(long offset) {
    return offset >= base && offset - base < MAX_SPAN;
  }
}
