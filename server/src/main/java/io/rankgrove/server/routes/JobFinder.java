package io.rankgrove.server.routes;

import static java.util.Objects.requireNonNull;

import io.javalin.http.ConflictResponse;
import io.javalin.http.NotFoundResponse;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.catalog.ListedJob;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.model.internal.names.Wildcards;
import io.rankgrove.server.backend.Jobs;
import io.rankgrove.views.source.SourceNames;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the jobs that a request names, as {@link JobSelector} reads names. It answers 404 if there
 * is none. Their statuses may leave ranks out, as those of a {@link ListedJob} do.
 */
record JobFinder(Jobs jobs, List<String> choices) {
  private static final int JOBS_LISTED = 5;

  JobFinder(Jobs jobs) {
    this(jobs, List.of());
  }

  JobStatus one(String text) {
    List<JobStatus> found = required(text);
    if (found.size() > 1) {
      throw new BadInputException(
          "'%s' stands for %s jobs (%s), but one is needed here"
              .formatted(text, found.size(), latest(found)));
    }
    return found.get(0);
  }

  JobStatus withEveryRank(String text) {
    return wholeRun(text).or(() -> jobs.status(one(text).job())).orElseThrow(() -> noSuchJob(text));
  }

  /** A pattern that matches nothing is a wrong parameter, and so gets 400. */
  List<JobStatus> all(String text) {
    if (!Wildcards.isPattern(text)) {
      return required(text);
    }
    List<JobStatus> found = find(text);
    if (found.isEmpty()) {
      throw new BadInputException("no job matches " + notFound(text));
    }
    return found;
  }

  /** Whether it means the same job whichever runs there are. */
  static boolean namesOneJob(String text) {
    return JobSelector.namesRuns(text)
        && !Wildcards.isPattern(text)
        && !JobSelector.needsMoreThanNames(text);
  }

  static boolean isChosenByOrder(String text, JobStatus found) {
    return JobSelector.namesRuns(found.job())
        && !found.job().equals(text)
        && !(JobSelector.namesRuns(text) && found.sentAs().equals(text));
  }

  /**
   * The jobs to delete, of those that are merged and those that are not yet. A name with several
   * runs is refused, since it does not say which are meant.
   */
  List<String> toDelete(String text, Set<String> unmerged) {
    JobSelector selector = new JobSelector(SourceNames.checked(text), choices);
    Map<String, JobSelector.Candidate> known = new HashMap<>();
    unmerged.forEach(
        job -> known.put(job, new JobSelector.Candidate(job, Long.MAX_VALUE, Map.of())));
    list(selector.prefix()).forEach(job -> known.put(job.job(), JobSelector.Candidate.of(job)));
    List<String> found = selector.selectEveryRun(known.values());
    if (found.isEmpty()) {
      throw noSuchJob(text);
    }
    if (found.size() > 1 && !JobSelector.namesRuns(text)) {
      String all = found.stream().map(JobSelector::exactly).collect(Collectors.joining(", "));
      throw new ConflictResponse(
          "'%s' stands for %s jobs, so nothing was deleted; name one of them, or all as '%s': %s"
              .formatted(text, found.size(), JobSelector.withEveryRun(text), all));
    }
    return found;
  }

  List<JobStatus> required(String text) {
    List<JobStatus> found = find(text);
    if (found.isEmpty()) {
      throw noSuchJob(text);
    }
    return found;
  }

  private NotFoundResponse noSuchJob(String text) {
    return new NotFoundResponse("there is no job " + notFound(text));
  }

  List<JobStatus> find(String text) {
    Optional<JobStatus> run = wholeRun(text);
    if (run.isPresent()) {
      return List.of(run.get());
    }
    JobSelector selector = new JobSelector(text, choices);
    Map<String, JobStatus> known =
        list(selector.prefix()).stream()
            .collect(Collectors.toMap(JobStatus::job, job -> job, (one, namesake) -> one));
    return selector.select(known.values().stream().map(JobSelector.Candidate::of).toList()).stream()
        .map(job -> requireNonNull(known.get(job)))
        .toList();
  }

  /**
   * A page that follows one run asks every second, and need not read the others. A run still
   * answers to its first name, by which the command that records it knows it.
   */
  private Optional<JobStatus> wholeRun(String text) {
    return SourceNames.checked(text).contains("@") && choices.isEmpty()
        ? jobs.status(text)
            .or(() -> Optional.ofNullable(jobs.newNames().get(text)).flatMap(jobs::status))
        : Optional.empty();
  }

  List<JobStatus> list(String prefix) {
    return jobs.list(prefix).stream().map(ListedJob::status).toList();
  }

  /** The text in quotes, and what there is instead. */
  private String notFound(String text) {
    List<JobStatus> known = list("");
    List<JobStatus> renamed =
        known.stream()
            .filter(
                job ->
                    !job.job().equals(job.sentAs()) && JobSelector.isAmongRuns(text, job.sentAs()))
            .toList();
    if (!renamed.isEmpty()) {
      return "'" + new JobSelector(text, choices) + "'; it was renamed to " + latest(renamed);
    }
    String hint =
        known.isEmpty()
            ? "the server has none yet"
            : (known.size() > JOBS_LISTED ? "the latest are " : "the server has ") + latest(known);
    return "'" + new JobSelector(text, choices) + "'; " + hint;
  }

  private static String latest(List<JobStatus> jobs) {
    return jobs.stream()
        .sorted(Comparator.comparingLong(JobStatus::updatedMs).reversed())
        .limit(JOBS_LISTED)
        .map(JobStatus::job)
        .collect(Collectors.joining(", "));
  }
}
