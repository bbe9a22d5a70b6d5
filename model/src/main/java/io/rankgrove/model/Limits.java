package io.rankgrove.model;

import java.util.Arrays;

/** A value for each {@link Limit}. Immutable. */
public final class Limits {
  public static final Limits DEFAULT =
      new Limits(Arrays.stream(Limit.values()).mapToLong(Limit::defaultValue).toArray());

  private final long[] byOrdinal;

  private Limits(long[] byOrdinal) {
    this.byOrdinal = byOrdinal;
  }

  @SuppressWarnings("EnumOrdinal") // Several are read for each fragment.
  public long get(Limit limit) {
    return byOrdinal[limit.ordinal()];
  }

  @SuppressWarnings("EnumOrdinal")
  public Limits with(Limit limit, long value) {
    if (value < 1) {
      throw new BadInputException("the limit " + limit.option() + " must be positive: " + value);
    }
    long[] copy = byOrdinal.clone();
    copy[limit.ordinal()] = value;
    return new Limits(copy);
  }

  /**
   * Refuses a value past the limit.
   *
   * @param what the quantity, worded to stand before "is", such as "the depth of the tree"
   */
  @Internal
  public void check(Limit limit, long value, String what) {
    if (value > get(limit)) {
      throw RejectReason.LIMIT_EXCEEDED.because(
          "%s is %,d, past the limit of %,d; raise it with %s",
          what, value, get(limit), Message.limit(limit));
    }
  }

  /** Refuses a fragment that is past a limit by itself, whatever its job already holds. */
  @Internal
  public void check(Fragment fragment) {
    check(Limit.RANKS, Math.max(fragment.rank() + 1L, fragment.rankCount()), "the rank count");
    check(Limit.DEPTH, fragment.shape().levels(), "the depth of the tree");
    if (fragment.shape().mayHaveTextOver(get(Limit.LABEL_BYTES))) {
      check(Limit.LABEL_BYTES, fragment.shape().longestLabelBytes(), "the longest label's size");
    }
    check(Limit.NODES, fragment.shape().size(), "the node count");
    check(Limit.METRICS, fragment.columns().size(), "the metric count");
  }
}
