package io.rankgrove.server.http;

import static io.rankgrove.server.http.TestApi.json;
import static io.rankgrove.server.http.TestApi.problem;
import static io.rankgrove.views.frame.Shows.thread;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.testing.Fragments;
import io.rankgrove.views.api.AnswerHeaders;
import io.rankgrove.views.diff.DiffView;
import io.rankgrove.views.option.Option;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiffRoutesTest {
  private static final String DIFF = "/api/v1/diff?base=job:old&new=job:new&";
  private static TestApi api;

  @BeforeAll
  static void start() throws IOException {
    api = new TestApi();
    addComplete(
        thread(0, 0, "main/solve=8", "main/io=2").job("old"),
        thread(0, 0, "main/solve=12", "main/log=3").job("new"),
        thread(0, 0, "main/solve=4", "main/io=1").job("halves"),
        thread(1, 0, "main/solve=4", "main/io=1").job("halves"),
        thread(0, 0, "other=1").job("unrelated"),
        Fragments.of(Metric.exclusive("time", "msec"), "main/solve=8000", "main/io=2000")
            .job("millis"),
        Fragments.of(Metric.exclusive("time", "bytes"), "main/solve=8").job("bytes"));
    int[] nights = {9, 10, 50, 20};
    for (int night = 0; night < nights.length; night++) {
      addComplete(thread(0, 0, "main=" + nights[night]).job("night-" + night));
    }
  }

  private static void addComplete(Fragment.Builder... ranks) {
    for (Fragment.Builder rank : ranks) {
      api.add(rank.last(true).build());
    }
  }

  @AfterAll
  static void stop() {
    api.close();
  }

  @Test
  void listsTheLargestChangesFirstAndMarksNewAndVanishedPaths() throws Exception {
    assertThat(api.get(DIFF + "format=csv").body().lines())
        .containsExactly(
            "path,presence,base,new,change,percent,baseSpread,newSpread,withinSpread,sharePercent,fails",
            "main > solve,both,8,12,4,50,0,0,false,80,false",
            "main > log,new,,3,3,,,0,false,20,false",
            "main > io,vanished,2,,-2,-100,0,,false,20,false");
    assertThat(api.get(DIFF + "format=table").body())
        .contains("total: 10 to 15 sec (+50.0%)", "matched: 80.0% of the base and 80.0% of the new")
        .containsSubsequence("+4", "+50.0%", "+3", "new", "-2", "vanished");
  }

  @Test
  void aFailedGateIsAHeaderAndAField() throws Exception {
    HttpResponse<String> failed = api.get(DIFF + "fail-above=60&top=1");
    HttpResponse<String> passed = api.get(DIFF + "fail-above=60&min-share=25");

    assertThat(failed.statusCode()).isEqualTo(200);
    assertThat(failed.headers().allValues(AnswerHeaders.GATE)).containsExactly("failed");
    assertThat(json(failed).at("/gate/failingPaths").asInt()).isEqualTo(1);
    assertThat(json(failed).path("rows").findValuesAsText("fails"))
        .containsExactly("false", "true");
    assertThat(passed.headers().allValues(AnswerHeaders.GATE)).isEmpty();
    assertThat(json(passed).at("/gate/failed")).hasToString("false");
  }

  @Test
  void aPatternIsTheMedianOfItsJobsLessTheOneItIsComparedWith() throws Exception {
    JsonNode diff = json(api.get("/api/v1/diff?base=job:night-*&new=job:night-3"));

    assertThat(diff.path("baseRuns").findValuesAsText("source"))
        .containsExactly("job:night-0", "job:night-1", "job:night-2");
    assertThat(diff.at("/total/base").asDouble()).isEqualTo(10);
    assertThat(diff.at("/total/baseSpread").asDouble()).isEqualTo(1);
    assertThat(diff.at("/total/percent").asDouble()).isEqualTo(100);
  }

  @ParameterizedTest
  @CsvSource({"job:halves, -50", "job:halves&reduce=sum, 0", "job:millis, 0"})
  void rankCountsAndUnitsAreBridged(String run, double percent) throws Exception {
    JsonNode diff = json(api.get("/api/v1/diff?base=job:old&new=" + run));

    assertThat(diff.findValues("percent"))
        .map(JsonNode::asDouble)
        .containsExactly(percent, percent, percent);
  }

  @ParameterizedTest
  @CsvSource({
    "new=job:unrelated, 400, nothing is comparable",
    "new=job:bytes, 400, cannot be converted",
    "new=job:day-*, 400, no job matches",
    "new=job:nwe, 404, nwe",
    "new=job:new&fail-above=ten, 400, --fail-above needs",
    "new=job:new&metric=tiem, 400, in job:old",
    "top=1, 400, new=job:NAME"
  })
  void mistakesAreNamed(String query, int status, String hint) throws Exception {
    assertThat(problem(api.get("/api/v1/diff?base=job:old&" + query), status)).contains(hint);
  }

  @Test
  void aSourceIsNeverAPathOnTheServer(@TempDir Path directory) throws Exception {
    Path profile =
        Files.writeString(
            directory.resolve("p.json"), api.get("/api/v1/jobs/old/frame?format=hatchet").body());
    String path = URLEncoder.encode(profile.toString(), UTF_8);

    assertThat(problem(api.get("/api/v1/diff?base=job:old&new=" + path), 400))
        .contains("upload:PART");
    assertThat(problem(api.send("POST", "/api/v1/ranks?source=" + path, new byte[0]), 400))
        .contains("upload:PART");
  }

  @Test
  void theOpenApiDocumentHasEveryParameterAndField() throws Exception {
    JsonNode document = json(api.get("/api/v1/openapi.json"));
    JsonNode described = document.at("/components/schemas/Diff/properties");
    JsonNode diff = json(api.get(DIFF + "fail-above=1"));

    assertThat(document.path("paths").path("/api/v1/diff").path("get").findValuesAsText("name"))
        .containsExactlyElementsOf(new DiffView().options().stream().map(Option::name).toList());
    assertThat(diff.fieldNames()).toIterable().containsExactlyElementsOf(described::fieldNames);
    assertThat(diff.path("gate").fieldNames())
        .toIterable()
        .containsExactlyElementsOf(described.at("/gate/properties")::fieldNames);
    assertThat(diff.path("total").fieldNames())
        .toIterable()
        .containsExactlyElementsOf(
            document.at("/components/schemas/Change/properties")::fieldNames);
  }
}
