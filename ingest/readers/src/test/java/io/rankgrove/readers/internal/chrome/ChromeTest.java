package io.rankgrove.readers.internal.chrome;

import static io.rankgrove.readers.Reading.assertRefusal;
import static io.rankgrove.readers.Reading.column;
import static io.rankgrove.readers.Reading.job;
import static io.rankgrove.readers.Reading.rangeTexts;
import static io.rankgrove.readers.Reading.ranges;
import static io.rankgrove.readers.Reading.warning;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Window;
import io.rankgrove.readers.Mutations;
import io.rankgrove.readers.Profiles;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.Variants;
import io.rankgrove.readers.internal.runs.ProfileRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChromeTest {
  private static final long BASE_NS = 1_700_000_000_000_000_000L;

  private static final String PYTORCH =
      """
      {'schemaVersion': 1,
      'traceEvents': [
      {'ph': 'X', 'cat': 'kernel', 'name': 'gemm', 'pid': 0, 'tid': 7, 'ts': 30.5, 'dur': 4.25,
       'args': {'device': 0, 'stream': 7, 'name': 'no', 'grid': [1, 2]}},
      {'ph': 'X', 'cat': 'cpu_op', 'name': 'backward', 'pid': 40, 'tid': 9, 'ts': 50, 'dur': 5},
      {'ph': 'X', 'cat': 'cpu_op', 'name': 'mm \u00e9', 'pid': 40, 'tid': 40, 'ts': 20, 'dur': 10},
      {'ph': 'X', 'cat': 'cpu_op', 'name': 'mm \u00e9', 'pid': 40, 'tid': 40, 'ts': 10, 'dur': 6},
      {'ph': 'X', 'cat': 'user_annotation', 'name': 'step', 'pid': 40, 'tid': 40, 'ts': 10, 'dur': 30},
      {'ph': 'i', 'name': 'mark', 'pid': 40, 'tid': 40, 'ts': 12},
      {'ph': 'M', 'name': 'process_name', 'pid': 40, 'args': {'name': 'python'}},
      {'ph': 'X', 'cat': 'Trace', 'name': 'PyTorch Profiler (0)', 'pid': 'Spans', 'tid': 'PyTorch Profiler', 'ts': 1, 'dur': 99}
      ],
      'distributedInfo': {'backend': 'nccl', 'rank': 1, 'world_size': 2},
      'baseTimeNanoseconds': 1700000000000000000}
      """;

  @TempDir Path directory;

  private Path write(String name, String json) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, json.replace('\'', '"'));
  }

  private Path list(String... events) throws IOException {
    return write("trace.json", "[\n" + String.join(",\n", events) + "]");
  }

  private static String whole(String name, Object start, Object duration) {
    return "{'ph':'X','name':'%s','pid':1,'tid':1,'ts':%s,'dur':%s}"
        .formatted(name, start, duration);
  }

  private static String edge(String phase, String name, int thread, int time) {
    return "{'ph':'%s','name':'%s','pid':1,'tid':%s,'ts':%s}".formatted(phase, name, thread, time);
  }

  @Test
  void shouldGiveRangesWithTheStatedRankAndWindow() throws IOException {
    Path file = write("rank0.json", PYTORCH);

    assertThat(rangeTexts(file, BASE_NS))
        .containsExactlyInAnyOrder(
            "1.0 user_annotation step 10000-40000",
            "1.0 cpu_op mm \u00e9 10000-16000",
            "1.0 cpu_op mm \u00e9 20000-30000",
            "1.1 cpu_op backward 50000-55000",
            "1.2 kernel@device 0 stream 7 gemm 30500-34750");
    assertThat(ranges(file))
        .extracting(TimeRanges::window)
        .containsOnly(new Window(BASE_NS + 1_000, BASE_NS + 100_000));
  }

  @Test
  void shouldGiveATreeFromNesting() throws IOException {
    GraphFrame frame = job(write("trace.json", PYTORCH)).frame();

    assertThat(column(frame, "time"))
        .containsOnly(
            entry("1.0 step", 14.0),
            entry("1.0 step/mm \u00e9", 16.0),
            entry("1.1 backward", 5.0),
            entry("1.2 gemm", 4.25));
    assertThat(column(frame, "time (inc)")).containsEntry("1.0 step", 30.0);
    assertThat(column(frame, "laps.time")).containsEntry("1.0 step/mm \u00e9", 2.0);
    assertThat(column(frame, "max.time (inc)")).containsEntry("1.0 step/mm \u00e9", 10.0);
    assertThat(frame.defaultMetric().info().metric().unit()).isEqualTo("usec");
    assertThat(frame.run().metadata()).contains(entry("backend", "nccl"), entry("world_size", "2"));
  }

  @Test
  void shouldKeepEveryNanosecondOfTimesSinceTheEpoch() throws IOException {
    Path file = list(whole("a", "1700000000000000.001", "0.002"), whole("b", "'1.7e15'", "4e-4"));

    assertThat(rangeTexts(file, BASE_NS)).containsExactly("0.0 other a 1-3", "0.0 other b 0-0");
    assertThat(ranges(file).get(0).window()).isEqualTo(new Window(BASE_NS, BASE_NS + 3));
  }

  @Test
  void shouldPairBeginsAndEndsOnEachThread() throws IOException {
    Path file =
        list(
            edge("B", "a", 1, 0),
            edge("B", "w", 2, 1),
            edge("B", "b", 1, 0),
            whole("c", 2, 1),
            edge("E", "", 1, 9),
            edge("E", "", 2, 4),
            edge("E", "", 1, 9));

    assertThat(column(file, "time"))
        .isEqualTo(Map.of("0.0 a", 0.0, "0.0 a/b", 8.0, "0.0 a/b/c", 1.0, "0.1 w", 3.0));
    assertThat(warning(file)).isEmpty();
  }

  @Test
  void shouldWarnOfUnpairedEvents() throws IOException {
    Path file = list(edge("E", "", 1, 1), edge("B", "a", 1, 2), whole("b", 3, 4));

    assertThat(column(file, "time (inc)")).isEqualTo(Map.of("0.0 a", 5.0, "0.0 a/b", 4.0));
    assertThat(warning(file)).contains("never end count to the end: 1", "left out: 1");
  }

  @Test
  void shouldCountTimeUnderOverlappingCalleesOnce() throws IOException {
    Path file = list(whole("a", 0, 10), whole("b", 1, 6), whole("c", 4, 5), whole("d", 10, 1));

    assertThat(column(file, "time"))
        .isEqualTo(Map.of("0.0 a", 2.0, "0.0 a/b", 6.0, "0.0 a/c", 5.0, "0.0 d", 1.0));
  }

  @Test
  void shouldNestManyShuffledRanges() throws IOException {
    List<String> events = new ArrayList<>();
    for (int step = 0; step < 17_000; step++) {
      events.addAll(List.of(whole("a", 10 * step, 10), whole("b", 10 * step, 3)));
    }
    Collections.shuffle(events, new Random(5));
    Path file = list(events.toArray(String[]::new));

    assertThat(column(file, "time")).isEqualTo(Map.of("0.0 a", 119_000.0, "0.0 a/b", 51_000.0));
    assertThat(Set.copyOf(rangeTexts(file, 0))).hasSize(events.size());
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ",", ",\n"})
  void shouldReadAListThatStopsAfterAWholeEvent(String tail) throws IOException {
    Path file = write("trace.json", "[" + whole("a", 0, 2) + tail);

    assertThat(column(file, "time")).isEqualTo(Map.of("0.0 a", 2.0));
    assertThat(warning(file)).contains("not closed");
  }

  @Test
  void shouldRefuseATraceThatIsCutOrHasNoTimes() throws IOException {
    assertRefusal(list(edge("i", "a", 1, 1))).contains("no range of time");
    assertRefusal(write("cut.json", "[" + whole("a", 0, 2) + ",{'ph':'X'")).contains("too early");
    assertRefusal(write("cut.json", "{'traceEvents':[" + whole("a", 0, 2))).contains("too early");
  }

  @Test
  void shouldGroupFilesByTheRanksThatTheyState() throws IOException {
    for (String run : List.of("first", "second")) {
      write(run + "/a.json", PYTORCH);
      write(run + "/b.json", PYTORCH.replace("'rank': 1", "'rank': 0"));
    }
    List<Path> both = List.of(directory.resolve("first"), directory.resolve("second"));

    assertThat(column(both.get(0), "time")).containsKeys("0.0 step", "1.0 step");
    assertThat(Profiles.open(both.subList(0, 1), ReadOptions.DEFAULT).notes())
        .contains("read 2 traces as one run, with the ranks that they state: 0, 1");
    assertThat(ProfileRun.find(both, ReadOptions.DEFAULT, note -> {})).hasSize(2);
    write("first/c.json", PYTORCH);
    assertThat(Profiles.open(both.subList(0, 1), ReadOptions.DEFAULT).files()).hasSize(2);
    write("first/c.json", PYTORCH.replace("step", "other"));
    assertRefusal(both.get(0)).contains("3 runs");
  }

  @Test
  void shouldMakeARunOfEachCycleOfTheProfiler() throws IOException {
    for (int rank = 0; rank < 2; rank++) {
      String trace = PYTORCH.replace("'rank': 1", "'rank': " + rank);
      write("host_4" + rank + ".9" + rank + ".pt.trace.json", trace.replace("step", "early"));
      write("host_4" + rank + ".10" + rank + ".pt.trace.json", trace.replace("step", "late"));
    }

    assertRefusal(directory).contains("2 runs", "(cycle=1)", "(cycle=2)");
    assertThat(column(Path.of(directory + "#cycle=2"), "time"))
        .containsKeys("0.0 late", "1.0 late")
        .doesNotContainKeys("0.0 early", "1.0 early");
    write("host_40.200.pt.trace.json", PYTORCH);
    assertRefusal(directory).contains("5 runs");
  }

  @Test
  void shouldTakeRanksFromNamesWhereFilesStateNone() throws IOException {
    write("run/trace-0.json", "[" + whole("a", 0, 2) + "]");
    write("run/trace-1.json", "{'traceEvents':[" + whole("a", 0, 3) + "]}");

    assertThat(column(directory.resolve("run"), "time"))
        .isEqualTo(Map.of("0.0 a", 2.0, "1.0 a", 3.0));
  }

  @Test
  void shouldReadATraceHoweverItWasSaved() throws IOException {
    Variants.checkText(write("trace.json", PYTORCH), directory);
    String rewritten =
        PYTORCH.replace("'rank': 1", "'rank': '1'").replace("size': 2", "size': 2.0");

    assertThat(column(write("trace.json", rewritten), "time")).containsKey("1.0 step");
  }

  @Test
  void shouldReadOrRefuseEveryMutant() throws IOException {
    Mutations.checkText(write("trace.json", PYTORCH), "\"B\"", "\"E\"", "\"dur\"", "4e15");
  }

  @Test
  void shouldNotTakeADeviceForARank() throws IOException {
    Path file =
        list(
            whole("nccl:all_reduce", 0, 5),
            "{'ph':'X','cat':'kernel','name':'ncclDevKernel','pid':0,'tid':7,'ts':1,'dur':3}");

    assertThat(column(file, "time"))
        .isEqualTo(Map.of("0.0 nccl:all_reduce", 5.0, "0.1 ncclDevKernel", 3.0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"train.py --node_rank=0", "tp_rank0", "lora_rank 8"})
  void shouldNotTakeAnotherKindOfRankFromAProcessName(String name) throws IOException {
    String naming = "{'ph':'M','name':'process_name','pid':1,'args':{'name':'" + name + "'}}";
    write("run/trace.rank0.json", "[" + naming + "," + whole("a", 0, 2) + "]");
    write("run/trace.rank1.json", "[" + naming + "," + whole("a", 0, 3) + "]");

    assertThat(column(directory.resolve("run"), "time"))
        .isEqualTo(Map.of("0.0 a", 2.0, "1.0 a", 3.0));
  }

  @Test
  void shouldNestAThreadWhoseFirstRangeHasADeviceCategory() throws IOException {
    Path file =
        list(
            "{'ph':'B','cat':'kernel','name':'init','pid':1,'tid':1,'ts':0}",
            edge("E", "", 1, 5),
            edge("B", "main", 1, 10),
            edge("B", "solve", 1, 20),
            edge("E", "", 1, 80),
            edge("E", "", 1, 110));

    assertThat(column(file, "time"))
        .isEqualTo(Map.of("0.0 main", 40.0, "0.0 main/solve", 60.0, "0.1 init", 5.0));
  }

  @Test
  void shouldReadATraceThatLooksLikeAnUnreadFormatOnceItsFormatIsNamed() throws IOException {
    Path file = write("trace.otf2", PYTORCH);

    assertRefusal(file).contains("OTF2");
    GraphFrame frame =
        Profiles.open(List.of(file), ReadOptions.DEFAULT.withFormat("chrome")).merge().frame();
    assertThat(column(frame, "time")).containsEntry("1.0 step", 14.0);
  }
}
