package io.rankgrove.readers;

import static io.rankgrove.readers.TimemoryFiles.EXAMPLES;
import static io.rankgrove.readers.TimemoryFiles.PER_THREAD;
import static io.rankgrove.readers.TimemoryFiles.TIME;
import static io.rankgrove.readers.TimemoryFiles.TREE;
import static io.rankgrove.readers.TimemoryFiles.WALL;
import static io.rankgrove.readers.TimemoryFiles.collapsed;
import static io.rankgrove.readers.TimemoryFiles.document;
import static io.rankgrove.readers.TimemoryFiles.flat;
import static io.rankgrove.readers.TimemoryFiles.flatRecord;
import static io.rankgrove.readers.TimemoryFiles.frame;
import static io.rankgrove.readers.TimemoryFiles.mainRecord;
import static io.rankgrove.readers.TimemoryFiles.openNode;
import static io.rankgrove.readers.TimemoryFiles.rank;
import static io.rankgrove.readers.TimemoryFiles.seconds;
import static io.rankgrove.readers.TimemoryFiles.values;
import static io.rankgrove.readers.TimemoryFiles.wall;
import static io.rankgrove.readers.TimemoryFiles.write;
import static io.rankgrove.testing.Flags.assertThatThrownBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;

import io.rankgrove.model.Node;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphFrame;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimemoryRecordsTest {
  private final Path file;

  TimemoryRecordsTest(@TempDir Path directory) {
    file = directory.resolve("profile.json");
  }

  @Test
  void shouldHangAWorkerUnderTheMainThreadWithoutValuesForItsAncestors() {
    Map<String, Double> laps = values(frame(PER_THREAD), "laps.wall_clock");

    assertThat(laps.keySet().stream().filter(key -> key.startsWith("2.3 ")))
        .containsExactly(
            "2.3 main/parallel/work",
            "2.3 main/parallel/work/flush",
            "2.3 main/parallel/work/kernel");
  }

  @ParameterizedTest
  @CsvSource({
    "'',      '',      1.0, 1.0",
    "|1,      |1,      1.0, 1.0",
    "|0:1,    |0:1,    1.0, 1.0",
    "|0,      |1,      1.0, 1.1",
    "|01|00,  |01|12,  1.0, 1.12",
    "|0:1|0,  |0:1|2,  1.0, 1.2"
  })
  void shouldTellRankTagsFromThreadTags(String mainTags, String workTags, String main, String work)
      throws IOException {
    write(
        file,
        wall(
            rank(
                1,
                mainRecord(mainTags, seconds(3)),
                flatRecord(workTags + ">>> |_work", 1, 2, 3, seconds(1)))));

    assertThat(values(frame(file), TIME))
        .containsOnly(entry(main + " main", 3.0), entry(work + " main/work", 1.0));
  }

  @Test
  void shouldKeepTheMarksOfAPrefixInsideALabel() throws IOException {
    write(
        file,
        wall(
            rank(
                0,
                flatRecord(">>> |_ä>>> b", 0, 1, 1, seconds(3)),
                flatRecord(">>> |_  |_c ", 1, 2, 3, seconds(1)))));

    assertThat(values(collapsed(file), TIME)).containsOnlyKeys("|_ä>>> b", "|_ä>>> b/  |_c ");
  }

  @Test
  void shouldTakeTheLatestOfTheRecordsThatCouldBeTheParent() throws IOException {
    write(
        file,
        wall(
            rank(
                0,
                flatRecord(">>> a", 0, 1, 1, seconds(5)),
                flatRecord(">>> |_b", 1, 2, 3, seconds(4)),
                flatRecord(">>> b", 0, 2, 2, seconds(3)),
                flatRecord(">>> |_a", 1, 1, 3, seconds(2)),
                flatRecord(">>>   |_c", 2, 7, 10, seconds(1)))));

    assertThat(values(collapsed(file), TIME)).containsOnlyKeys("a", "a/b", "b", "b/a", "b/a/c");
  }

  @Test
  void shouldMarkARecordWhoseParentIsMissing() throws IOException {
    write(file, wall(rank(0, flatRecord(">>> |_lost", 1, 2, 9, seconds(1)))));

    assertThat(frame(file).graph().node(0).annotations()).containsKey(Node.UNATTACHED);
  }

  @Test
  void shouldGiveTheSameNodesAndLapsFromBothLayouts() {
    GraphFrame flat = collapsed(PER_THREAD);
    GraphFrame tree = collapsed(TREE);

    assertThat(values(tree, TIME)).isEqualTo(values(flat, TIME));
    assertThat(values(tree, "laps.wall_clock")).isEqualTo(values(flat, "laps.wall_clock"));
    for (int id = 0; id < flat.graph().size(); id++) {
      assertThat(tree.graph().node(id).hasSameKey(flat.graph().node(id))).isTrue();
    }
  }

  @Test
  void shouldGiveATreeNodeOfSeveralThreadsToTheLowest() {
    GraphFrame frame = frame(TREE);
    Graph graph = frame.graph();

    assertThat(values(frame, TIME))
        .containsKeys("0.0 main/parallel/work", "0.3 main/parallel/work/flush");
    assertThat(
            IntStream.range(0, graph.size())
                .mapToObj(graph::node)
                .filter(n -> n.label().equals("work")))
        .singleElement()
        .satisfies(work -> assertThat(work.annotations()).containsEntry("threads", "0,1,2,3"));
  }

  @Test
  void shouldAttachEverySubtreeOfABookmark() {
    assertThat(values(collapsed(EXAMPLES.resolve("worker_siblings")), "laps.wall_clock"))
        .contains(
            entry("main", 2.0),
            entry("main/one", 4.0),
            entry("main/two", 4.0),
            entry("main/three", 4.0));
  }

  @ParameterizedTest
  @CsvSource({
    "solve@src/a.cpp:114/outer, solve/outer, src/a.cpp, 114",
    "solve/a.F90:7,             solve,       a.F90,     7",
    "[step][train.py:31],       step,        train.py,  31",
    "step [train.py:31],        step,        train.py,  31",
    "ssh user@host:22,          ssh user@host:22, ,"
  })
  void shouldFindTheFileAndLineInALabel(
      String label, String name, @Nullable String source, @Nullable String line)
      throws IOException {
    write(file, wall(rank(0, flatRecord(">>> " + label, 0, 1, 1, seconds(1)))));
    Node node = frame(file).graph().node(0);

    assertThat(node.label()).isEqualTo(label);
    assertThat(node.name()).isEqualTo(name);
    assertThat(node.annotations().get("file")).isEqualTo(source);
    assertThat(node.annotations().get("line")).isEqualTo(line);
  }

  @Test
  void shouldReadAnOldTreeWhoseSecondsHaveTheUnitValueOne() throws IOException {
    String entry = "'is_transient':true,'last':{}," + seconds(2);
    write(
        file,
        document(
            "'WALL_CLOCK':{'unit_value':1,'unit_repr':'sec','graph':["
                + openNode("unknown-hash=0", 0, 0, "'laps':0,'accum':0")
                + openNode("main", 1, 5, entry)
                + "]}]}]}"));

    assertThat(values(frame(file), TIME)).containsExactly(entry("0.0 main", 2.0));
  }

  @Test
  void shouldReadTheOldestFlatLayoutWhichHasNoRollingHashes() throws IOException {
    write(
        file,
        """
        {'timemory':{'ranks':[{'rank':0,'type':'wall','unit_value':1000,'unit_repr':'msec','graph':[
          {'hash':-5,'prefix':'>>> main','depth':0,'entry':{'laps':1,'accum':3000000,'repr_data':3}},
          {'hash':7,'prefix':'>>> |_a','depth':1,'entry':{'laps':1,'accum':1000000,'repr_data':1}}]}]}}""");

    assertThat(values(collapsed(file), TIME))
        .containsOnly(entry("main", 3.0), entry("main/a", 1.0));
  }

  @Test
  void shouldReadFieldsInAnyOrder() throws IOException {
    write(
        file,
        """
        {'timemory':{'trip_count':{'mpi':[[{'children':[
          {'children':[],'node':{'depth':2,'hash':2,'inclusive':{'entry':{'value':4}},'prefix':'a'}}],
          'node':{'depth':1,'hash':1,'inclusive':{'entry':{'value':9}},'prefix':'main'}}]],
          'unit_repr':'','unit_value':2}}}""");

    assertThat(values(collapsed(file), "trip_count (inc)"))
        .containsOnly(entry("main", 4.5), entry("main/a", 2.0));
  }

  @Test
  void shouldCombineUtilisationFromItsPartsAndNotFromPercentages() throws IOException {
    write(
        file,
        document(
            flat(
                "cpu_util",
                "'unit_value':1,'unit_repr':'%'",
                rank(0, mainRecord("", "'laps':1,'accum':{'first':1,'second':1},'repr_data':100")),
                rank(
                    1,
                    mainRecord(
                        "", "'laps':1,'accum':{'first':1,'second':7},'repr_data':14.2857")))));

    assertThat(values(collapsed(file), "cpu_util (inc)")).containsExactly(entry("main", 25.0));
  }

  @Test
  void shouldGiveBytesAndATrueRateWithItsStatistics() {
    GraphFrame frame = frame(EXAMPLES.resolve("components/read_char.json"));
    double megabytes = frame.column("read_char (inc)").get(0);
    double seconds = frame.column("denominator.read_char.rate (inc)").get(0) / 1e9;

    assertThat(frame.column("read_char.rate (inc)").info().unit()).isEqualTo("MB/sec");
    assertThat(frame.column("read_char.rate (inc)").get(0))
        .isCloseTo(megabytes / seconds, within(1e-9));
    assertThat(frame.column("max.read_char.rate (inc)").get(0))
        .isCloseTo(megabytes / seconds, within(1e-6));
  }

  @Test
  void shouldGiveEachNamedCounterOfAVectorItsOwnMetric() throws IOException {
    String header = "'type':['Total cycles','L1 misses'],'unit_value':[1,1],'unit_repr':['','']";
    write(
        file,
        document(
            flat(
                "papi_array",
                header,
                rank(0, mainRecord("", "'laps':1,'accum':[100,7,0,0],'repr_data':[100,7,0,0]")),
                rank(1, mainRecord("", "'laps':1,'accum':[20,1,0,0],'repr_data':[20,1,0,0]")))));
    GraphFrame frame = collapsed(file);

    assertThat(frame.inclusiveMetrics()).hasSize(2);
    assertThat(values(frame, "papi_array.Total_cycles (inc)"))
        .containsExactly(entry("main", 120.0));
    assertThat(values(frame, "papi_array.L1_misses (inc)")).containsExactly(entry("main", 8.0));
  }

  @Test
  void shouldReadATreeTenThousandDeepAndRefuseADeeperOne() throws IOException {
    assertThat(frame(writeChain(10_000)).graph().depth(9_999)).isEqualTo(9_999);
    for (int depth : new int[] {10_001, 11_000}) {
      Path deeper = writeChain(depth);
      assertThatThrownBy(() -> frame(deeper))
          .hasMessageContainingAll("limit of 10,000", "--limit depth=N");
    }
  }

  private Path writeChain(int depth) throws IOException {
    StringBuilder json = new StringBuilder("'wall_clock':{" + WALL + ",'graph':[[");
    for (int level = 1; level <= depth; level++) {
      json.append(openNode("f", level, level, seconds(1)));
    }
    return write(file, document(json + "]}".repeat(depth) + "]]}"));
  }
}
