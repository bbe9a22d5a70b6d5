package io.rankgrove.intake.watch;

/** Whoever runs a {@link Watch}, and is told what it does. */
public interface WatchListener {
  void say(String message);

  void warn(String message);

  /** Called once for each job that segments name. */
  default void sendingSegmentsTo(String job) {
    say("Sending segments to job:" + job);
  }

  /** Asked once for each sound segment that Kafka has in full. Unless it is kept, it is removed. */
  default boolean keepsSegmentOf(long bytes) {
    return false;
  }

  /** A failure in the words of this listener's user. */
  String describe(Throwable failure);
}
