package io.rankgrove.model;

/** Fragments by {@link Outcome}. Every fragment received has exactly one. */
public record Counters(long applied, long repeated, long rejected) {
  @Internal
  public Counters {}

  @Internal public static final Counters ZERO = new Counters(0, 0, 0);

  public long received() {
    return applied + repeated + rejected;
  }

  @Internal
  public Counters plus(Counters other) {
    return new Counters(
        applied + other.applied, repeated + other.repeated, rejected + other.rejected);
  }

  @Internal
  public Counters plus(Outcome outcome) {
    return switch (outcome) {
      case APPLIED -> new Counters(applied + 1, repeated, rejected);
      case REPEATED -> new Counters(applied, repeated + 1, rejected);
      case REJECTED -> new Counters(applied, repeated, rejected + 1);
    };
  }
}
