package io.rankgrove.server.http;

import static io.rankgrove.server.http.TestApi.json;
import static io.rankgrove.server.http.TestApi.problem;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import io.rankgrove.model.time.Window;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.RangeScenario;
import java.io.IOException;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class TimelineRoutesTest {
  private static final int RANKS = 2_000;

  private static TestApi api;

  /** Every rank of the wide job is busy for the first half, but rank 1234 only for a tenth. */
  @BeforeAll
  static void start() throws IOException {
    api = new TestApi();
    for (int rank = 0; rank < RANKS; rank++) {
      api.add(ranges("wide", rank, "solve", 0, rank == 1_234 ? 100 : 500));
    }
    api.add(ranges("hostile", 0, "=cmd\u001b[2J", 0, 5));
    api.add(ranges("skewed", 0, "solve", 0, 500));
    api.add(ranges("skewed", 1, "solve", RangeScenario.EPOCH_NS, 250));
    api.add(Fragments.of(Fragments.TIME, "main=1").job("trees").build());
  }

  @AfterAll
  static void stop() {
    api.close();
  }

  private static TimeRanges ranges(
      String job, int rank, String category, long startNs, long busyNs) {
    return TimeRanges.builder(job, "s", 0)
        .rank(rank)
        .window(new Window(startNs, startNs + 1_000))
        .tracks(Track.builder(category).add(startNs, startNs + busyNs).build())
        .build();
  }

  private static HttpResponse<String> get(String job, String query) throws Exception {
    return api.get("/api/v1/jobs/" + job + "/timeline?" + query);
  }

  @Test
  void thousandsOfRanksShareRowsInATableThatStillNamesTheIdlest() throws Exception {
    String table = get("wide", "format=table&bins=4").body();

    assertThat(table.lines()).hasSizeLessThan(55);
    assertThat(table)
        .contains("     0-62 │██··│ 500 ns", "1953-1999 │", "1234      1 us    100 ns  10%");
    assertThat(json(get("wide", "bins=4")).get("rows")).hasSize(RANKS);
    assertThat(json(get("wide", "bins=2&rows=2")).at("/rows/1"))
        .hasToString(
            "{\"rank\":1000,\"lastRank\":1999,\"category\":\"solve\",\"coveredNs\":499600,\"percent\":[99.92,0.0]}");
  }

  @Test
  void aWrongClockIsPointedOutAndCanBeOvercome() throws Exception {
    assertThat(json(get("skewed", "")).at("/warnings/0").asText()).contains("--align");

    JsonNode aligned = json(get("skewed", "align&bins=2"));

    assertThat(aligned.at("/rows/1/percent")).hasToString("[50.0,0.0]");
    assertThat(aligned.get("warnings")).isEmpty();
  }

  @Test
  void aCategoryStaysTextInATerminalAndASpreadsheet() throws Exception {
    assertThat(get("hostile", "format=table&color=always").body()).contains("=cmd?[2J");
    assertThat(get("hostile", "format=csv").body()).contains("0,'=cmd");
  }

  @Test
  void anEmptyCategoryIsWarnedOfAndAJobWithoutRangesIsRefused() throws Exception {
    assertThat(get("hostile", "format=csv&category=nccl").headers().allValues("Rankgrove-Warning"))
        .containsExactly("no range is in the category %27nccl%27");
    assertThat(problem(get("trees", ""), 400)).contains("no time ranges");
    assertThat(problem(get("absent", ""), 404)).contains("absent");
  }
}
