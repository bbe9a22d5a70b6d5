package io.rankgrove.views.ranks;

import static io.rankgrove.testing.Fragments.merge;
import static io.rankgrove.testing.SampledFragments.delta;
import static io.rankgrove.views.frame.Shows.json;
import static io.rankgrove.views.frame.Shows.show;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.testing.Fragments;
import io.rankgrove.views.frame.Shows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class SampledViewsTest {
  private static final long SECOND_NS = 1_000_000_000;
  private static final String RECEIVE = "program > ~main > MPI_Recv=1";

  @Test
  void showMarksSampledNodesAndLeadsWithTime() {
    JobData job = merge(delta(0, 0, "program > ~main=2", RECEIVE)).data();

    assertThat(show(job, "format=tree").lines())
        .containsSubsequence(
            "# ~ marks paths whose time comes from samples",
            "3.000 0.000 program",
            "└─ ~3.000 2.000 main",
            "   └─ 1.000 1.000 MPI_Recv");
    assertThat(show(job, "metric=samples", "no-header").lines())
        .containsExactly("- program", "└─ ~200.000 main", "   └─ - MPI_Recv");
    assertThat(json(show(job, "format=json")).get("rows"))
        .map(row -> row.at("/attributes/sampled").asText())
        .containsExactly("", "true", "");
    assertThat(show(job, "format=csv", "metric=time").lines())
        .map(line -> line.substring(line.lastIndexOf(',')))
        .containsExactly(",sampled", ",", ",true", ",");
    assertThat(json(show(job, "format=compact")).get("sampled")).hasToString("[1]");
  }

  @Test
  void framesWithoutOwnTimeDoNotTakeTheValuesOfAWaitOutOfTheGrid() {
    JobData job =
        merge(
                delta(0, 0, "program > ~a > ~b > ~solve=3", "program > ~a > MPI_Wait=1"),
                delta(1, 0, "program > ~a > ~b > ~solve=2", "program > ~a > MPI_Wait=2"))
            .data();

    assertThat(json(ranks(job, "grid", "top=2", "format=json")).get("rows"))
        .map(row -> row.get("values").toString())
        .containsExactly("[3.0,2.0]", "[1.0,2.0]");
  }

  @Test
  void theTableKeepsTheFunctionOfALongPathAndLeavesOutFramesThatOnlyCall() {
    String function = "Solver<" + "std::vector<double>, ".repeat(4) + "int>::load";
    String load =
        "program > ~main > ~" + function + " > ~fread > ~_IO_file_xsgetn > ~__read > ~(blocked)=";
    JobData job =
        merge(
                delta(0, 0, load + 1, "program > ~main > MPI_Barrier=4"),
                delta(1, 0, load + 5),
                delta(1, 1, "(other threads) > ~helper > ~(blocked)=50"))
            .data();

    List<String> lines = ranks(job, "format=table").lines().toList();

    assertThat(lines).contains("  its largest excess is in program > main > Solver<...>::load");
    assertThat(lines.stream().filter(line -> line.contains("  ~  ")))
        .map(line -> line.substring(line.indexOf("  ~  ") + 5))
        .containsExactly(
            "program > main > Solver<...>::load > ... > (blocked)",
            "(other threads) > helper > (blocked) [other threads]");
    JsonNode first = json(ranks(job)).at("/rows/0");
    assertThat(first.at("/path/2").asText()).isEqualTo(function);
    assertThat(first.get("sampled").asBoolean()).isTrue();
  }

  @Test
  void whereNowTellsWhomEachRankWaitsFor() {
    List<Fragment> sent = new ArrayList<>();
    sent.addAll(seconds(i -> receiving(0, "peer=1;tag=" + (9 - i) + ";communicator=a;b")));
    sent.addAll(seconds(i -> receiving(1, "peer=any")));
    sent.addAll(seconds(i -> i < 2 ? receiving(2, "peer=5") : delta(2, 0, RECEIVE)));
    JobData job = Fragments.merge(sent).data();

    assertThat(ranks(job, "where-now", "format=table").lines())
        .endsWith(
            "ranks 0-2, in one call for at least 2s:",
            "  program > main > MPI_Recv",
            "    rank 0: peer 1, tag 7, communicator a;b",
            "    rank 1: peer any");
    assertThat(json(ranks(job, "where-now")).at("/groups/0/calls"))
        .isEqualTo(
            json(
                """
                [{"rank": 0, "thread": 0, "peer": 1, "tag": 7, "communicator": "a;b"},
                 {"rank": 1, "thread": 0, "peer": "any", "tag": null, "communicator": null}]
                """));
    assertThat(json(show(job, "format=json")).get("metadata")).isEmpty();
  }

  @Test
  void whereNowTellsAHealthyLoopFromABlockedThread() {
    List<Fragment> sent = new ArrayList<>();
    sent.addAll(seconds(i -> delta(0, 1, "(other threads) > ~idle > ~(blocked)=1")));
    sent.addAll(seconds(i -> delta(0, 0, "program > ~compute=1")));
    sent.addAll(
        seconds(i -> delta(1, 0, "program > ~compute=0.5", "program > ~nap > ~(blocked)=0.5")));
    sent.addAll(seconds(i -> delta(2, 0, "program > ~lock > ~(blocked)=1")));

    assertThat(ranks(Fragments.merge(sent).data(), "where-now", "format=table").lines())
        .endsWith(
            "rank 0, at the latest sample:",
            "  program > compute",
            "rank 1, at the latest sample:",
            "  program > nap > (blocked)",
            "rank 2, blocked there for at least 2s:",
            "  program > lock > (blocked)",
            "rank 0, blocked there for at least 2s:",
            "  (other threads) > idle > (blocked)");
  }

  @Test
  void whereNowExplainsADeadlock() {
    List<Fragment> sent = new ArrayList<>();
    for (int second = 0; second < 12; second++) {
      for (int rank = 0; rank < 2; rank++) {
        sent.add(at(second, receiving(rank, "peer=" + (1 - rank))));
      }
    }
    JobData job = Fragments.merge(sent).data();

    assertThat(ranks(job, "where-now", "format=table"))
        .contains("hung for at least 11s: ranks 0-1 are in a deadlock: rank 0 waits in MPI_Recv");
    assertThat(json(ranks(job, "where-now")).at("/holdup/kind").asText()).isEqualTo("deadlock");

    String reason = json(ranks(job, "where-now")).at("/holdup/message").asText();
    JobData hung =
        scope -> {
          JobSnapshot read = job.open(scope);
          return new JobSnapshot(read.status().hung(reason), read.live(), read.parts());
        };
    assertThat(ranks(hung, "where-now", "format=table"))
        .contains(" is hung, ")
        .containsOnlyOnce(reason);
  }

  @Test
  void pathsThatAreShortenedAlikeStillReadDifferently() {
    String tail = "/" + "a".repeat(40) + "/" + "b".repeat(40) + "=";
    JobData job =
        merge(
                Fragments.of(
                    Fragments.TIME, "main/east" + tail + 2, "main/west" + tail + 1, "idle=0"))
            .data();

    assertThat(ranks(job, "format=table").lines().skip(3))
        .map(line -> line.substring(line.lastIndexOf('b')))
        .containsExactly("b (via east)", "b (via west)");
  }

  private static Fragment at(int second, Fragment.Builder delta) {
    return delta.sequence(second).span(second * SECOND_NS, (second + 1) * SECOND_NS).build();
  }

  private static Fragment.Builder receiving(int rank, String call) {
    return delta(rank, 0, RECEIVE).metadata(Map.of(Fragment.OPEN_CALL, call));
  }

  /** Three deltas of a second each. */
  private static List<Fragment> seconds(IntFunction<Fragment.Builder> delta) {
    return List.of(0, 1, 2).stream().map(i -> at(i, delta.apply(i))).toList();
  }

  private static String ranks(JobData job, String... words) {
    return Shows.ask(new RanksView(), job, words);
  }
}
