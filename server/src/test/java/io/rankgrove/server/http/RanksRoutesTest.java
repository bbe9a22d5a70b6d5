package io.rankgrove.server.http;

import static io.rankgrove.server.http.TestApi.json;
import static io.rankgrove.server.http.TestApi.problem;
import static io.rankgrove.views.frame.Shows.thread;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.SampledFragments;
import io.rankgrove.views.api.AnswerHeaders;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.ranks.RanksView;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RanksRoutesTest {
  private static final String RANKS = "/api/v1/jobs/run/ranks?";
  private static TestApi api;

  /**
   * Rank 2 computes longest and the others wait for it. Rank 4 is missing, and only rank 0 writes.
   */
  @BeforeAll
  static void start() throws IOException {
    api = new TestApi(Limits.DEFAULT.with(Limit.REPLY_BYTES, 50_000));
    for (int rank = 0; rank < 4; rank++) {
      int solve = rank == 2 ? 6 : 2;
      api.add(
          thread(rank, 0, "main=1", "main/solve=" + solve, "main/MPI_Barrier=" + 3 * (6 - solve))
              .job("run")
              .rankCount(5)
              .host("node" + rank / 2)
              .build());
    }
    api.add(
        thread(0, 1, "main/write=1").job("run").host("node0").build(),
        thread(0, 0, "=cmd\u001b[2J=1").job("hostile").build(),
        SampledFragments.delta(0, 0, "program > ~solve=1").job("sampled").build(),
        Fragments.tree(300, node -> node - 1).job("deep").build());
  }

  @AfterAll
  static void stop() {
    api.close();
  }

  @Test
  void namesTheRankThatComputesLongestWithItsHostAndFlagsMissingRanks() throws Exception {
    JsonNode view = json(api.get(RANKS));

    assertThat(view.path("verdict").asText()).isEqualTo("slow");
    assertThat(view.at("/slowRank/rank").asInt()).isEqualTo(2);
    assertThat(view.at("/slowRank/host").asText()).isEqualTo("node1");
    assertThat(view.at("/slowRank/path")).hasToString("[\"main\",\"solve\"]");
    assertThat(view.at("/missingRanks")).hasToString("[4]");
    assertThat(api.get(RANKS + "format=table").body())
        .contains("slow: rank 2 on node1", "warning: no data from rank 4", "MPI_Barrier [waiting]");
  }

  @Test
  void csvHasEveryStatisticWorstFirstAndWarningsInAHeader() throws Exception {
    HttpResponse<String> reply = api.get(RANKS + "format=csv&percentiles=75&top=1");

    assertThat(reply.body().replaceFirst(",\\p{XDigit}{16},", ",ID,").lines())
        .containsExactly(
            "path,id,waiting,ranks,count,saving,imbalance,sum,mean,stddev,min,max,median,p75,minRank,maxRank,outlierCount,outliers",
            "main > solve,ID,false,4,4,3,2,12,3," + Math.sqrt(3) + ",2,6,2,3,0,2,1,2");
    assertThat(reply.headers().allValues(AnswerHeaders.WARNING))
        .containsExactly("no data from rank 4");
  }

  @ParameterizedTest
  @CsvSource({
    "'', solve write main MPI_Barrier",
    "sort=mean&top=2, MPI_Barrier solve",
    "sort=p99&top=1, MPI_Barrier",
    "sort=ranks&ascending&top=1, write",
    "waiting=solve&top=1, MPI_Barrier",
    "thread=1, write",
    "hot-path, main MPI_Barrier"
  })
  void choosesAndOrdersRows(String query, String names) throws Exception {
    assertThat(json(api.get(RANKS + query)).path("rows"))
        .map(row -> row.path("path").get(row.path("path").size() - 1).asText())
        .containsExactly(names.split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          path=solve                       | rank,host,value 0,node0,2 1,node0,2 2,node1,6 3,node1,2
          path=write                       | rank,host,value 0,node0,1 1,node0, 2,node1, 3,node1,
          path=solve&node-count=2          | rank,lastRank,host,value 0,2,,10 3,4,node1,2
          path=solve&scaling=strong        | rank,lastRank,host,value 0,4,,12
          path=write&scaling=weak          | rank,thread,host,value 0,0,node0,0 0,1,node0,1 1,0,node0,0 2,0,node1,0 3,0,node1,0
          path=write&scaling=weak-threaded | rank,thread,host,value 0,0,node0, 0,1,node0,1 1,0,node0, 2,0,node1, 3,0,node1,
          """)
  void givesOnePathAtEveryPlace(String query, String lines) throws Exception {
    assertThat(api.get(RANKS + "format=csv&" + query).body().lines())
        .containsExactly(lines.split(" "));
  }

  @ParameterizedTest
  @CsvSource({
    "srot=mean, sort",
    "sort=worst, imbalance",
    "top=0, --top needs",
    "percentiles=101, from 0 to 100",
    "scaling=linear, weak-threaded",
    "waiting=(, regular expression",
    "metric=tiem, time (inc)",
    "thread=9, no rank has a thread 9",
    "path=nowhere, no call path",
    "path=solve&hot-path, not both"
  })
  void mistakesAreNamed(String query, String hint) throws Exception {
    assertThat(problem(api.get(RANKS + query), 400)).contains(hint);
  }

  @Test
  void aLabelStaysTextInATerminalAndASpreadsheet() throws Exception {
    assertThat(api.get("/api/v1/jobs/hostile/ranks?format=table").body()).contains("=cmd?[2J");
    assertThat(api.get("/api/v1/jobs/hostile/ranks?format=csv").body()).contains("\n'=cmd");
  }

  @Test
  void aReplyThatIsTooLargeIsRefusedWithAdviceThatWorks() throws Exception {
    assertThat(problem(api.get("/api/v1/jobs/deep/ranks"), 422)).contains("--top");
    assertThat(json(api.get("/api/v1/jobs/deep/ranks?top=3")).path("rows")).hasSize(3);
    assertThat(api.get("/api/v1/jobs/deep/ranks?format=table").body()).contains("(280 more paths");
  }

  @Test
  void aGridHasEachRowsValueOnEveryRankAndFieldsShortenTheRows() throws Exception {
    JsonNode grid = json(api.get(RANKS + "grid&top=1"));

    assertThat(grid.at("/places").findValuesAsText("rank")).containsExactly("0", "1", "2", "3");
    assertThat(grid.at("/rows/0/values")).extracting(JsonNode::asInt).containsExactly(2, 2, 6, 2);
    assertThat(json(api.get(RANKS + "fields=id,imbalance")).at("/rows/0").fieldNames())
        .toIterable()
        .containsExactly("id", "imbalance");
  }

  @Test
  void aGridAsCsvHasAColumnForEachRank() throws Exception {
    String csv = RANKS + "grid&top=3&format=csv&fields=path";

    assertThat(api.get(csv).body().lines())
        .startsWith(
            "path,rank 0,rank 1,rank 2,rank 3", "main > solve,2,2,6,2", "main > write,1,,,");
    assertThat(api.get(csv + "&node-count=3").body()).startsWith("path,rank 0-1,rank 2-3\n");
    assertThat(api.get(csv + ",values").body()).startsWith("path,values\nmain > solve,2 2 6 2\n");
  }

  @Test
  void theOpenApiDocumentHasEveryParameterAndField() throws Exception {
    JsonNode document = json(api.get("/api/v1/openapi.json"));
    JsonNode described = document.at("/components/schemas/Ranks/properties");
    JsonNode view = json(api.get("/api/v1/jobs/sampled/ranks?path=solve&scaling=weak"));
    JsonNode grid = json(api.get(RANKS + "grid&top=1"));

    assertThat(document.path("paths").path("/api/v1/jobs/{name}/ranks").findValuesAsText("name"))
        .containsExactlyElementsOf(new RanksView().options().stream().map(Option::name).toList());
    assertThat(view.fieldNames()).toIterable().allMatch(described::has);
    assertThat(view.path("slowRank").fieldNames())
        .toIterable()
        .allMatch(described.at("/slowRank/properties")::has);
    assertThat(grid.fieldNames()).toIterable().allMatch(described::has);
    assertThat(
            Stream.of(view, grid)
                .flatMap(answer -> answer.at("/rows/0").propertyStream())
                .map(Map.Entry::getKey)
                .distinct())
        .filteredOn(field -> !field.matches("p\\d+"))
        .containsExactlyElementsOf(described.at("/rows/items/properties")::fieldNames);
  }
}
