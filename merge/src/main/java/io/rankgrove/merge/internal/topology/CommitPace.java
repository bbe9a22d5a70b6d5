package io.rankgrove.merge.internal.topology;

/**
 * When a stream thread may next be asked to commit. If commits are slow and always wanted, Kafka
 * Streams merges a single record between two of them, and falls behind for good. So each is
 * followed by a rest of five times its length.
 */
final class CommitPace {
  /** One commit serves all of a thread's tasks. */
  private static final ThreadLocal<CommitPace> OF_THREAD = ThreadLocal.withInitial(CommitPace::new);

  private static final int REST_PER_WORK = 5;

  /** Senders are held back if commits are much rarer. */
  private static final long LONGEST_REST_MS = 500;

  private boolean underWay;
  private long beganMs;
  private long restsUntilMs;
  private long commits;

  static CommitPace ofThisThread() {
    return OF_THREAD.get();
  }

  /** Called for each task of a commit, of which the first counts. */
  void began(long nowMs) {
    if (!underWay) {
      underWay = true;
      beganMs = nowMs;
    }
  }

  /** The same when it has succeeded. */
  void ended(long nowMs) {
    if (underWay) {
      underWay = false;
      commits++;
      restsUntilMs = nowMs + Math.min(LONGEST_REST_MS, REST_PER_WORK * (nowMs - beganMs));
    }
  }

  long restsUntilMs() {
    return restsUntilMs;
  }

  /** Tells whether there has been a commit since an earlier call. */
  long commits() {
    return commits;
  }
}
