package io.rankgrove.server.http;

import static io.rankgrove.server.http.TestApi.json;
import static io.rankgrove.server.http.TestApi.problem;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Fragment;
import io.rankgrove.schemas.Rejection;
import io.rankgrove.testing.Fragments;
import io.rankgrove.views.api.AnswerHeaders;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two runs are merged, and a slower third is in the merger's backlog. */
class LatestRunTest {
  private static final String GATE = "/api/v1/diff?base=job:solver@a&fail-above=5&new=job:";
  private static final String JOB = "/api/v1/jobs/solver";
  private TestApi api;

  @BeforeEach
  void start() throws IOException {
    api = new TestApi();
    api.add(run("a", 1, 10), run("b", 2, 10));
    api.backlog.add(run("c", 3, 20));
  }

  @AfterEach
  void stop() {
    api.close();
  }

  @Test
  void aGateJudgesTheRunInTheBacklog() throws Exception {
    assertThat(api.get(GATE + "solver").headers().firstValue(AnswerHeaders.GATE))
        .hasValue(AnswerHeaders.FAILED);
  }

  @Test
  void anExportSavesTheRunInTheBacklog() throws Exception {
    assertThat(api.get(JOB + "/export").headers().allValues("Content-Disposition"))
        .singleElement()
        .asString()
        .contains("solver@c");
  }

  @Test
  void aStatusWaitsForTheBacklogOnlyIfAsked() throws Exception {
    assertThat(json(api.get(JOB)).path("job").asText()).isEqualTo("solver@b");
    assertThat(json(api.get(JOB + "?wait=true")).path("job").asText()).isEqualTo("solver@c");
  }

  @Test
  void whileTheMergerIsStuckOnlyARunThatIsNamedIsCertain() throws Exception {
    api.setReady(false);

    assertThat(problem(api.get(GATE + "solver"), 503)).contains("a later run of 'solver'");
    assertThat(problem(api.get(JOB + "/export"), 503)).contains("behind");
    assertThat(api.get(JOB + "?wait=true").statusCode()).isEqualTo(202);
    for (String named : List.of(GATE + "solver@b", JOB + "@b/export", JOB + "@b?wait=true")) {
      assertThat(api.get(named).statusCode()).as(named).isEqualTo(200);
    }
  }

  @Test
  void aDeletionSeesTheRunInTheBacklog() throws Exception {
    assertThat(problem(delete("solver"), 409)).contains("solver@c");
    assertThat(delete("solver@*").statusCode()).isEqualTo(204);

    assertThat(json(api.get("/api/v1/jobs")).path("jobs")).isEmpty();
    assertThat(api.backlog).isEmpty();
  }

  @Test
  void whileTheMergerIsStuckADeletionReadsTheBacklog() throws Exception {
    api.setReady(false);
    api.backlog.add(run("a", 1, 1).toBuilder().job("fresh@a").build());

    assertThat(problem(delete("solver"), 409)).contains("solver@c");
    assertThat(problem(delete("solver@prev"), 503)).contains("nothing was deleted");
    assertThat(problem(delete("absent"), 404)).contains("no job 'absent'");
    assertThat(delete("fresh").statusCode()).isEqualTo(202);
    assertThat(delete("solver@c").statusCode()).isEqualTo(202);
    assertThat(api.backlog).isEmpty();
  }

  private HttpResponse<String> delete(String job) throws Exception {
    return api.send("DELETE", "/api/v1/jobs/" + job, new byte[0]);
  }

  @Test
  void runChoosesAmongTheJobsThatAPathNames() throws Exception {
    assertThat(json(api.get(JOB + "/frame?run=n=1")).at("/parameters/n").asText()).isEqualTo("1");
    assertThat(problem(api.get(JOB + "/ranks?run=n=7"), 404)).contains("solver#n=7");
  }

  @Test
  void rejectionsAreOfTheRunsThatAnyTextMeans() throws Exception {
    for (String job : List.of("solver@a", "solver@b", "solver@gone")) {
      api.rejections.add(new Rejection(job, 0, "MALFORMED", "bad", 0, 0, 0, 0, new byte[0]));
    }

    assertThat(rejected("solver")).containsExactly("solver@a", "solver@b", "solver@gone");
    assertThat(rejected("solver@prev")).containsExactly("solver@a");
    assertThat(rejected("solver%23n=2")).containsExactly("solver@b");
  }

  private List<String> rejected(String job) throws Exception {
    return json(api.get("/api/v1/rejections?job=" + job)).findValuesAsText("job");
  }

  private static Fragment run(String run, int number, int seconds) {
    return Fragments.of(Fragments.TIME, "main=" + seconds)
        .job("solver@" + run)
        .rankCount(1)
        .last(true)
        .parameters(Map.of("n", "" + number))
        .metadata(Map.of("rankgrove.started", "" + number))
        .build();
  }
}
