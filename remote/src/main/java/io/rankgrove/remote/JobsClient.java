package io.rankgrove.remote;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.rankgrove.intake.Intake;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.server.backend.ClusterAccess;
import io.rankgrove.server.json.JobSummary;
import io.rankgrove.views.option.Durations;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The routes of a server that answer in JSON about jobs, fragments and Kafka. */
public final class JobsClient implements Intake {
  /** A newer server may send more than this release knows. */
  static final ObjectMapper JSON =
      JsonMapper.builder().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES).build();

  public static final String JOBS_PATH = "/api/v1/jobs";
  static final String FRAGMENTS_PATH = "/api/v1/fragments";

  /** An edit waits for the backlog, for its decision, and for that to reach every partition. */
  private static final int EDIT_WAITS = 3;

  private final ApiClient api;

  public JobsClient(ApiClient api) {
    this.api = api;
  }

  public List<JobSummary> list() throws InterruptedException {
    return list(List.of()).jobs();
  }

  /** Takes the options of a {@link JobListQuery}. */
  public JobSummary.Listing list(List<Map.Entry<String, String>> query)
      throws InterruptedException {
    return read(api.get(ApiClient.withQuery(JOBS_PATH, query)), JobSummary.Listing.class);
  }

  /** The whole names of those jobs that a user means by a text. */
  public static List<String> select(String text, List<JobSummary> jobs) {
    return new JobSelector(text, List.of())
        .select(
            jobs.stream()
                .map(
                    one ->
                        new JobSelector.Candidate(
                            one.job(), one.startedMs(), one.parameters(), one.metadata()))
                .toList());
  }

  public Optional<JobSummary> find(String job) throws InterruptedException {
    try {
      return Optional.of(read(api.get(ApiClient.jobPath(job) + "?ranks=false"), JobSummary.class));
    } catch (RefusedException e) {
      if (e.isNotFound()) {
        // A wrong address gets 404 too, but not for this.
        kafka();
        return Optional.empty();
      }
      throw e;
    }
  }

  /**
   * The job once no later run of its name can be in the merger's backlog. Empty if that takes
   * longer.
   */
  public Optional<JobSummary> findOnceMerged(String job, Duration patience)
      throws IOException, InterruptedException {
    String query = "?ranks=false&wait=true&timeout=" + Durations.inSeconds(patience);
    Reply reply = api.get(ApiClient.jobPath(job) + query, patience);
    boolean merged = reply.status() != HttpURLConnection.HTTP_ACCEPTED;
    return Optional.of(read(reply, JobSummary.class)).filter(found -> merged);
  }

  /** Like {@link #find}, and empty too if the token can only send. */
  public Optional<JobSummary> findIfReadable(String job) throws InterruptedException {
    try {
      return find(job);
    } catch (RefusedException e) {
      if (e.isForbidden()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Whether the deletion took effect in time. If not, it is stored and will. */
  public boolean delete(String job, Duration timeout) throws IOException, InterruptedException {
    try (Reply reply =
        api.delete(ApiClient.jobPath(job) + "?timeout=" + Durations.inSeconds(timeout), timeout)) {
      return reply.status() != HttpURLConnection.HTTP_ACCEPTED;
    }
  }

  /** This and the next two return the jobs as they are now, or none if the edit is only stored. */
  public List<JobSummary> pin(String jobs, boolean pinned, Duration timeout)
      throws InterruptedException {
    String target = editTarget(jobs, "/pin", Stream.empty(), timeout);
    return pinned
        ? edit(target, timeout)
        : read(api.delete(target, timeout.multipliedBy(EDIT_WAITS)), JobSummary.Listing.class)
            .jobs();
  }

  public List<JobSummary> rename(String job, String name, Duration timeout)
      throws InterruptedException {
    return edit(editTarget(job, "/rename", Stream.of(Map.entry("to", name)), timeout), timeout);
  }

  /** Takes each as {@code NAME=VALUE}. */
  public List<JobSummary> setParameters(String jobs, List<String> parameters, Duration timeout)
      throws InterruptedException {
    return edit(
        editTarget(
            jobs, "/parameters", parameters.stream().map(one -> Map.entry("param", one)), timeout),
        timeout);
  }

  private static String editTarget(
      String jobs, String route, Stream<Map.Entry<String, String>> query, Duration timeout) {
    return ApiClient.withQuery(
        ApiClient.jobPath(jobs) + route,
        Stream.concat(query, Stream.of(Map.entry("timeout", Durations.inSeconds(timeout))))
            .toList());
  }

  private List<JobSummary> edit(String target, Duration timeout) throws InterruptedException {
    return read(
            api.post(target, "text/plain", new byte[0], timeout.multipliedBy(EDIT_WAITS)),
            JobSummary.Listing.class)
        .jobs();
  }

  /** The file of a saved job. The caller closes the reply. */
  public Reply export(String job) throws InterruptedException {
    return api.get(ApiClient.jobPath(job) + "/export");
  }

  public ClusterAccess.KafkaAddress kafka() throws InterruptedException {
    return read(api.get("/api/v1/kafka"), ClusterAccess.KafkaAddress.class);
  }

  @Override
  public IntakeReport deliver(byte[] records, Duration patience) throws InterruptedException {
    String target = FRAGMENTS_PATH + "?wait=true&timeout=" + Durations.inSeconds(patience);
    return read(
        api.post(target, "application/octet-stream", records, patience), IntakeReport.class);
  }

  public static <T> T read(Reply reply, Class<T> type) {
    try (reply) {
      return JSON.readValue(reply.body(), type);
    } catch (IOException e) {
      throw new OperationFailedException(
          "cannot read the reply from "
              + reply.server()
              + "; is it the address that 'rankgrove serve' printed?",
          e);
    }
  }
}
