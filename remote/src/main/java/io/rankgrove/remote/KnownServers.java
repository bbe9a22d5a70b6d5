package io.rankgrove.remote;

import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.server.json.JobSummary;
import io.rankgrove.server.listing.JobListQuery;
import io.rankgrove.views.option.CommandLineWording;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The servers from which a command may read: the one that is named, or else the default one and
 * those of running {@code run} commands. Nothing may be sent to the latter, as they keep nothing.
 */
public final class KnownServers {
  private static final Duration START_PATIENCE = Duration.ofMinutes(1);
  private static final Duration START_POLL = Duration.ofMillis(200);

  private final ApiClient usual;
  private final PrivateServers privateServers;

  public KnownServers(ApiClient usual, PrivateServers privateServers) {
    this.usual = usual;
    this.privateServers = privateServers;
  }

  /**
   * The server that has the job which a user means by a text, or else one that will say why not.
   */
  public ApiClient holderOf(String job) throws IOException, InterruptedException {
    Map<ApiClient, JobSummary.Listing> listings = listings(List.of());
    List<String> meant = JobsClient.select(job, allOf(listings));
    return listings.entrySet().stream()
        .filter(
            server ->
                meant.isEmpty()
                    || server.getValue().jobs().stream()
                        .anyMatch(one -> one.job().equals(meant.get(0))))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(usual);
  }

  public AwaitedJob await(String job) throws IOException {
    return new AwaitedJob(job, usual, privateServers);
  }

  /** Those that answer, or else the one that will say why not. */
  public List<ApiClient> all() throws IOException, InterruptedException {
    Map<ApiClient, JobSummary.Listing> listings = listings(List.of());
    return listings.isEmpty() ? List.of(usual) : List.copyOf(listings.keySet());
  }

  /** Takes the options of a {@link JobListQuery}. */
  public JobSummary.Listing jobs(List<Map.Entry<String, String>> query)
      throws IOException, InterruptedException {
    Optional<JobSummary.Listing> joined = joined(query);
    return joined.isPresent() ? joined.get() : new JobsClient(usual).list(query);
  }

  /** A single server's answer is passed on as it is, since a newer one may have more fields. */
  public void writeJobsAsJson(List<Map.Entry<String, String>> query, OutputStream out)
      throws IOException, InterruptedException {
    Optional<JobSummary.Listing> joined = joined(query);
    if (joined.isPresent()) {
      out.write(JobsClient.JSON.writeValueAsBytes(joined.get()));
    } else {
      try (Reply reply = usual.get(ApiClient.withQuery(JobsClient.JOBS_PATH, query))) {
        reply.copyTo(out);
      }
    }
  }

  private Optional<JobSummary.Listing> joined(List<Map.Entry<String, String>> query)
      throws IOException, InterruptedException {
    JobListQuery checked = new JobListQuery(query, CommandLineWording.FLAGS);
    return Optional.of(listings(query).values())
        .filter(pages -> !pages.isEmpty())
        .map(checked::join);
  }

  /** The jobs of each server that answers. Empty, with nobody asked, if there is no private one. */
  private Map<ApiClient, JobSummary.Listing> listings(List<Map.Entry<String, String>> query)
      throws IOException, InterruptedException {
    List<ApiClient> others = usual.target().isNamed() ? List.of() : oncePrivateServersAreReady();
    Map<ApiClient, JobSummary.Listing> listings = new LinkedHashMap<>();
    if (!others.isEmpty()) {
      for (ApiClient server : Stream.concat(Stream.of(usual), others.stream()).toList()) {
        try {
          listings.put(server, new JobsClient(server).list(query));
        } catch (OperationFailedException | RefusedException e) {
          // As a rule there is no default server, and a run may end at any moment.
        }
      }
    }
    return listings;
  }

  /** One that is starting may have the latest run of any name. */
  private List<ApiClient> oncePrivateServersAreReady() throws IOException, InterruptedException {
    long giveUpNs = System.nanoTime() + START_PATIENCE.toNanos();
    PrivateServers.Found found = privateServers.find();
    while (found.anyStarting() && System.nanoTime() - giveUpNs < 0) {
      Thread.sleep(START_POLL.toMillis());
      found = privateServers.find();
    }
    return found.ready();
  }

  private static List<JobSummary> allOf(Map<ApiClient, JobSummary.Listing> listings) {
    return listings.values().stream().flatMap(page -> page.jobs().stream()).toList();
  }
}
