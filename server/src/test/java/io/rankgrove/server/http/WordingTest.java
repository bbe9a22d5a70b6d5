package io.rankgrove.server.http;

import static io.rankgrove.server.http.TestApi.json;
import static io.rankgrove.server.http.TestApi.problem;
import static io.rankgrove.views.frame.Shows.thread;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every view's routes have in common: how values are read, and how mistakes are told. */
class WordingTest {
  private static final String JOB = "/api/v1/jobs/job/";

  private static TestApi api;

  @BeforeAll
  static void start() throws IOException {
    api = new TestApi(Limits.DEFAULT.with(Limit.FRAME_VALUES, 50));
    for (int rank = 0; rank < 40; rank++) {
      api.add(thread(rank, 0, "main=1", "main/solve=2").job("job").build());
    }
  }

  @AfterAll
  static void stop() {
    api.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "api|'rank'|'collapse'",
        "command-line|--rank|--collapse",
        "page|“Rank”|the API's 'collapse'"
      })
  void eachCallerReadsItsOwnNamesForOptions(String caller, String rank, String collapse)
      throws Exception {
    api.setWording(caller);

    assertThat(problem(api.get(JOB + "frame?rank=x"), 400))
        .isEqualTo(rank + " needs a whole number, not 'x'");
    assertThat(problem(api.get(JOB + "frame"), 422))
        .contains(collapse, "the server's --limit frame-values=N");
  }

  @Test
  void aProblemHasTheOptionThePlaceAndTheLimitAsFields() throws Exception {
    JsonNode syntax = json(api.get(JOB + "frame?query=MATCH%20("));

    assertThat(syntax.path("option").asText()).isEqualTo("query");
    assertThat(syntax.path("place").asText()).isEqualTo("column 8");
    assertThat(json(api.get(JOB + "frame")).path("limit").asText()).isEqualTo("frame-values");
    assertThat(json(api.get(JOB + "timeline")).path("option").asText()).isEqualTo("source");
  }

  @Test
  void aBadUploadHasItsFileAndPlaceAsFields() throws Exception {
    byte[] folded = "main;a 1\nmain;b 2\nmain;c x\n".getBytes(UTF_8);

    JsonNode problem =
        json(api.send("POST", "/api/v1/jobs/up/profiles?file=p.txt&from=folded", folded));

    assertThat(problem.path("file").asText()).isEqualTo("p.txt");
    assertThat(problem.path("place").asText()).isEqualTo("line 3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "frame?collapse=all&list-metrics=1",
        "ranks?ascending=1&stale-after=5min",
        "ranks?stale-after=300",
        "?ranks=0"
      })
  void booleansAndDurationsAreReadAlikeEverywhere(String target) throws Exception {
    assertThat(api.get((JOB + target).replace("/?", "?")).statusCode()).isEqualTo(200);
  }

  @Test
  void answersSayWhatThePageWouldOtherwiseWorkOut() throws Exception {
    JsonNode ranks = json(api.get(JOB + "ranks"));

    assertThat(ranks.path("verdict").asText()).isEqualTo("unknown");
    assertThat(ranks.path("reason").asText()).endsWith("with the API's 'waiting'");
    assertThat(ranks.at("/unitScales/" + ranks.path("unit").asText() + "/s").asDouble())
        .isEqualTo(1);
  }
}
