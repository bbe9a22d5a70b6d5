package io.rankgrove.merge.internal.active;

import io.rankgrove.merge.internal.store.StoredEdits;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.internal.catalog.JobEdits;
import io.rankgrove.model.internal.names.JobSelector;

/**
 * Decides on the edits of jobs, applies them to one partition, and says what a name means once jobs
 * have been renamed. Used by the task's thread alone.
 */
public final class JobEditor {
  private final PartitionState partition;
  private final ActiveJobs jobs;
  private final PartitionLock lock;
  private final StoredEdits applied;
  private final StoredEdits decided;

  JobEditor(PartitionState partition, ActiveJobs jobs, PartitionLock lock) {
    this.partition = partition;
    this.jobs = jobs;
    this.lock = lock;
    applied = partition.edits;
    decided = StoredEdits.decided(partition.store);
  }

  /**
   * For the partition that decides. Returns all that holds for the job from now on.
   *
   * @throws InvalidFragmentException with nothing written
   */
  public JobEdits decide(String sentAs, JobEdits request) {
    String holder = decided.holderOf(request.name());
    if (holder != null && !holder.equals(sentAs)) {
      throw RejectReason.BAD_FIELD.because(
          "there is already a job '%s'; choose another name", request.name());
    }
    if (decided.isRenamed(request.name()) && !request.name().equals(sentAs)) {
      throw RejectReason.BAD_FIELD.because(
          "'%s' is the first name of the job '%s', which keeps it until it is deleted; choose another name",
          request.name(), decided.nameOf(request.name()));
    }
    JobEdits next = decided.get(sentAs).then(request);
    return lock.write(
        () -> {
          decided.put(sentAs, next);
          return next;
        });
  }

  public boolean hasRenamedJob(String sentAs) {
    return applied.isRenamed(sentAs) && partition.names.contains(sentAs);
  }

  public boolean hasDecidedOn(String sentAs) {
    return !decided.get(sentAs).isEmpty();
  }

  /** Returns whether the partition has data of the job, whose summary has then changed. */
  public boolean apply(String sentAs, JobEdits decision) {
    return lock.write(
        () -> {
          applied.put(sentAs, decision);
          boolean hasJob = partition.names.contains(sentAs);
          if (hasJob) {
            jobs.update(sentAs, job -> job.stored.saveHeader(job.stored.header().changed()));
          }
          return hasJob;
        });
  }

  /** Whether data came under the job's new name before this partition heard of the rename. */
  public boolean hasNamesake(String sentAs) {
    String name = applied.nameOf(sentAs);
    return partition.names.contains(name) && !applied.isRenamed(name) && !name.equals(sentAs);
  }

  /**
   * Whether data under this name is refused. Under its old name it would most likely be of another
   * run, unless that name is a launch's own. Under the new one its ranks would be in other
   * partitions.
   */
  public boolean isClosed(String name) {
    return applied.isRenamed(name) ? !JobSelector.namesRuns(name) : applied.holderOf(name) != null;
  }

  public void requireOpen(String name) {
    if (isClosed(name)) {
      String sentAs = applied.isRenamed(name) ? name : sentAs(name);
      throw RejectReason.BAD_FIELD.because(
          "the job '%s' was renamed to '%s' and takes no data under the name '%s'; send to another"
              + " job, or rename it back first",
          sentAs, applied.nameOf(sentAs), name);
    }
  }

  /** The job that has this name now. Throws {@link InvalidFragmentException} for a former name. */
  public String sentAs(String name) {
    String holder = applied.holderOf(name);
    if (holder == null && applied.isRenamed(name)) {
      throw RejectReason.BAD_FIELD.because(
          "the job '%s' was renamed to '%s', and is deleted only by that name",
          name, applied.nameOf(name));
    }
    return holder == null ? name : holder;
  }
}
