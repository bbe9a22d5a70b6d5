package io.rankgrove.cli;

import static io.rankgrove.cli.SharedService.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.views.Views;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job, asked over HTTP, gives what the file that it was ingested from gives without a server. */
class ShowIT {
  private static final Path EXAMPLES = ChildProcess.HOME.resolve("examples/timemory");
  private static final Path FILE = EXAMPLES.resolve("ranks_threads/per_thread/wall.json");
  private static final Path OTHER = EXAMPLES.resolve("worker_siblings");
  private static final String JOB = SharedService.newJob("show");

  /** Options are parted by two spaces. An operand is a file, a directory or the source itself. */
  static final List<String> REQUESTS =
      List.of(
          "--rank=2  --thread=1  --format=csv",
          "--collapse=threads  --reduce=median  --depth=3  --threshold=5%  --precision=6  --heaviest-first",
          "--where=wall_clock > 0.001  --no-squash  --squash  --keep-inclusive  --format=csv",
          "--query=MATCH (p)->(\"*\") WHERE p.name = 'work'  --match=any  --format=folded  --whole-numbers",
          "--query={\"not\": [[{\"name\": \"f.*\"}]]}  --format=dot",
          "--group-by=name  --aggregate=wall_clock=max  --format=literal",
          "--columns=wall_clock  --update-inclusive  --update-exclusive  --list-metrics",
          "--subtree-sum=wall_clock=a  --subgraph-sum=wall_clock=b  --metric=a  --metric=b",
          "--unify=OTHER  --name-column=name  --context-column=wall_clock  --expand-names",
          "--rank=1  --minus=OTHER  --plus=FILE  --annotation-column=laps.wall_clock",
          "--times=SELF  --format=hatchet",
          "--fold-libraries  --reduce=max  --callers",
          "--over=SELF  --format=csv",
          "--color=always  --color-scale=viridis  --color-range=0:1  --invert-colors",
          "--rank=0  --format=timemory",
          "--format=timemory-tree");

  @BeforeAll
  static void ingest() {
    rankgrove("ingest", "--job", JOB, FILE).succeeded();
  }

  @ParameterizedTest
  @FieldSource("REQUESTS")
  void aJobGivesWhatItsFileGives(String request) {
    assertThat(show("job:" + JOB, request)).isNotBlank().isEqualTo(show(FILE.toString(), request));
  }

  @Test
  void aJobIsSavedAsHdf5(@TempDir Path directory) {
    Path saved = directory.resolve("job.h5");
    rankgrove("show", "job:" + JOB, "--format=hdf5", "-o", saved).succeeded();

    assertThat(show(saved.toString(), "--format=csv"))
        .isEqualTo(show("job:" + JOB, "--format=csv"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"pprof", "speedscope"})
  void aJobAndItsSavedFileGiveTheStacksOfItsFile(String format, @TempDir Path directory) {
    Path saved = directory.resolve("job.rankgrove");
    rankgrove("jobs", "export", JOB, "-o", saved).succeeded();
    Path stacks = directory.resolve("stacks");

    List<String> readBack = new ArrayList<>();
    for (Object source : List.of(FILE, "job:" + JOB, saved)) {
      rankgrove("show", source, "--format", format, "-o", stacks).succeeded();
      readBack.add(show(stacks.toString(), "--format=csv"));
    }
    assertThat(readBack.get(0)).startsWith("node,rank,").contains("main > parallel > work");
    assertThat(readBack).containsOnly(readBack.get(0));
  }

  @Test
  void aJobGivesTheParquetOfItsFile(@TempDir Path directory) {
    rankgrove("show", FILE, "--format=parquet", "-o", directory.resolve("file")).succeeded();
    rankgrove("show", "job:" + JOB, "--format=parquet", "-o", directory.resolve("job")).succeeded();

    assertThat(directory.resolve("job")).hasSameBinaryContentAs(directory.resolve("file"));
  }

  @Test
  void theRequestsUseEveryParameter() {
    String onlyForJobs = " --last --since --until";
    assertThat(String.join(" ", REQUESTS) + " --no-header" + onlyForJobs)
        .contains(Views.FRAME.options().stream().map(p -> "--" + p.name()).toList());
  }

  @Test
  void standardInputCanBeSetAgainstAJob() throws IOException {
    Run run =
        Run.rankgrove(
            Map.of("RANKGROVE_SERVER", SharedService.get().url()),
            Files.readAllBytes(FILE),
            "show",
            "-",
            "--over=job:" + JOB,
            "--depth=1",
            "--no-header");

    assertThat(run.succeeded().out()).isEqualTo("1.000 1.000 main\n");
  }

  @Test
  void rowsOfNullsAndEqualSiblingsSurviveTheStore(@TempDir Path directory) throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("literal.json"),
            """
            [{"name": "f", "metrics": {"time": 1}}, {"name": "f", "metrics": {"time": 2}},
             {"name": "g", "metrics": {"time": null}}]
            """);
    String job = SharedService.newJob("show");
    rankgrove("ingest", "--job", job, file).succeeded();

    assertThat(show("job:" + job, "--format=csv"))
        .isEqualTo("node,name,path,depth,time,time (inc)\n0,f,f,0,1,1\n1,f,f,0,2,2\n2,g,g,0,,\n");
  }

  @Test
  void theServersRefusalIsOneLineAndLeavesTheOutputFileAlone(@TempDir Path directory)
      throws IOException {
    Path output = Files.writeString(directory.resolve("out"), "earlier");

    assertThat(rankgrove("show", "job:" + JOB, "--metric=tiem", "-o", output).failedWith(2))
        .contains("'tiem'", "wall_clock (inc)");
    assertThat(rankgrove("show", "job:never-sent").failedWith(2)).contains("'never-sent'");
    assertThat(output).hasContent("earlier");
  }

  private static String show(String source, String request) {
    Stream<String> options =
        Stream.of(request.split(" {2}"))
            .map(option -> option.replace("=SELF", "=" + source))
            .map(option -> option.replace("=FILE", "=" + FILE).replace("=OTHER", "=" + OTHER));
    return rankgrove(Stream.concat(Stream.of("show", source, "--no-header"), options).toArray())
        .succeeded()
        .out();
  }
}
