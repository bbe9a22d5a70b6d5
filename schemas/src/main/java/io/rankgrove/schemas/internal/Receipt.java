package io.rankgrove.schemas.internal;

import io.rankgrove.schemas.Rejection;
import io.rankgrove.schemas.Topics;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The merger's answer to a record that carried {@link #HEADER}. It is written in the transaction
 * that merges the record, keyed by the header's value, so a sender that reads it with {@code
 * read_committed} knows that the merger's committed offsets have passed the record.
 *
 * @param rejection without the record's content
 */
public record Receipt(Kind kind, @Nullable Rejection rejection) {
  public static final String HEADER = "rankgrove-receipt";

  private static final List<Kind> KINDS = List.of(Kind.values());

  /** What became of the record. The ordinals are sent. */
  public enum Kind {
    APPLIED,
    REPEATED,
    REJECTED,
    /** A deletion, or a revision that is its source's first or not its latest. */
    DONE,
    /** A revision that takes the place of an earlier one. */
    REPLACED,
    /** A notice that is refused: of a file that the job has a later form of, or of a used key. */
    OUTDATED
  }

  /** The topic of receipts, which has one partition. */
  public static String topic(Topics topics) {
    return topics.prefix() + ".receipts";
  }

  public static Receipt of(Kind kind) {
    return new Receipt(kind, null);
  }

  public static Receipt decode(byte[] bytes) {
    AvroReader in = new AvroReader(bytes);
    Kind kind = in.readEnum(KINDS);
    return new Receipt(kind, kind == Kind.REJECTED ? Rejection.decode(in.readBytes()) : null);
  }

  public byte[] encode() {
    AvroWriter out = new AvroWriter().writeInt(kind.ordinal());
    return (rejection == null ? out : out.writeBytes(rejection.encode())).toBytes();
  }
}
