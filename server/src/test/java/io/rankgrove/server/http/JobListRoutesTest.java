package io.rankgrove.server.http;

import static io.rankgrove.server.http.TestApi.json;
import static io.rankgrove.server.http.TestApi.problem;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobListRoutesTest {
  private static final String LIST = "/api/v1/jobs?";

  private TestApi api;

  @BeforeEach
  void start() throws IOException {
    api = new TestApi();
    api.add(
        run("solver@z", 1, 30).parameters(Map.of("n", "100", "cc", "gcc-13")).last(true).build(),
        run("solver@a", 2, 10).parameters(Map.of("n", "20", "cc", "clang")).last(true).build(),
        run("solver@m", 3, 20).metadata(Map.of("n", "3", "site", "North")).rankCount(2).build(),
        run("Heat", 4, 5)
            .parameters(Map.of("n", "auto"))
            .metadata(Map.of(Fragment.FAILURE, "exit:1"))
            .build(),
        run("solver-2d", 5, 40).last(true).build());
  }

  @AfterEach
  void stop() {
    api.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          filter=                               | Heat solver@z solver@a solver@m solver-2d
          job=solver                            | solver@z solver@a solver@m
          job=solver@prev                       | solver@a
          job=*-%3Fd                            | solver-2d
          job=solver*%23cc=gcc*                 | solver@z
          job=nothing                           |
          run=n=20&run=n=3                      | solver@a solver@m
          run=n=20&run=cc=gcc*                  |
          state=failed,running                  | Heat solver@m
          pinned                                |
          pinned=false&job=Heat                 | Heat
          filter=hEA                            | Heat
          filter=solv+complete                  | solver@z solver@a solver-2d
          filter=GCC                            | solver@z
          filter=site=North                     | solver@m
          filter=solver@prev                    | solver@a
          filter=%23n=*0+clang                  | solver@a
          sort=started&reverse                  | solver-2d Heat solver@m solver@a solver@z
          sort=duration                         | Heat solver@a solver@m solver@z solver-2d
          sort=state                            | solver@z solver@a solver-2d Heat solver@m
          sort=ranks&reverse&limit=1            | solver@m
          sort=param:n                          | solver@m solver@a solver@z Heat solver-2d
          sort=param:n&reverse                  | solver@z solver@a solver@m Heat solver-2d
          """)
  void itFiltersAndSorts(String query, String expected) throws Exception {
    assertThat(String.join(" ", names(json(api.get(LIST + query)))))
        .isEqualTo(expected == null ? "" : expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"sort=name", "sort=started&reverse", "sort=state", "sort=param:n&reverse"})
  void pagesHaveEachJobOnceWhileOthersComeAndGo(String order) throws Exception {
    List<String> all = names(json(api.get(LIST + order)));
    List<String> paged = new ArrayList<>();
    String after = "";
    do {
      JsonNode page = json(api.get(LIST + order + "&limit=2" + after));
      paged.addAll(names(page));
      after = page.has("next") ? "&after=" + page.get("next").asText() : "";
      String last = JobSelector.exactly(paged.get(paged.size() - 1));
      assertThat(api.send("DELETE", "/api/v1/jobs/" + last, new byte[0]).statusCode())
          .isEqualTo(204);
      api.add(run("A" + paged.size(), 9, 1).last(true).build());
    } while (!after.isEmpty() && paged.size() < 50);

    assertThat(paged).doesNotHaveDuplicates().filteredOn(all::contains).isEqualTo(all);
  }

  @Test
  void aPageSaysHowManyMatchAndAJobHowLongItRan() throws Exception {
    JsonNode page = json(api.get(LIST + "job=solver&limit=1"));

    assertThat(page.get("total").asInt()).isEqualTo(3);
    assertThat(page.at("/jobs/0/startedMs").asLong()).isEqualTo(1_000);
    assertThat(page.at("/jobs/0/durationMs").asLong()).isEqualTo(30_000);
    assertThat(problem(api.get(LIST + "sort=ranks&after=" + page.get("next").asText()), 400))
        .contains("same order");
  }

  @ParameterizedTest
  @CsvSource({
    "GET, ?state=done, 400, one of running",
    "GET, ?sort=size, 400, param:NAME",
    "GET, ?limit=0, 400, from 1",
    "GET, ?after=%25, 400, cursor",
    "GET, ?name=a, 400, the known ones",
    "POST, /Heat/rename, 400, to=",
    "POST, /Heat/rename?to=a/b, 400, slashes",
    "POST, /Heat/rename?to=a*, 400, choice among jobs",
    "POST, /Heat/rename?to=a@prev, 400, choice among jobs",
    "POST, /solver@*/rename?to=a, 400, one is needed",
    "POST, /Heat/rename?to=solver-2d, 409, already",
    "POST, /Heat/rename?to=solver, 409, already",
    "POST, /Heat/parameters, 400, at least one",
    "POST, /Heat/parameters?param=n, 400, NAME=VALUE",
    "POST, /cold/pin, 404, no job"
  })
  void aMistakeIsRefusedWithNothingStored(String method, String target, int status, String words)
      throws Exception {
    assertThat(problem(api.send(method, "/api/v1/jobs" + target, new byte[0]), status))
        .contains(words);
    assertThat(api.stored).isEmpty();
  }

  @Test
  void anEditIsRefusedBehindABacklogAndOnAFullDisk() throws Exception {
    api.freeDataBytes.set(0);
    assertThat(api.send("POST", "/api/v1/jobs/Heat/pin", new byte[0]).statusCode()).isEqualTo(429);

    api.setReady(false);
    api.backlog.add(run("Heat@later", 9, 1).build());
    assertThat(problem(api.send("POST", "/api/v1/jobs/Heat/pin", new byte[0]), 503))
        .contains("nothing was changed");
    assertThat(api.stored).isEmpty();
  }

  private static List<String> names(JsonNode page) {
    return page.get("jobs").findValuesAsText("job");
  }

  private static Fragment.Builder run(String job, int startSecond, int seconds) {
    return Fragments.of(Fragments.TIME, "main=1")
        .job(job)
        .span(
            TimeUnit.SECONDS.toNanos(startSecond), TimeUnit.SECONDS.toNanos(startSecond + seconds));
  }
}
