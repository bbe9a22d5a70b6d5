package io.rankgrove.cli;

import static io.rankgrove.cli.SharedService.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.model.Fragment;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.Reply;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.testing.RankSecond;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** An alert's way through a server with no options. {@link AlertsLongIT} has the faults. */
class AlertsIT {

  @Test
  void aFailureIsAlertedEverywhereUntilItsJobIsDeleted() throws Exception {
    String name = SharedService.newJob("alerted");
    String job = name + "@a";
    KafkaSettings kafka = KafkaSettings.of(SharedService.get().bootstrap());
    long diedMs = System.currentTimeMillis();
    Fragment second = RankSecond.working(0.75).delta(job, 1, 2, 0, diedMs);
    SharedService.send(
        second.toBuilder().metadata(Map.of("rankgrove.failure", "abort:42 " + diedMs)).build());

    Cluster.await("the alert").until(() -> alertsOf(name).size() == 1);

    JsonNode alert = alertsOf(name).get(0);
    assertThat(alert.toString())
        .isEqualTo(
            """
            {"id":%s,"job":"%s","kind":"failed","ranks":[1],"path":["main","solve"],\
            "sinceMs":%s,"raisedMs":%s,"untilMs":null,\
            "message":"the job failed: rank 1 called MPI_Abort with code 42"}\
            """
                .formatted(alert.get("id"), job, diedMs, alert.get("raisedMs")));
    assertThat(AlertTopic.of(kafka, job)).containsExactly(alert.toString());
    assertThat(rankgrove("alerts", "--open").succeeded().out())
        .containsPattern("open +" + job + " +failed +the job failed: .* 42 .main > solve.");
    try (Reply metrics = new ApiClient(SharedService.get().url()).get("/metrics")) {
      assertThat(
              new String(metrics.body().readAllBytes(), StandardCharsets.UTF_8)
                  .lines()
                  .filter(line -> line.contains(job)))
          .anyMatch(line -> line.matches("rankgrove_job_state.*\"failed\".* 1.0"))
          .anyMatch(line -> line.matches("rankgrove_job_path_seconds.*\"main > solve\".* 0.75"));
    }

    rankgrove("jobs", "delete", name).succeeded();

    Cluster.await("the deletion").until(() -> !rankgrove("alerts").out().contains(job));
    assertThat(AlertTopic.of(kafka, job)).containsExactly(alert.toString(), AlertTopic.TOMBSTONE);
    assertThat(rankgrove("alerts", "--job", name).failedWith(2)).contains("there is no job");
  }

  private static JsonNode alertsOf(String job) throws IOException {
    String json = rankgrove("alerts", "--job", job, "--format", "json").succeeded().out();
    return new ObjectMapper().readTree(json).get("alerts");
  }
}
