package io.rankgrove.intake.watch;

/** Whoever runs a {@link Watch}, and is told what it does. */
public interface WatchListener {
  void say(String message);

  void warn(String message);

  /** A failure in the words of this listener's user. */
  String describe(Throwable failure);
}
