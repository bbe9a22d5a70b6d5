package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** pprof, speedscope and Parquet are opened by their own tools, and by our readers. */
class StandardFormatsTest {
  private static final Path THREADS =
      ChildProcess.HOME.resolve("examples/timemory/ranks_threads/per_thread/wall.json");

  @TempDir Path directory;
  private Path small;

  @BeforeEach
  void writeSmallProfile() throws IOException {
    small =
        frame(
            "small",
            """
            {"path": ["main"], "rank": 0, "thread": 0, "values": {"time": 1, "energy": 0.25}},
            {"path": ["main", "glätten<T>(int)"], "rank": 0, "thread": 0, "values": {"time": 2}},
            {"path": ["main"], "rank": 1, "thread": 0, "values": {"time": 4, "energy": 0.5}},
            {"path": ["main", "glätten<T>(int)"], "rank": 1, "thread": 0, "values": {"time": 8}},
            {"path": ["main", "glätten<T>(int)"], "rank": 1, "thread": 1, "values": {"time": 16}}
            """);
  }

  @Test
  void pprofAddsUpCallersAndChoosesByRankAndThread() {
    Path file = written("pprof", "show", small);

    assertThat(pprof(file, "-top"))
        .contains("Type: time")
        .doesNotContain("binary")
        .containsPattern("26s .* 26s .* glätten<T>\\(int\\)\n")
        .containsPattern("5s .* 31s .* main\n");
    assertThat(pprof(file, "-top", "-tagfocus=rank=0")).containsPattern("1s .* 3s .* main\n");
    assertThat(pprof(file, "-top", "-tagfocus=thread=1")).containsPattern("0 .* 16s .* main\n");
    assertThat(pprof(file, "-top", "-sample_index=energy")).contains(" 750(0.001 J) ");
  }

  @Test
  void speedscopeFindsAProfileForEachRank() {
    String speedscope = System.getenv("RANKGROVE_TEST_SPEEDSCOPE");
    assumeTrue(speedscope != null, "needs RANKGROVE_TEST_SPEEDSCOPE as its npm package's folder");
    Path script = ChildProcess.HOME.resolve("cli/src/test/resources/speedscope-import.cjs");

    assertThat(tool("node", script, speedscope, written("speedscope", "show", small)))
        .isEqualTo(
            """
            time profile for rank 0: main 1.00s 3.00s
            time profile for rank 0: main > glätten<T>(int) 2.00s 2.00s
            time profile for rank 1: main 4.00s 28.00s
            time profile for rank 1: main > glätten<T>(int) 24.00s 24.00s
            """);
  }

  /** DuckDB reads the CSV with the types of the Parquet file, and finds the same rows. */
  @Test
  void duckDbFindsTheRowsOfTheCsvInEveryView() throws IOException {
    Python.assume("duckdb");
    String longNames =
        IntStream.range(0, 700)
            .mapToObj(
                row ->
                    "{\"path\": [\"%s\"], \"rank\": 0, \"thread\": 0, \"values\": {\"time\": %s}}"
                        .formatted("x".repeat(7_000) + row, row % 100 < 80 ? row : null))
            .collect(Collectors.joining(","));
    Path trace = ChildProcess.HOME.resolve("examples/trace");
    Path measurements =
        Files.writeString(
            directory.resolve("solver.txt"),
            """
            PARAMETER p
            POINTS 1 2 4 8 16
            REGION main
            METRIC time
            DATA 1
            DATA 2
            DATA 4
            DATA 8
            DATA 16
            """);
    List<Object> arguments = new ArrayList<>();
    for (List<?> request :
        List.of(
            List.of("show", THREADS),
            List.of("show", frame("several-row-groups", longNames)),
            List.of("show", small, "--over", small),
            List.of("show", small, "--list-metrics"),
            List.of("ranks", THREADS),
            List.of("ranks", small, "--path=main"),
            List.of("diff", THREADS, THREADS),
            List.of("timeline", trace),
            List.of("model", measurements))) {
      arguments.add(written("parquet", request.toArray()));
      arguments.add(written("csv", request.toArray()));
    }

    String script =
        """
        import duckdb, sys
        for parquet, csv in zip(sys.argv[1::2], sys.argv[2::2]):
            table = duckdb.read_parquet(parquet)
            with open(csv, encoding="utf-8") as lines:
                assert next(lines).rstrip("\\n").split(",") == table.columns, table.columns
            types = [str(t) if "[" not in str(t) else "VARCHAR" for t in table.types]
            text = duckdb.read_csv(csv, header=True, sep=",", dtype=types).fetchall()
            def flat(value):
                return (" ".join(map(str, value)) if isinstance(value, list) else value) if value not in ("", []) else None
            rows = [tuple(map(flat, row)) for row in table.fetchall()]
            assert rows and rows == text, (parquet, rows[:3], text[:3])
        print(duckdb.sql(f"select max(row_group_id) from parquet_metadata('{sys.argv[3]}')").fetchall())
        """;
    arguments.addAll(0, List.of("-c", script));
    assertThat(Python.run(Map.of(), arguments.toArray()).succeeded().out()).isEqualTo("[(1,)]\n");
  }

  @Test
  void duckDbFindsTypesListsAndUnits() throws IOException {
    Python.assume("duckdb");
    Path sparse =
        frame(
            "sparse",
            """
            {"path": ["=a"], "rank": 0, "thread": 0, "values": {"time": 3}},
            {"path": ["=a"], "rank": 1, "thread": 0, "values": {"time": 1.5}},
            {"path": ["b"], "rank": 1, "thread": 0, "values": {"time": 1}}
            """);
    String script =
        """
        import duckdb, sys
        frame, grid, empty = sys.argv[1:]
        print(duckdb.sql(f"select rank, name, time from '{frame}'").fetchall())
        print(duckdb.sql(f"select decode(value) from parquet_kv_metadata('{frame}') where key = 'unit:time'").fetchall())
        print(duckdb.read_parquet(grid).fetchall())
        print(duckdb.sql(f"select count(path) from '{empty}'").fetchall())
        """;

    assertThat(
            Python.run(
                    Map.of(),
                    "-c",
                    script,
                    written("parquet", "show", sparse),
                    written(
                        "parquet", "ranks", sparse, "--grid", "--top=2", "--fields=path,values"),
                    written("parquet", "ranks", zeros()))
                .succeeded()
                .out())
        .isEqualTo(
            """
            [(0, '=a', 3.0), (1, '=a', 1.5), (1, 'b', 1.0)]
            [('sec',)]
            [('=a', [3.0, 1.5]), ('b', [None, 1.0])]
            [(0,)]
            """);
  }

  @ParameterizedTest
  @CsvSource({
    "pprof, 1e9, --squash",
    "pprof, 1e9, --collapse=all",
    "pprof, 1e9, --collapse=ranks",
    "speedscope, 1, --collapse=threads",
    "speedscope, 1, --collapse=all"
  })
  void ourReaderFindsTheSameRows(String format, double perSecond, String step) throws IOException {
    Map<String, Double> original = exclusiveTimes(THREADS, step);
    Map<String, Double> back = exclusiveTimes(written(format, "show", THREADS, step), step);

    assertThat(original).isNotEmpty();
    assertThat(back.keySet()).containsAll(original.keySet());
    back.forEach(
        (row, value) ->
            assertThat(value / perSecond)
                .as(row)
                .isCloseTo(original.getOrDefault(row, 0.0), within(1e-9)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"pprof", "speedscope"})
  void aFileOfSeveralRanksCannotBeOne(String format) throws IOException {
    Path file = Files.move(written(format, "show", small), directory.resolve("rank7"));

    Run refused = Run.rankgrove("show", file);
    assertThat(refused.exitCode()).isEqualTo(2);
    assertThat(refused.err()).contains("holds 2 ranks", "makes it rank 7");
  }

  @Test
  void whatAFormatCannotHoldIsSaid() throws IOException {
    Path less = zeros();
    Path kept = Files.writeString(directory.resolve("kept"), "earlier");

    assertThat(
            Run.rankgrove("show", less, "--minus", small, "--format=speedscope").succeeded().err())
        .contains("4 of 'time' are written as 0");
    assertThat(
            Run.rankgrove("show", small, "--over", less, "--format=pprof", "-o", kept)
                .failedWith(2))
        .contains("infinite values of 'time'");
    assertThat(kept).hasContent("earlier");
    assertThat(
            Run.rankgrove("show", THREADS, "--format=pprof", "--metric=max.wall_clock (inc)")
                .failedWith(2))
        .contains("has no exclusive form");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pprof", "speedscope"})
  void peaksAreNotAddedUp(String format) throws IOException {
    Path peaks =
        saved(
            "peaks",
            "\"combine\": {\"energy\": \"max\"}, \"metadata\": {\"default_metric\": \"energy\"}");

    assertThat(Run.rankgrove("show", peaks, "--format", format, "--metric=energy").failedWith(2))
        .contains("'energy' do not add up");
    assertThat(Run.rankgrove("show", written(format, "show", peaks)).succeeded().out())
        .contains("time")
        .doesNotContain("energy");
  }

  @Test
  void pprofReadsBackWhereOnlySomeMetricsKeepTheirThreads() throws IOException {
    Path mixed = saved("mixed", "\"thread_scoped\": [\"energy\"]");
    Path file = written("pprof", "show", mixed, "--collapse=threads");

    assertThat(
            Run.rankgrove(
                    "show",
                    file,
                    "--collapse=all",
                    "--reduce=sum",
                    "--metric=time",
                    "--precision=0")
                .succeeded()
                .out())
        .contains("26000000000 glätten");
  }

  @Test
  void parquetHasOneSchemaWhateverTheValuesAndNoInfinityThatCsvLacks() throws IOException {
    Python.assume("duckdb");
    String script =
        """
        import duckdb, sys
        empty, full, diff, quiet = map(duckdb.read_parquet, sys.argv[1:])
        types = dict(zip(full.columns, full.types))
        print([name for name, type in zip(empty.columns, empty.types) if type != types[name]])
        print(types["outliers"], diff.filter("isinf(percent)").count("*").fetchall())
        print(quiet.select("change, percent, confirmed").types)
        """;

    assertThat(
            Python.run(
                    Map.of(),
                    "-c",
                    script,
                    written("parquet", "ranks", zeros()),
                    written("parquet", "ranks", small),
                    written("parquet", "diff", zeros(), small),
                    written("parquet", "trend", small, saved("later", "\"parameters\": {}")))
                .succeeded()
                .out())
        .isEqualTo("[]\nBIGINT[] [(0,)]\n[VARCHAR, DOUBLE, BOOLEAN]\n");
  }

  @Test
  void aTotalPastALongGetsACoarserUnit() throws IOException {
    Path years =
        frame(
            "years",
            "{\"path\": [\"main\"], \"rank\": 0, \"thread\": 0, \"values\": {\"time\": 2e10}}");

    assertThat(
            Run.rankgrove("show", written("pprof", "show", years), "--precision=0")
                .succeeded()
                .out())
        .contains("time [us]", "20000000000000000 main");
  }

  @ParameterizedTest
  @CsvSource({
    "show, pprof",
    "show, parquet",
    "ranks, parquet",
    "timeline, parquet",
    "model, parquet"
  })
  void aTerminalGetsNoBinaryOutput(String command, String format) {
    assertThat(Run.onTerminal(command, small, "--format", format).failedWith(2))
        .contains("-o FILE");
  }

  /** The small profile with more fields. */
  private Path saved(String name, String fields) throws IOException {
    return Files.writeString(
        directory.resolve(name + ".json"),
        "{" + fields + ", " + Files.readString(small).substring(1));
  }

  private Path zeros() throws IOException {
    return frame(
        "zeros",
        """
        {"path": ["main"], "rank": 0, "thread": 0, "values": {"time": 0, "energy": 0}}
        """);
  }

  private Path frame(String name, String rows) throws IOException {
    return Files.writeString(
        directory.resolve(name + ".json"),
        """
        {"exclusive": ["energy", "time"], "inclusive": [], "index": ["node", "rank", "thread"],
         "units": {"time": "sec", "energy": "J"}, "rows": [%s]}
        """
            .formatted(rows));
  }

  private Path written(String format, Object... request) {
    Path file = directory.resolve("output-" + directory.toFile().list().length + "." + format);
    List<Object> words = new ArrayList<>(List.of(request));
    words.addAll(List.of("--format", format, "-o", file));
    Run.rankgrove(words.toArray()).succeeded();
    return file;
  }

  private static Map<String, Double> exclusiveTimes(Path source, String step) throws IOException {
    String json = Run.rankgrove("show", source, step, "--format=json").succeeded().out();
    Map<String, Double> times = new TreeMap<>();
    for (JsonNode row : new ObjectMapper().readTree(json).get("rows")) {
      times.put(
          row.get("path") + " " + row.path("rank").asText("") + " " + row.path("thread").asText(""),
          row.at("/values/wall_clock").asDouble());
    }
    return times;
  }

  private static String pprof(Path file, String... options) {
    List<Object> words = new ArrayList<>(List.of("go", "tool", "pprof"));
    words.addAll(List.of(options));
    words.add(file);
    return tool(words.toArray());
  }

  /** Its output and messages. Skips the test if it is not on the path. */
  private static String tool(Object... words) {
    ProcessBuilder command = new ProcessBuilder(Run.texts(words)).redirectErrorStream(true);
    try (ChildProcess process = new ChildProcess(command)) {
      return process.awaitExit().succeeded().out();
    } catch (IOException absent) {
      return abort("needs " + words[0] + " on the PATH");
    }
  }
}
