package io.rankgrove.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limits;
import io.rankgrove.model.internal.alerts.Alert;
import io.rankgrove.model.internal.alerts.AlertKind;
import io.rankgrove.model.internal.alerts.AlertThresholds;
import io.rankgrove.model.internal.alerts.JobWatch;
import io.rankgrove.model.internal.heap.HeapJob;
import io.rankgrove.model.internal.read.OpenPaths;
import io.rankgrove.model.internal.verdict.Holdup;
import io.rankgrove.model.internal.verdict.Holdups;
import io.rankgrove.model.ranks.AcrossRanks;
import io.rankgrove.model.ranks.RankReport;
import io.rankgrove.model.ranks.RankVerdict;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Scores the verdict and the alerts on jobs whose fault is known. Each job's fragments are merged
 * in the order of their time, under a clock that follows them, with every default.
 */
public final class Scorecard {
  private static final long LOOK_MS = 2_000;
  private static final int LOOKS_PER_QUESTION = 5;
  private static final Duration QUIET = Duration.ofSeconds(30);

  private final List<Result> results = new ArrayList<>();

  /** What is wrong with a job, and the alert that must tell of it. */
  public enum Fault {
    NONE(null),
    STRAGGLER(AlertKind.STRAGGLER),
    /** One long section looks like a checkpoint while it lasts, so it needs no alert. */
    SERIAL_SECTION(null),
    HELD_UP(AlertKind.HELD_UP),
    HANG(AlertKind.HUNG),
    CRASH(AlertKind.FAILED);

    private final @Nullable AlertKind alert;

    Fault(@Nullable AlertKind alert) {
      this.alert = alert;
    }
  }

  /**
   * The right answer.
   *
   * @param ranks the cause; in a healthy job, those that others do wait for, as in a checkpoint
   * @param function what a straggler's path must contain; empty for other faults
   */
  public record Truth(String name, Fault fault, Set<Integer> ranks, String function) {
    public static Truth of(String name, Fault fault, Integer... ranks) {
      return new Truth(name, fault, Set.of(ranks), "");
    }

    public Truth in(String slowFunction) {
      return new Truth(name, fault, ranks, slowFunction);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  /**
   * What was said of a job.
   *
   * @param everNamed by the view across ranks at any time, or by any alert
   * @param lastNamed by the view in the end
   */
  public record Result(
      Truth truth,
      Set<Integer> everNamed,
      Set<Integer> lastNamed,
      RankReport last,
      List<Alert> alerts) {
    boolean namesAWrongRank() {
      return !truth.ranks.containsAll(everNamed);
    }

    boolean isFoundByRanks() {
      List<String> path =
          last.balance() == null
              ? List.of()
              : last.balance().excessNode().stream()
                  .mapToObj(last.graph()::path)
                  .findAny()
                  .orElse(List.of());
      return lastNamed.equals(truth.ranks) && String.join(" > ", path).contains(truth.function);
    }

    boolean isAlerted() {
      return alerts.stream()
          .filter(alert -> alert.kind() == truth.fault.alert || truth.fault.alert == null)
          .flatMap(alert -> alert.ranks().stream())
          .toList()
          .containsAll(truth.ranks);
    }

    boolean isFound() {
      return isFoundByRanks() && (truth.fault.alert == null || isAlerted());
    }

    @Override
    public String toString() {
      return "%-44s %s %s: %s %s, ever %s, alerts %s %s"
          .formatted(
              truth,
              truth.fault,
              new TreeSet<>(truth.ranks),
              last.verdict().kind(),
              lastNamed,
              everNamed,
              alerts.stream().map(alert -> alert.kind().word() + alert.ranks()).toList(),
              truth.fault == Fault.NONE || isFound() ? "" : "MISSED");
    }
  }

  /** Plays a job, and fails at once on a wrong rank, a repeated alert, or one in a healthy job. */
  public Result play(Truth truth, List<Fragment> fragments) {
    List<Fragment> inOrder =
        fragments.stream().sorted(Comparator.comparingLong(Scorecard::sentMs)).toList();
    AtomicLong nowMs = new AtomicLong(sentMs(inOrder.get(0)));
    InstantSource clock = () -> Instant.ofEpochMilli(nowMs.get());
    HeapJob job = HeapJob.asServedBy("job", Limits.DEFAULT, clock, Duration.ofMinutes(1));
    JobWatch watch = new JobWatch(job, AlertThresholds.DEFAULT, List.of(), clock);
    Set<Integer> everNamed = new TreeSet<>();
    long endMs = sentMs(inOrder.get(inOrder.size() - 1)) + 2 * LOOK_MS;
    for (int next = 0, looks = 1; nowMs.get() < endMs; looks++) {
      nowMs.addAndGet(LOOK_MS);
      for (; next < inOrder.size() && sentMs(inOrder.get(next)) <= nowMs.get(); next++) {
        job.add(inOrder.get(next), sentMs(inOrder.get(next)));
      }
      watch.look().forEach(alert -> everNamed.addAll(alert.ranks()));
      if (looks % LOOKS_PER_QUESTION == 0) {
        everNamed.addAll(named(job, new AcrossRanks().report(job)));
      }
    }
    RankReport last = new AcrossRanks().report(job);
    everNamed.addAll(named(job, last));
    Result result = new Result(truth, everNamed, named(job, last), last, watch.alerts());
    results.add(result);
    assertThat(result.namesAWrongRank()).as("a wrong rank in %s", result).isFalse();
    assertThat(result.alerts)
        .as("one alert for each episode of %s", result)
        .map(alert -> List.of(alert.kind(), alert.ranks()))
        .doesNotHaveDuplicates();
    if (truth.fault == Fault.NONE) {
      assertThat(result.alerts).as("the alerts of %s", truth).isEmpty();
    }
    return result;
  }

  /** Prints every result and the score. */
  public void assertThatNineInTenFaultsAreFound() {
    long faults = countFaults(result -> true);
    results.forEach(System.out::println);
    System.out.printf(
        "%d scenarios, %d faults: %d found, %d by ranks, %d alerted; %d healthy, %d called balanced%n",
        results.size(),
        faults,
        countFaults(Result::isFound),
        countFaults(Result::isFoundByRanks),
        countFaults(Result::isAlerted),
        results.size() - faults,
        results.stream()
            .filter(result -> result.truth.fault == Fault.NONE)
            .filter(result -> result.last.verdict().kind() == RankVerdict.Kind.BALANCED)
            .count());
    assertThat(10 * countFaults(Result::isFound)).isGreaterThanOrEqualTo(9 * faults);
  }

  private long countFaults(Predicate<Result> wanted) {
    return results.stream()
        .filter(result -> result.truth.fault != Fault.NONE)
        .filter(wanted)
        .count();
  }

  /** The slow ranks, the cause of a hang, and the rank whose failure the warning tells of. */
  private static Set<Integer> named(HeapJob job, RankReport report) {
    Set<Integer> named = new TreeSet<>(report.verdict().slowRanks());
    Holdups.find(OpenPaths.of(job, QUIET).positions(), Holdups.NOTABLE_STAY)
        .filter(Holdup::isSerious)
        .ifPresent(holdup -> named.addAll(holdup.ranks()));
    report.status().failure().ifPresent(failure -> named.add(failure.rank()));
    return named;
  }

  private static long sentMs(Fragment fragment) {
    return fragment.endNs() / 1_000_000 + 1;
  }
}
