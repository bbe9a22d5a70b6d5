package io.rankgrove.readers.internal.chrome;

import static io.rankgrove.readers.Reading.assertRefusal;
import static io.rankgrove.readers.Reading.column;
import static io.rankgrove.readers.Reading.job;
import static io.rankgrove.readers.Reading.rangeTexts;
import static io.rankgrove.readers.Reading.ranges;
import static io.rankgrove.readers.Reading.warning;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.readers.Mutations;
import io.rankgrove.readers.Samples;
import io.rankgrove.readers.Variants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What real writers do within the format's rules, and beyond them. */
class RealTracesTest {
  private static final String SAMPLES =
      """
      {'traceEvents': [
      {'ph': 'X', 'name': 'main', 'pid': 4, 'tid': 5, 'ts': 0, 'dur': 90},
      {'ph': 'P', 'name': 'misses', 'pid': 4, 'tid': 5, 'ts': 3, 'stack': ['main', 'load']},
      {'ph': 'P', 'name': 'Profile', 'id': '0x1', 'pid': 4, 'tid': 6, 'ts': 0, 'args': {'data': {'startTime': 0}}},
      {'args': {'data': {'cpuProfile': {'nodes': [{'id': 1, 'callFrame': {'functionName': '(root)'}},
        {'id': 2, 'parent': 1, 'callFrame': {'functionName': 'draw'}}], 'samples': [2]}, 'timeDeltas': [5]}},
       'ph': 'P', 'name': 'ProfileChunk', 'id': '0x1', 'pid': 4, 'tid': 9, 'ts': 5},
      {'args': {'data': {'cpuProfile': {'samples': [2, 2]}, 'timeDeltas': [10, 20]}},
       'ph': 'P', 'name': 'ProfileChunk', 'id': '0x1', 'pid': 4, 'tid': 9, 'ts': 35}],
      'samples': [{'tid': 5, 'name': 'cycles', 'sf': 2.0, 'weight': '700'}, {'tid': 5, 'sf': 8}, {'tid': 5, 'sf': 3}],
      'stackFrames': {'1': {'name': 'main'}, '2': {'name': 'solve', 'parent': '1'}, '3': {'name': 'loop', 'parent': 3}}}
      """;

  @TempDir Path directory;

  private Path sample(String name) throws IOException {
    return Samples.copy("traces/" + name + ".json", directory);
  }

  private Path write(String json) throws IOException {
    return Files.writeString(directory.resolve("trace.json"), json.replace('\'', '"'));
  }

  /** Each event is its phase, name, process, time and further fields. The thread is 1. */
  private Path events(String... events) throws IOException {
    List<String> objects = new ArrayList<>();
    for (String event : events) {
      String[] fields = event.split("\\|", -1);
      objects.add(
          "{'ph':'%s','name':'%s','pid':%s,'tid':1,'ts':%s%s}"
              .formatted(
                  fields[0],
                  fields[1],
                  fields[2],
                  fields[3],
                  fields.length > 4 ? "," + fields[4] : ""));
    }
    return write("[" + String.join(",\n", objects) + "]");
  }

  @Test
  void shouldPairBeginsAndEndsByTimeAndName() throws IOException {
    assertThat(column(sample("be-tie"), "time (inc)"))
        .isEqualTo(Map.of("0.0 step", 100.0, "0.0 step/load", 20.0, "0.0 step/solve", 60.0));
    assertThat(column(sample("be-unsorted"), "time (inc)"))
        .isEqualTo(Map.of("0.0 load", 30.0, "0.0 solve", 60.0));
    assertThat(column(events("B|a|1|0", "E|b|1|4", "B|b|1|4", "E|done|1|9"), "time (inc)"))
        .isEqualTo(Map.of("0.0 a", 9.0, "0.0 a/b", 0.0));
  }

  @Test
  void shouldGiveTheSameTreeForShuffledEdgesAsForWholeEvents() throws IOException {
    Random random = new Random(18);
    List<String> whole = new ArrayList<>();
    List<String> edges = new ArrayList<>();
    for (int step = 0; step < 300; step++) {
      int start = 20 * step;
      int end = start + 20;
      for (int depth = 0; depth < 4 && start < end; depth++) {
        String name = "f" + depth + "." + step % 2;
        whole.add("X|%s|1|%d|'dur':%d".formatted(name, start, end - start));
        edges.addAll(List.of("B|%s|1|%d".formatted(name, start), "E|%s|1|%d".formatted(name, end)));
        start += random.nextInt(3);
        end -= 1 + random.nextInt(3);
      }
    }
    Collections.shuffle(edges, random);
    Map<String, Double> expected = column(events(whole.toArray(String[]::new)), "time");

    assertThat(column(events(edges.toArray(String[]::new)), "time")).hasSize(8).isEqualTo(expected);
  }

  @Test
  void shouldGiveAsynchronousRangesALaneInWhichOnlyOneOperationNests() throws IOException {
    assertThat(rangeTexts(sample("trace-async"), 0))
        .containsExactly("0.0 cpu_op init 0-5000", "0.1 c@asynchronous solve 5000-500000");

    Path file =
        events(
            "b|get|1|0|'id':1",
            "b|get|1|10|'id':2",
            "b|parse|1|20|'id':1",
            "e|get|1|40|'id':2",
            "e|parse|1|50|'id':1",
            "e|get|1|90|'id':1",
            "S|old|1|5|'id':1",
            "F|old|1|7|'id':1",
            "b|send|1|1|'id2':{'global':7}",
            "e|send|2|4|'id2':{'global':7}");
    assertThat(column(file, "time (inc)"))
        .isEqualTo(
            Map.of("0.0 get", 120.0, "0.0 get/parse", 30.0, "0.0 old", 2.0, "0.0 send", 3.0));
    assertThat(column(file, "max.time (inc)")).containsEntry("0.0 get", 90.0);
    assertThat(warning(file)).isEmpty();
  }

  @Test
  void shouldLetOnlyAnnotationsCallOnADevice() throws IOException {
    assertThat(column(sample("time-overrun"), "time"))
        .isEqualTo(Map.of("0.0 copy", 5000.0, "0.0 gemm", 500.0, "0.0 relu", 100.0));

    Path file =
        events(
            "X|host|1|0|'dur':99,'cat':'cpu_op'",
            "X|gemm|1|0|'dur':10,'cat':'kernel'",
            "X|layer|1|0|'dur':10,'cat':'gpu_user_annotation'",
            "X|copy|1|2|'dur':50,'cat':'gpu_memcpy'",
            "X|relu|1|3|'dur':1,'cat':'kernel'");
    assertThat(column(file, "time"))
        .containsOnlyKeys("0.0 host", "0.1 layer", "0.1 layer/gemm", "0.1 layer/relu", "0.1 copy");
  }

  @Test
  void shouldMakeRanksOfProcessesThatAreRanks() throws IOException {
    assertThat(column(sample("ranks-as-processes"), "time"))
        .isEqualTo(Map.of("0.0 solve", 100.0, "1.0 solve", 300.0));
    assertThat(column(events("X|MPI_Send|20|0|'dur':1", "X|MPI_Recv|9|0|'dur':2"), "time"))
        .isEqualTo(Map.of("0.0 MPI_Recv", 2.0, "1.0 MPI_Send", 1.0));
    assertThat(column(events("X|MPI_Send|8|0|'dur':1", "X|load|9|0|'dur':2"), "time"))
        .containsOnlyKeys("0.0 MPI_Send", "0.1 load");

    Path file = events("X|a|'Rank 4'|0|'dur':1", "X|a|'rank_2'|0|'dur':2", "X|launch|7|0|'dur':2");
    assertThat(column(file, "time")).isEqualTo(Map.of("4.0 a", 1.0, "2.0 a", 2.0));
    assertThat(warning(file)).contains("processes that are no rank are left out: 1");
  }

  @Test
  void shouldLeaveOutAndCountTimesThatWereLost() throws IOException {
    Path zero = sample("time-zero");
    assertThat(ranges(zero))
        .extracting(TimeRanges::window)
        .allMatch(w -> w.lengthNs() <= 1_000_000);
    assertThat(column(zero, "laps.time")).containsEntry("0.1 gemm", 1.0);
    assertThat(warning(zero)).contains("the time 0", "left out: 1");

    Path negative = sample("time-negative");
    assertThat(column(negative, "time (inc)"))
        .isEqualTo(Map.of("0.0 step", 1000.0, "0.0 step/aten::mm", 100.0));
    assertThat(warning(negative)).contains("end before they start are left out: 1 (first 'hook'");

    assertThat(column(events("X|lost|1|0|'dur':1.7e15", "X|a|1|1.7e15|'dur':2"), "time"))
        .containsOnlyKeys("0.0 a");
    assertThat(column(events("X|lost|1|-1|'dur':5", "X|a|1|9e9|'dur':2"), "time"))
        .containsOnlyKeys("0.0 a");
  }

  @Test
  void shouldKeepARangeThatReallyStartsAtZero() throws IOException {
    Path file = events("X|solve|1|0|'dur':7.2e9", "X|finish|1|7.2e9|'dur':2");

    assertThat(column(file, "time")).containsOnlyKeys("0.0 solve", "0.0 finish");
  }

  @Test
  void shouldLeaveOutAndCountEventsWithoutAUsableTime() throws IOException {
    Path file =
        events(
            "X|good|1|1|'dur':2",
            "X|a|1|NaN|'dur':1",
            "X|b|1|[]|'dur':1",
            "X|c|1|1|'dur':1e-999999999",
            "X|d|1|1|'dur':18446744073709551615",
            "x|e|1|1|'dur':1");

    assertThat(column(file, "time")).isEqualTo(Map.of("0.0 good", 2.0));
    assertThat(warning(file))
        .contains(
            "'ts' is no number are left out: 2 (first 'NaN' on line 2)",
            "'dur' is no number are left out: 1",
            "past the limit of 2^62 ns are left out: 1 (first 'd'",
            "takes none are left out: 1 (first on line 6)");
    assertRefusal(events("X|a|1|1.7e18|'dur':1")).contains("no range of time", "past the limit");
  }

  @Test
  void shouldShowTheWarningsOfEveryRank() throws IOException {
    for (int rank = 0; rank < 2; rank++) {
      Files.move(sample("time-negative"), directory.resolve("rank" + rank + ".json"));
    }
    assertThat(warning(directory)).contains("rank 0, ranges that end", "rank 1, ranges that end");

    for (int rank = 2; rank < 6; rank++) {
      Files.move(sample("time-negative"), directory.resolve("rank" + rank + ".json"));
    }
    assertThat(warning(directory)).contains("rank 3").endsWith("other ranks have warnings too");
  }

  @Test
  void shouldReadNamesThatWereNotEscaped() throws IOException {
    for (String name : List.of("name-backslash", "name-bad-byte")) {
      assertThat(column(sample(name), "time (inc)"))
          .hasSize(2)
          .containsValues(100.0, 50.0)
          .anySatisfy((path, time) -> assertThat(path).matches(".*\\.py.*/aten::mm"));
    }
  }

  @Test
  void shouldMergeNamesThatDifferByProcessOrStep() throws IOException {
    String path = " ProfilerStep*/<built-in method conv2d of type object>/aten::conv2d";
    sample("addresses-r0");
    sample("addresses-r1");
    assertThat(column(directory, "time"))
        .contains(entry("0.0" + path, 10_000.0), entry("1.0" + path, 30_000.0));

    Path third = sample("step3");
    assertThat(column(third, "time")).isEqualTo(column(sample("step8"), "time"));
    assertThat(rangeTexts(third, 0)).contains("0.0 user_annotation ProfilerStep#3 0-1000000");
  }

  @Test
  void shouldReadSamples() throws IOException {
    Path file = sample("trace-samples");

    assertThat(column(file, "samples (inc)"))
        .contains(entry("0.0 main", 3.0), entry("0.0 main/solve", 3.0));
    assertThat(job(file).frame().defaultMetric().name()).isEqualTo("samples (inc)");
  }

  @Test
  void shouldKeepSamplesOfDifferentEventsApart() throws IOException {
    Path file = write(SAMPLES);

    assertThat(column(file, "time")).containsEntry("0.0 main", 90.0);
    assertThat(column(file, "cycles (inc)"))
        .contains(entry("0.0 main", 700.0), entry("0.0 main/load", 0.0));
    assertThat(column(file, "misses")).containsEntry("0.0 main/load", 1.0);
    assertThat(column(file, "samples")).containsEntry("0.1 draw", 3.0);
    assertThat(column(file, "sampled time")).containsEntry("0.1 draw", 30.0);
    assertThat(warning(file)).contains("does not define are left out: 2");
  }

  @Test
  void shouldReadOrRefuseEveryFormOfATraceWithSamples() throws IOException {
    Mutations.checkText(write(SAMPLES), "\"b\"", "\"e\"", "\"parent\"", "\"rank 1\"");
    Variants.checkText(write(SAMPLES), directory);
  }
}
