package io.rankgrove.server.routes;

import static java.util.Objects.requireNonNull;

import io.javalin.http.ConflictResponse;
import io.javalin.http.NotFoundResponse;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobStatus;
import io.rankgrove.server.backend.Jobs;
import io.rankgrove.views.source.JobSelector;
import io.rankgrove.views.source.SourceNames;
import io.rankgrove.views.source.Wildcards;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * Finds the jobs that a request names, as {@link JobSelector} reads names. It answers 404 if there
 * is none.
 */
record JobFinder(Jobs jobs, List<String> choices) {
  private static final int JOBS_LISTED = 5;

  JobFinder(Jobs jobs) {
    this(jobs, List.of());
  }

  JobStatus one(String text) {
    List<JobStatus> found = all(text);
    if (found.size() > 1) {
      throw new BadInputException(
          "'%s' stands for %s jobs (%s), but one is needed here"
              .formatted(text, found.size(), latest(found)));
    }
    return found.get(0);
  }

  List<JobStatus> all(String text) {
    return find(text, JobSelector::select);
  }

  /**
   * The jobs to delete. A name with several runs is refused, since it does not say which are meant.
   */
  List<JobStatus> toDelete(String text) {
    List<JobStatus> found = find(text, JobSelector::selectEveryRun);
    if (found.size() > 1 && !text.contains("@")) {
      String all =
          found.stream()
              .map(job -> JobSelector.exactly(job.job()))
              .collect(Collectors.joining(", "));
      throw new ConflictResponse(
          "'%s' stands for %s jobs, so nothing was deleted; name one of them, or all as '%s': %s"
              .formatted(text, found.size(), text.replaceFirst("#|$", "@*$0"), all));
    }
    return found;
  }

  private List<JobStatus> find(
      String text, BiFunction<JobSelector, List<JobSelector.Candidate>, List<String>> selection) {
    // A page that follows one run asks every second, and need not read the others.
    Optional<JobStatus> run =
        SourceNames.checked(text).contains("@") && choices.isEmpty()
            ? jobs.status(text)
            : Optional.empty();
    if (run.isPresent()) {
      return List.of(run.get());
    }
    JobSelector selector = new JobSelector(text, choices);
    Map<String, JobStatus> known =
        jobs.list(selector.prefix()).stream().collect(Collectors.toMap(JobStatus::job, job -> job));
    List<JobStatus> found =
        selection
            .apply(selector, known.values().stream().map(JobSelector.Candidate::of).toList())
            .stream()
            .map(job -> requireNonNull(known.get(job)))
            .toList();
    if (found.isEmpty()) {
      throw noSuchJob(selector);
    }
    return found;
  }

  private RuntimeException noSuchJob(JobSelector selector) {
    List<JobStatus> known = jobs.list("");
    String hint =
        known.isEmpty()
            ? "the server has none yet"
            : (known.size() > JOBS_LISTED ? "the latest are " : "the server has ") + latest(known);
    return Wildcards.isPattern(selector.toString())
        ? new BadInputException("no job matches '" + selector + "'; " + hint)
        : new NotFoundResponse("there is no job '" + selector + "'; " + hint);
  }

  private static String latest(List<JobStatus> jobs) {
    return jobs.stream()
        .sorted(Comparator.comparingLong(JobStatus::updatedMs).reversed())
        .limit(JOBS_LISTED)
        .map(JobStatus::job)
        .collect(Collectors.joining(", "));
  }
}
