package io.rankgrove.schemas.internal.push;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.RejectReason;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;
import java.util.Base64;

/**
 * What is known of the process that pushed a profile. It travels as the source of the profile's
 * fragments, so that every part has it. Those are sent as rank 0, whose partition gives them their
 * real rank, source and sequence. Numbers that stand for texts are hashes.
 *
 * @param rank the one that the sender named, or {@link #NO_RANK}
 * @param group equal for all pushes of a process, and for processes that look alike
 * @param labels those that may either name a process or vary within one
 * @param stream the kind of profile; a process sends one of a kind for any moment
 * @param series of a cumulative fragment, equal to that of the earlier ones which it replaces
 * @param connection what it came over, or {@link #NO_CONNECTION}
 * @param digest equal for a push and its retries only
 * @param fromNs not before {@code untilNs} if the push does not say when it began
 * @param slackNs by how much two profiles of a stream may overlap and still be of one process
 */
public record PushClaim(
    int rank,
    long group,
    long labels,
    long stream,
    long series,
    long connection,
    long digest,
    long fromNs,
    long untilNs,
    long slackNs) {
  public static final int NO_RANK = -1;
  public static final long NO_CONNECTION = 0;

  private static final String PREFIX = "rankgrove.claim:";

  public static boolean isIn(Fragment fragment) {
    return fragment.source().startsWith(PREFIX);
  }

  /** Throws {@link InvalidFragmentException} if the source holds none. */
  public static PushClaim of(Fragment fragment) {
    AvroReader in;
    try {
      in = new AvroReader(Base64.getDecoder().decode(fragment.source().substring(PREFIX.length())));
    } catch (IllegalArgumentException e) {
      throw reserved();
    }
    PushClaim claim =
        new PushClaim(
            in.readInt(),
            in.readLong(),
            in.readLong(),
            in.readLong(),
            in.readLong(),
            in.readLong(),
            in.readLong(),
            in.readLong(),
            in.readLong(),
            in.readLong());
    if (in.remaining() > 0
        || claim.rank < NO_RANK
        || claim.fromNs < 0
        || claim.untilNs < 0
        || fragment.rank() != 0) {
      throw reserved();
    }
    return claim;
  }

  public String toSource() {
    AvroWriter out = new AvroWriter().writeInt(rank).writeLong(group).writeLong(labels);
    out.writeLong(stream).writeLong(series).writeLong(connection).writeLong(digest);
    out.writeLong(fromNs).writeLong(untilNs).writeLong(slackNs);
    return PREFIX + Base64.getEncoder().encodeToString(out.toBytes());
  }

  public boolean hasSpan() {
    return fromNs < untilNs;
  }

  private static InvalidFragmentException reserved() {
    return RejectReason.BAD_FIELD.because(
        "sources that start with '%s' are reserved; choose another", PREFIX);
  }
}
