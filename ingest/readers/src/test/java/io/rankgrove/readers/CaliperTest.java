package io.rankgrove.readers;

import static io.rankgrove.readers.TimemoryFiles.frame;
import static io.rankgrove.readers.TimemoryFiles.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.testing.Cali;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CaliperTest {
  private static final String TIME = "sum#time.duration";
  private static final String SPLIT =
      """
      {"data": [
        [2, 0, 1, 3, "a"], [3, 0, 1, 4, "a"],
        [5, 1, 2, 3, null], [7, 1, null, null, null]],
       "columns": ["sum#time.duration", "mpi.rank", "source.function#callpath.address",
                   "sourceloc#cali.sampler.pc", "phase"],
       "column_metadata": [{"is_value": true, "attribute.unit": "sec"}, {"is_value": true},
                           {"is_value": false}, {"is_value": false}, {"is_value": true}],
       "nodes": [{"label": "main", "column": "source.function#callpath.address"},
                 {"label": "lösen", "column": "source.function#callpath.address", "parent": 0},
                 {"label": "pack", "column": "source.function#callpath.address", "parent": 0},
                 {"label": "/src/a.c:10", "column": "sourceloc#cali.sampler.pc"},
                 {"label": "/src/a.c:12", "column": "sourceloc#cali.sampler.pc"}],
       "mpi.world.size": "2", "cluster": "east"}
      """;

  @TempDir Path directory;

  @Test
  void shouldWarnOfInclusiveTimesThatCountCalleesTwice() throws IOException {
    for (int inclusive : new int[] {3, 5}) {
      Path file =
          new Cali()
              .add("main", "sum#time.duration", 1, "inclusive#sum#time.duration", inclusive)
              .add("main/solve", "sum#time.duration", 2, "inclusive#sum#time.duration", 2)
              .write(directory.resolve("run.cali"));

      assertThat(Reading.column(file, "time (inc)")).containsEntry("0.0 main", (double) inclusive);
      assertThat(Reading.job(file).frame().run().warnings()).hasSize(inclusive == 3 ? 0 : 1);
    }
  }

  @Test
  void shouldAddUpRecordsByPathRankAndThread() throws IOException {
    GraphFrame frame =
        read(
            new Cali()
                .add("main", "mpi.rank", 1, TIME, 1)
                .add("main/f<a,b=1>\\ü\n", "mpi.rank", 0, TIME, 2)
                .add("main", "mpi.rank", 1, TIME, 4)
                .add("main", "mpi.rank", 1, "omp.thread.id", 2, TIME, 8)
                .add("", "mpi.rank", 1, TIME, 16)
                .global("cluster", "east"));

    assertThat(values(frame, "time"))
        .containsOnly(
            entry("1.0 main", 5.0), entry("0.0 main/f<a,b=1>\\ü\n", 2.0), entry("1.2 main", 8.0));
    assertThat(frame.exclusiveMetrics()).containsExactly("time");
    assertThat(frame.run().metadata()).containsEntry("cluster", "east");
    assertThat(frame.run().warnings())
        .containsExactly("records outside every region are left out: 1, with 52% of the time");
  }

  @Test
  void shouldCombineTheStepsOfATimeSeriesByWhatEachColumnIs() throws IOException {
    Cali series = new Cali();
    for (double[] step : new double[][] {{1, 3, 2, 2}, {4, 9, 7, 8}}) {
      series.add(
          "loop",
          "min#t.ns",
          step[0],
          "max#t.ns",
          step[1],
          "avg#t.ns",
          step[2],
          "sum#t.ns",
          step[2] * step[3],
          "loop.iterations",
          10,
          "timeseries.starttime",
          100 + step[0]);
      series.add("loop", "loop.iterations", 10, "timeseries.duration", 1);
    }

    GraphFrame frame = read(series);

    Map.of(
            "min#t.ns",
            1.0,
            "max#t.ns",
            9.0,
            "avg#t.ns",
            6.0,
            "sum#t.ns",
            60.0,
            "loop.iterations",
            20.0,
            "timeseries.starttime",
            101.0)
        .forEach(
            (name, value) ->
                assertThat(values(frame, name)).as(name).containsOnly(entry("0.0 loop", value)));
    assertThat(frame.column("avg#t.ns").info().unit()).isEqualTo("nsec");
    assertThat(frame.inclusiveMetrics())
        .contains("sum#t.ns (inc)")
        .doesNotContain("avg#t.ns (inc)");
  }

  @Test
  void shouldNameMetricsByTheirAliasesUnlessAskedNotTo() throws IOException {
    Path file = Cali.spot(10, 6).write(directory.resolve("run.cali"));

    GraphFrame aliased = frame(file);
    GraphFrame unaliased =
        Profiles.open(List.of(file), ReadOptions.DEFAULT.withFormat("caliper-native"))
            .merge()
            .frame();

    assertThat(aliased.inclusiveMetrics())
        .containsOnly("Min time/rank", "Avg time/rank", "Max time/rank", "Total time");
    assertThat(aliased.defaultMetric().name()).isEqualTo("Total time");
    assertThat(values(unaliased, "max#inclusive#sum#time.duration"))
        .isEqualTo(values(aliased, "Max time/rank"));
  }

  @Test
  void shouldDeriveTheOtherFormOnlyOfWhatAddsUp() throws IOException {
    GraphFrame frame = read(Cali.spot(10, 6));

    assertThat(frame.exclusiveMetrics()).containsExactly("Total time (exc)");
    assertThat(values(frame, "Total time (exc)")).containsEntry("0.0 main", 64.0);
    assertThat(frame.updateInclusive().inclusiveMetrics()).isEqualTo(frame.inclusiveMetrics());
  }

  @Test
  void shouldLeaveExtremesOverRanksAloneWhenInclusiveValuesAreUpdated() throws IOException {
    Cali both =
        new Cali().metric("max#sum#t", "Max (exc)", "sec").metric("max#inclusive#t", "Max", "sec");
    both.add("main", "max#sum#t", 1, "max#inclusive#t", 4);
    both.add("main/f", "max#sum#t", 3, "max#inclusive#t", 3);

    assertThat(values(read(both).updateInclusive(), "Max")).containsEntry("0.0 main", 4.0);
  }

  @Test
  void shouldHangKernelsUnderTheirRegionsAndKeepOtherTextsOnNodes() throws IOException {
    GraphFrame frame =
        read(
            new Cali()
                .add("main", "phase", "warm", TIME, 1)
                .add("main", "phase", "cold", TIME, 1)
                .add("main", "cupti.activity.kind", "kernel", "cupti.kernel.name", "axpy", TIME, 2)
                .add("main", "cupti.activity.kind", "memcpy", TIME, 3));

    assertThat(values(frame, "time"))
        .containsOnly(
            entry("0.0 main", 2.0), entry("0.0 main/axpy", 2.0), entry("0.0 main/memcpy", 3.0));
    assertThat(frame.graph().node(0).annotations()).containsEntry("phase", "cold, warm");
  }

  @Test
  void shouldPutAProcesssRegionsAroundAThreads() throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("scopes.cali"),
            """
            __rec=node,id=20,attr=10,data=268,parent=3
            __rec=node,id=21,attr=8,data=region,parent=20
            __rec=node,id=22,attr=10,data=65,parent=1
            __rec=node,id=23,attr=8,data=count,parent=22
            __rec=node,id=30,attr=21,data=phase
            __rec=node,id=31,attr=21,data=work
            __rec=node,id=32,attr=21,data=step,parent=31
            __rec=ctx,ref=32=30,attr=23,data=3
            __rec=globals""");

    assertThat(values(frame(file), "count")).containsOnly(entry("0.0 phase/work/step", 3.0));
  }

  @Test
  void shouldGiveASampledFunctionAChildForEachOfSeveralLines() throws IOException {
    GraphFrame frame = frame(Files.writeString(directory.resolve("split.json"), SPLIT));

    assertThat(values(frame, "time (inc)"))
        .containsOnly(
            entry("0.0 main", 5.0),
            entry("0.0 main/lösen", 5.0),
            entry("0.0 main/lösen/a.c:10", 2.0),
            entry("0.0 main/lösen/a.c:12", 3.0),
            entry("1.0 main", 5.0),
            entry("1.0 main/pack", 5.0));
    assertThat(frame.defaultMetric().info().unit()).isEqualTo("sec");
    assertThat(frame.run().metadata()).containsEntry("cluster", "east");
  }

  @Test
  void shouldRecogniseJsonSplitWhoseColumnsComeAfterMuchData() throws IOException {
    String row = "[2, 0, 1, 3, \"a\"], ";
    Path file = Files.writeString(directory.resolve("long"), SPLIT.replace(row, row.repeat(5000)));

    assertThat(values(frame(file), "time")).containsEntry("0.0 main/lösen/a.c:10", 10_000.0);
  }

  @Test
  void shouldRefuseTextAmongAColumnsNumbers() throws IOException {
    Path file = Files.writeString(directory.resolve("a.json"), SPLIT.replace("[3,", "[\"n/a\","));

    assertThatThrownBy(() -> frame(file))
        .hasMessageEndingWith(
            "line 2, column 23: the column 'sum#time.duration' has both numbers and text");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "__rec=ctx,ref=99\\n__rec=globals | line 1: it refers to the node '99'",
        "__rec=ctx,attr=8=9,data=1\\n__rec=globals | line 1: it has 2 attributes but 1 values",
        "__rec=node,id=20,attr=10,data=1\\n | line 1: the file ends without its 'globals'",
        "__rec=node,id=20,attr=10,da | line 1: the file ends within it",
        "__rec=globals\\n__rec=other\\n | line 2: 'other' is no kind of record",
        "__rec=globals\\n | no record has both a region and a number"
      })
  void shouldNameThePlaceAndTheCause(String content, String expected) throws IOException {
    Path file = Files.writeString(directory.resolve("bad.cali"), content.replace("\\n", "\n"));

    assertThatThrownBy(() -> frame(file)).hasMessageStartingWith(file + ": " + expected);
  }

  @Test
  void shouldReadOrRefuseEveryVariantAndMutant() throws IOException {
    Path stream =
        Cali.spot(10, 6)
            .add("main/größe", "mpi.rank", 1, TIME, 2)
            .write(directory.resolve("a.cali"));
    Path split = Files.writeString(directory.resolve("b.json"), SPLIT);

    for (Path file : List.of(stream, split)) {
      Variants.checkText(file, directory);
      Mutations.checkText(file, "parent", "mpi.rank", "pthread.id", "\"path\"", "globals", "nan");
    }
  }

  private GraphFrame read(Cali stream) throws IOException {
    return frame(stream.write(directory.resolve("run.cali")));
  }
}
