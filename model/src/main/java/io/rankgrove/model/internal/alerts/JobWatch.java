package io.rankgrove.model.internal.alerts;

import io.rankgrove.model.Counters;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.OpenPaths;
import io.rankgrove.model.internal.read.RankPosition;
import io.rankgrove.model.internal.verdict.Holdups;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Watches one job: each look judges it as the view across ranks would, and moves its episodes on.
 * It has no thread and no clock of its own. Not thread-safe.
 */
public final class JobWatch {

  private final JobData job;
  private final AlertThresholds thresholds;
  private final Episodes episodes;
  private final SilentRanks silence;
  private long listeningSinceMs;
  private @Nullable JobFigures figures;
  private boolean isSettled;
  private RecentWork latestWork = RecentWork.NONE;
  private @Nullable WorkInputs latestInputs;

  /** What {@link RecentWork} follows from. The counters and the time stand for the job's data. */
  private record WorkInputs(Counters counters, long updatedMs, List<Alert> alerts) {}

  /** The earlier alerts are those of this job that an earlier watch left; open ones go on. */
  public JobWatch(
      JobData job, AlertThresholds thresholds, List<Alert> earlier, InstantSource clock) {
    this.job = job;
    this.thresholds = thresholds;
    episodes = new Episodes(earlier, clock);
    silence = new SilentRanks(thresholds.silentAfter());
    listeningSinceMs = clock.millis();
  }

  /** Ranks may have been unable to send until then, so their silence before it proves nothing. */
  public void unreachableUntil(long timeMs) {
    listeningSinceMs = Math.max(listeningSinceMs, timeMs);
  }

  /** Returns the alerts that have ended, begun or changed. Call it every few seconds. */
  public List<Alert> look() {
    OpenPaths where = OpenPaths.of(job, thresholds.silentAfter());
    JobStatus status = where.status();
    List<RankStatus> silent = silence.among(where);
    Set<Integer> gone = new HashSet<>(where.finished());
    silent.forEach(rank -> gone.add(rank.rank()));
    boolean isAlive = status.state().isSending() && gone.size() < status.ranks().size();
    RecentWork work = isAlive ? recentWork(where) : RecentWork.NONE;
    figures =
        new JobFigures(
            status,
            work.imbalance(),
            work.waitingShare(),
            isAlive ? longestCallSeconds(where) : Double.NaN);
    isSettled = false;

    List<Symptom> symptoms = new ArrayList<>(work.symptoms(job, status, gone));
    if (status.state() == JobState.FAILED) {
      symptoms.add(Symptoms.failed(where, status.failure().orElseThrow()));
    } else if (!silent.isEmpty()) {
      if (status.mergedUntilMs() - listeningSinceMs < thresholds.silentAfter().toMillis()) {
        // What is known of those ranks is too old to begin or end anything.
        return List.of();
      }
      symptoms.add(Symptoms.silent(where, silent));
    }
    if (isAlive) {
      holdup(where, gone).ifPresent(symptoms::add);
    }
    List<Alert> news =
        episodes.update(
            status.job(), symptoms, alert -> work.endOf(alert).orElse(status.updatedMs()));
    isSettled = episodes.isSettled();
    return news;
  }

  /** The open episodes and the latest that have ended, oldest first. */
  public List<Alert> alerts() {
    return episodes.alerts();
  }

  /** As of the latest look. */
  public Optional<JobFigures> figures() {
    return Optional.ofNullable(figures);
  }

  /** Whether the latest look has left nothing undecided. */
  public boolean isSettled() {
    return isSettled;
  }

  /** Many jobs send less often than they are looked at, and their history is not read anew. */
  private RecentWork recentWork(OpenPaths where) {
    JobStatus status = where.status();
    WorkInputs inputs = new WorkInputs(status.counters(), status.updatedMs(), alerts());
    if (!inputs.equals(latestInputs)) {
      latestWork = RecentWork.of(job, where, thresholds, inputs.alerts());
      latestInputs = inputs;
    }
    return latestWork;
  }

  /** Ranks that wait for a silent one are hung, since nothing shows that it will go on. */
  private Optional<Symptom> holdup(OpenPaths where, Set<Integer> gone) {
    JobStatus status = where.status();
    return Holdups.find(where.positions(), least(AlertKind.HUNG, thresholds.hungAfter(), status))
        .filter(found -> found.isHang() || gone.containsAll(found.ranks()))
        .map(found -> Symptoms.of(found, AlertKind.HUNG, status))
        .or(
            () ->
                Holdups.find(
                        where.positions(),
                        least(AlertKind.HELD_UP, thresholds.heldUpAfter(), status))
                    .filter(found -> !found.isHang())
                    .map(found -> Symptoms.of(found, AlertKind.HELD_UP, status)));
  }

  /**
   * Behind a backlog, ranks are merged up to different moments. Their waits are known to overlap
   * for long enough only if each is longer by that much.
   */
  private Duration least(AlertKind kind, Duration threshold, JobStatus status) {
    long unmergedMs = status.updatedMs() + status.ageMs() - status.mergedUntilMs();
    return episodes.hasOpen(kind) ? threshold : threshold.plusMillis(unmergedMs);
  }

  private static double longestCallSeconds(OpenPaths where) {
    return where.positions().placed().stream().mapToLong(RankPosition::stayedMs).max().orElse(0)
        / 1e3;
  }
}
