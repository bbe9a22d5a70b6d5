package io.rankgrove.remote;

import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.server.json.JobSummary;
import io.rankgrove.views.source.LocalSources;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Looks for a job again and again. A private server ends with its command, and so the last word on
 * its job is in the file that {@code run} has saved.
 */
public final class AwaitedJob {
  /** A {@code run} that was started at the same moment needs so long to show itself. */
  private static final Duration START_OF_A_RUN = Duration.ofSeconds(5);

  private final String job;
  private final ApiClient usual;
  private final PrivateServers privateServers;
  private final Set<Path> endedBefore;
  private final Map<SavedFile, Optional<JobSummary>> saved = new HashMap<>();
  private final long startNs = System.nanoTime();
  private Optional<Sighting> seen = Optional.empty();

  /** Where a job was found. */
  public enum Source {
    USUAL_SERVER,
    PRIVATE_SERVER,
    SAVED_JOB
  }

  /** A job's state, and where it comes from. */
  public record Sighting(JobSummary summary, Source source) {}

  /** A later run may save to the same path. */
  private record SavedFile(Path path, long modifiedMs) {}

  AwaitedJob(String job, ApiClient usual, PrivateServers privateServers) throws IOException {
    this.job = job;
    this.usual = usual;
    this.privateServers = privateServers;
    endedBefore = usual.target().isNamed() ? Set.of() : privateServers.ofEndedProcesses();
  }

  /** Empty while the job is unknown, or a run that is starting may have a later one of its name. */
  public Optional<Sighting> find() throws IOException, InterruptedException {
    if (usual.target().isNamed()) {
      return at(usual, Source.USUAL_SERVER);
    }
    PrivateServers.Found runs = privateServers.find();
    if (runs.anyStarting()) {
      return Optional.empty();
    }
    List<Sighting> all = new ArrayList<>();
    for (Path file : privateServers.savedJobsExceptOf(endedBefore)) {
      saved
          .computeIfAbsent(new SavedFile(file, file.toFile().lastModified()), AwaitedJob::read)
          .ifPresent(summary -> all.add(new Sighting(summary, Source.SAVED_JOB)));
    }
    for (ApiClient server : runs.ready()) {
      try {
        at(server, Source.PRIVATE_SERVER).ifPresent(all::add);
      } catch (OperationFailedException | RefusedException e) {
        // Its run has just ended.
      }
    }
    try {
      // An earlier run of the name is no answer while a later one is being saved.
      if (!runs.anySaving()) {
        at(usual, Source.USUAL_SERVER).ifPresent(all::add);
      }
    } catch (OperationFailedException e) {
      boolean mayYetStart = System.nanoTime() - startNs < START_OF_A_RUN.toNanos();
      if (runs.ready().isEmpty() && !runs.anyFailed() && !mayYetStart && latest(all).isEmpty()) {
        throw e;
      }
    }
    if (!runs.anySaving() || latest(all).isPresent()) {
      seen = latest(all);
    }
    return seen;
  }

  private Optional<Sighting> at(ApiClient server, Source source) throws InterruptedException {
    return new JobsClient(server).find(job).map(summary -> new Sighting(summary, source));
  }

  private Optional<Sighting> latest(List<Sighting> all) {
    return JobsClient.select(job, all.stream().map(Sighting::summary).toList()).stream()
        .flatMap(name -> all.stream().filter(one -> one.summary().job().equals(name)))
        .findFirst()
        .or(() -> all.stream().filter(one -> job.equals(one.summary().sentAs())).findFirst());
  }

  private static Optional<JobSummary> read(SavedFile savedJob) {
    LocalSources files = new LocalSources(ReadOptions.DEFAULT, note -> {}, warning -> {});
    try (JobSnapshot snapshot = files.open(savedJob.path().toString()).open(Scope.ALL)) {
      return Optional.of(JobSummary.of(snapshot.status(), false));
    } catch (RuntimeException e) {
      // The file may be any run's, and its user is free to move or overwrite it.
      return Optional.empty();
    }
  }
}
