package io.rankgrove.merge.internal.active;

import io.rankgrove.merge.internal.active.PendingOffsets.Target;
import io.rankgrove.model.Fragment;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * The records that a partition has applied but whose numbers are not in its store, as they were
 * found at the start. They are added again in any order, and new records need not wait for them.
 * Used by the task's thread alone.
 */
public final class Replay {
  private static final String LOST =
      "the server restarted and found fragments of this job gone from Kafka, so the totals may lack"
          + " up to %d s from before that; do not delete or expire records of the fragments topic"
              .formatted(WriterSettings.CHECKPOINT_WITHIN.toSeconds());

  private final ActiveJobs jobs;
  private final PendingOffsets pending;
  private final Set<String> behind;
  private final boolean logIsGone;
  private long[] offsets;

  /**
   * Takes over from the store.
   *
   * @param behind the jobs to which those records belong; emptied when the replay ends
   * @param logIsGone whether there were such records in a topic that has since been deleted
   */
  Replay(ActiveJobs jobs, PendingOffsets pending, Set<String> behind, boolean logIsGone) {
    this.jobs = jobs;
    this.pending = pending;
    this.behind = behind;
    this.logIsGone = logIsGone;
    offsets = pending.all();
  }

  /** Ascending. */
  public long[] offsets() {
    return offsets.clone();
  }

  public boolean isUnderWay() {
    return offsets.length > 0;
  }

  public void add(Fragment fragment, long offset, long arrivalMs) {
    Set<Target> targets = take(offset);
    if (!pending.isVoid(fragment.job(), offset)) {
      jobs.update(fragment.job(), job -> job.replay(fragment, offset, arrivalMs, targets));
    }
  }

  /** Gives up on a record, and returns whether that has set its job aside. */
  public boolean skip(String name, long offset, String reason) {
    take(offset);
    boolean counts = !pending.isVoid(name, offset);
    if (counts) {
      jobs.update(name, job -> job.warn(reason, true));
    }
    return counts;
  }

  /**
   * Returns the jobs that are now warned of a loss. With nothing to read back, it must come before
   * the first commit.
   *
   * @param gone the offsets that Kafka no longer had
   */
  public List<String> end(long[] gone) {
    Arrays.stream(gone).forEach(this::take);
    List<String> warned = logIsGone || gone.length > 0 ? List.copyOf(behind) : List.of();
    List<String> wereBehind = List.copyOf(behind);
    behind.clear();
    wereBehind.forEach(name -> jobs.update(name, ActiveJob::written));
    warned.forEach(name -> jobs.update(name, job -> job.warn(LOST, false)));
    offsets = new long[0];
    pending.forgetDeletions();
    return warned;
  }

  void deleted(String name, long offset) {
    behind.remove(name);
    if (isUnderWay()) {
      pending.deleted(name, offset);
    }
  }

  private Set<Target> take(long offset) {
    Set<Target> targets = EnumSet.allOf(Target.class);
    targets.removeIf(target -> !pending.remove(target, offset));
    return targets;
  }
}
