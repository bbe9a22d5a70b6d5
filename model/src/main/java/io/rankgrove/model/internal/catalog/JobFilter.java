package io.rankgrove.model.internal.catalog;

import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.model.internal.names.Wildcards;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs a list shows: those for which every part holds.
 *
 * @param selector as {@link JobSelector} reads it, with a name standing for all its runs
 * @param choices each as it would stand after a {@code #}
 * @param states any of them; all if it is empty
 * @param pinned null if it does not matter
 * @param text words as a user types them into one box
 */
public record JobFilter(
    String selector,
    List<String> choices,
    Set<JobState> states,
    @Nullable Boolean pinned,
    String text) {
  public static final String EVERY_JOB = "*";

  /** What the name of every job that it can keep starts with. */
  public String prefix() {
    return new JobSelector(selector, List.of()).prefix();
  }

  public List<ListedJob> apply(List<ListedJob> jobs) {
    Predicate<JobStatus> wanted =
        job ->
            (states.isEmpty() || states.contains(job.state()))
                && (pinned == null || pinned == job.pinned());
    if (!selector.equals(EVERY_JOB) || !choices.isEmpty()) {
      wanted = wanted.and(selectedBy(selector, choices, jobs));
    }
    for (String word : text.strip().split("\\s+", -1)) {
      wanted = word.isEmpty() ? wanted : wanted.and(matching(word, jobs));
    }
    Predicate<JobStatus> all = wanted;
    return jobs.stream().filter(job -> all.test(job.outline())).toList();
  }

  private static Predicate<JobStatus> matching(String word, List<ListedJob> jobs) {
    String lower = word.toLowerCase(Locale.ROOT);
    Predicate<String> hasWord = text -> text.toLowerCase(Locale.ROOT).contains(lower);
    Predicate<JobStatus> inName = job -> hasWord.test(job.job());
    if (JobSelector.needsMoreThanNames(word)) {
      return inName.or(selectedBy(word.startsWith("#") ? EVERY_JOB + word : word, List.of(), jobs));
    }
    if (word.contains("=")) {
      return inName.or(selectedBy(EVERY_JOB, List.of(word), jobs));
    }
    if (Wildcards.isPattern(word)) {
      return inName.or(selectedBy(word, List.of(), jobs));
    }
    return inName.or(
        job ->
            job.state().word().equals(lower)
                || (job.pinned() && lower.equals("pinned"))
                || job.parameters().entrySet().stream()
                    .anyMatch(one -> hasWord.test(one.getKey()) || hasWord.test(one.getValue())));
  }

  private static Predicate<JobStatus> selectedBy(
      String text, List<String> choices, List<ListedJob> jobs) {
    Set<String> selected =
        new HashSet<>(
            new JobSelector(text, choices)
                .selectEveryRun(
                    jobs.stream().map(job -> JobSelector.Candidate.of(job.outline())).toList()));
    return job -> selected.contains(job.job());
  }
}
