package io.rankgrove.views.format;

import static io.rankgrove.views.frame.Shows.file;
import static io.rankgrove.views.frame.Shows.graph;
import static io.rankgrove.views.frame.Shows.json;
import static io.rankgrove.views.frame.Shows.show;
import static io.rankgrove.views.frame.Shows.thread;
import static io.rankgrove.views.frame.Shows.times;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportFormatsTest {
  private static final JobData DIAMOND =
      graph("a=1", "b=2", "c=4", "d=8", "a>b", "a>c", "b>d", "c>d");

  @TempDir Path directory;

  @Test
  void jsonGivesEachRowItsPathLocationAndValues() {
    JobData job = Fragments.merge(thread(0, 2, "main/f=1.5").parameters(Map.of("n", "8"))).data();

    assertThat(json(show(job, "format=json")))
        .isEqualTo(
            json(
                """
            {"exclusive": ["time"], "inclusive": ["time (inc)"], "index": ["node", "rank", "thread"],
             "units": {"time": "sec", "time (inc)": "sec"}, "parameters": {"n": "8"}, "metadata": {},
             "combine": {}, "warnings": [], "nodes_without_rows": [["main"]],
             "rows": [{"path": ["main", "f"], "rank": 0, "thread": 2,
                       "values": {"time": 1.5, "time (inc)": 1.5}}]}
            """));
  }

  @Test
  void jsonGivesAGraphByNamesAndEdges() {
    JsonNode json = json(show(DIAMOND, "format=json"));

    assertThat(json.path("roots")).isEqualTo(json("[\"a\"]"));
    assertThat(json.path("edges").toString().replace("\"", ""))
        .isEqualTo("[[a,b],[a,c],[b,d],[c,d]]");
    assertThat(json.path("rows").findValuesAsText("name")).containsExactly("a", "b", "d", "c");
  }

  @Test
  void infinityAndNanAreValidJsonInEveryLayout() {
    JobData left = times("infinite=1", "undefined=0");
    Function<String, JobData> zeros = name -> times("infinite=0", "undefined=0");
    JsonNode json = json(show(left, zeros, "over=x", "format=json"));
    JsonNode hatchet = json(show(left, zeros, "over=x", "format=hatchet"));
    JsonNode literal = json(show(left, zeros, "over=x", "format=literal"));

    assertThat(json.path("rows").findValues("time")).hasToString("[\"Infinity\", null]");
    assertThat(hatchet.at("/dataframe/0/time").doubleValue()).isInfinite();
    assertThat(hatchet.at("/dataframe/1/time").isNull()).isTrue();
    assertThat(literal.at("/1/metrics/time").isNull()).isTrue();
  }

  @Test
  void csvKeepsLabelsAsTextAndNumbersWhole() {
    assertThat(
            show(
                times("=cmd()=-1e-7", "=cmd()/a,\"b\"=2"),
                "format=csv",
                "metric=time",
                "collapse=threads"))
        .isEqualTo(
            """
            node,rank,name,path,depth,time
            0,0,'=cmd(),'=cmd(),0,-0.0000001
            1,0,"a,""b\""","'=cmd() > a,""b\""",1,2
            """);
  }

  @Test
  void foldedStacksRoundNothingAwayAndSkipAbsentValues() {
    assertThat(show(times("main/a;b=0.4", "main/tiny=1e-9"), "format=folded"))
        .isEqualTo("main;a:b 0.4\nmain;tiny 0.000000001\n");
  }

  @Test
  void foldedStacksHaveAZeroOnlyForALeaf() {
    assertThat(show(times("a=0", "a/b=0", "a/b/c=2", "d=0", "d/e=0"), "format=folded"))
        .isEqualTo("a;b;c 2\nd;e 0\n");
  }

  @Test
  void foldedStacksCanBeScaledToWholeNumbersOfAStatedUnit() {
    assertThat(show(times("a=2", "a/b=0.25"), "format=folded", "whole-numbers="))
        .isEqualTo("# time [ms]\na 2000\na;b 250\n");
    assertThat(
            show(times("a=3", "a/b=0.1234567891234", "a/c=-1"), "format=folded", "whole-numbers="))
        .isEqualTo(
            "# time [ns], with 1 negative values written as zero\na 3000000000\na;b 123456789\na;c 0\n");
    assertThat(show(times("a=7"), "format=folded", "whole-numbers="))
        .isEqualTo("# time [sec]\na 7\n");
  }

  @Test
  void foldedStacksCountASharedNodeOnce() {
    assertThat(show(DIAMOND, "format=folded")).isEqualTo("a 1\na;b 2\na;b;d 8\na;c 4\n");
  }

  @Test
  void dotEscapesLabels() {
    assertThat(show(times("say \"hi\" \\N &lt;=1"), "format=dot"))
        .contains("label=\"say \\\"hi\\\" \\\\N &amp;lt;\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-9", "0.01"})
  void dotKeepsARootThatIsNegativeOrUnderTheThreshold(String root) {
    JobData job = times("main=" + root, "main/big=10", "main/small=0.1");

    assertThat(show(job, "format=dot", "metric=time", "threshold=0.5"))
        .contains("label=\"main\"", "label=\"big\"", "\"0\" -> \"1\";")
        .doesNotContain("small", "\"2\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"literal", "hatchet"})
  void aRoundTripKeepsStacksDepthsAndRoots(String format) throws IOException {
    JobData copy = copied(times("main=1", "main/a=2", "main/a/b=3", "other=4"), format);

    assertThat(show(copy, "format=folded")).isEqualTo("main 1\nmain;a 2\nmain;a;b 3\nother 4\n");
    assertThat(show(copy, "format=csv", "metric=time")).contains(",b,main > a > b,2,3\n");
    assertThat(json(show(copy, "format=json")).path("exclusive")).hasToString("[\"time\"]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"literal", "hatchet"})
  void aRoundTripKeepsNodesSharedBetweenRootsAndCyclesThroughARoot(String format)
      throws IOException {
    JobData job =
        graph("a=1", "b=2", "shared=4", "leaf=8", "a>shared", "b>shared", "shared>leaf", "leaf>a");
    JsonNode before = json(show(job, "format=json", "collapse=all"));
    JsonNode after = json(show(copied(job, format), "format=json", "collapse=all"));

    assertThat(after.path("rows")).hasSize(4).isEqualTo(before.path("rows"));
    assertThat(after.path("edges")).hasSize(4).isEqualTo(before.path("edges"));
    assertThat(after.path("roots")).hasSize(2).isEqualTo(before.path("roots"));
  }

  @Test
  void hatchetsLayoutFillsAbsentRowsAndReadsBackWithoutThem() throws IOException {
    JobData job = Fragments.merge(thread(0, 0, "a=1"), thread(1, 0, "a=2", "a/b=3")).data();

    assertThat(json(show(job, "format=hatchet")).findValue("dataframe").findValues("time"))
        .hasToString("[1.0, 2.0, null, 3.0]");
    assertThat(show(copied(job, "hatchet"), "format=csv")).isEqualTo(show(job, "format=csv"));
    assertThat(show(copied(job, "hatchet"))).isEqualTo(show(job));
  }

  @Test
  void listsTheMetrics() {
    assertThat(show(times("a=1"), "list-metrics"))
        .isEqualTo(
            "name        kind       unit\ntime        exclusive  sec\ntime (inc)  inclusive  sec\n");
    assertThat(json(show(times("a=1"), "list-metrics", "format=json")).findValuesAsText("kind"))
        .containsExactly("exclusive", "inclusive");
  }

  private JobData copied(JobData job, String format) throws IOException {
    return file(Files.writeString(directory.resolve("copy.json"), show(job, "format=" + format)));
  }
}
