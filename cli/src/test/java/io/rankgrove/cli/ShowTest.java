package io.rankgrove.cli;

import static io.rankgrove.cli.Run.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShowTest {
  private static final Path COMPONENTS =
      Path.of(System.getProperty("rankgrove.home"), "examples/timemory/components");

  /** Rank 0 has the times 1, 2 and 4, and rank 1 has 10, 20 and 3. */
  private static final String PROFILE =
      """
      {"graph": [{"0": {"data": {"name": "main", "file": "m.c"}, "children": [1]},
                  "1": {"data": {"name": "solve", "file": "s.c"}, "children": [2]},
                  "2": {"data": {"name": "wait", "file": "s.c"}, "children": []}}],
       "dataframe": [{"node": 0, "rank": 0, "time": 1}, {"node": 0, "rank": 1, "time": 10},
                     {"node": 1, "rank": 0, "time": 2}, {"node": 1, "rank": 1, "time": 20},
                     {"node": 2, "rank": 0, "time": 4}, {"node": 2, "rank": 1, "time": 3}],
       "exclusive_metrics": ["time"], "inclusive_metrics": []}
      """;

  @TempDir Path directory;
  private Path profile;

  @BeforeEach
  void writeProfile() throws IOException {
    profile = Files.writeString(directory.resolve("profile.json"), PROFILE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --collapse=all                                 | main 11, main;solve 22, main;solve;wait 7
          --rank=1                                       | main 10, main;solve 20, main;solve;wait 3
          --reduce=mean                                  | main 5.5, main;solve 11, main;solve;wait 3.5
          --where=time > 3  --reduce=min                 | main 10, main;solve 20, main;solve;wait 4
          --reduce=min  --where=time > 2                 | wait 3
          --where=time > 15  --match=any                 | solve 22
          --where=time >= 2  --match=all                 | solve 22, solve;wait 7
          --where=name != solve                          | main 11, main;wait 7
          --where=name != solve  --no-squash             | main 11, main;solve;wait 7
          --where=name != solve  --no-squash  --squash   | main 11, main;wait 7
          --where=name = “solve”                         | solve 22
          --where=depth = 0  --metric=time (inc)         | main 11
          --where=depth = 0  --keep-inclusive  --metric=time (inc) | main 40
          --query=match (p)->(*) where p.name = "solve"  | solve 22, solve;wait 7
          --query=[{"name": "m.*"}, "."]                 | main 11, main;solve 22
          --group-by=file                                | m.c 11, m.c;s.c 29
          --group-by=file  --aggregate=max               | m.c 11, m.c;s.c 24
          --rank=0  --subtree-sum=time=all  --metric=all | main 7, main;solve 6, main;solve;wait 4
          --rank=0  --plus=SELF                          | main 2, main;solve 4, main;solve;wait 8
          --rank=0  --times=SELF                         | main 1, main;solve 4, main;solve;wait 16
          --over=SELF                                    | main 1, main;solve 1, main;solve;wait 1
          --where=depth = 0  --minus=SELF                | main;solve -22, main;solve;wait -7
          """)
  void stepsApplyInTheOrderTyped(String options, String stacks) {
    assertThat(show(options + "  --format=folded").succeeded().out().lines())
        .containsExactly(stacks.split(", "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          --rank=7                       | no data from rank 7, only from ranks 0-1
          --rank=first                   | --rank needs a whole number, not 'first'
          --thread=3                     | no data from thread 3
          --reduce=average               | median
          --format=xml                   | timemory-tree, not 'xml'
          --where=tiem > 1               | the known ones are: time, time (inc)
          --where=time > 99              | nothing matches
          --query=MATCH (p) WHERE p.time | column 23
          --no-squash                    | it goes with --where or --query
          --format=csv  --depth=2        | apply to the formats tree and dot
          --threshold=5                  | a percentage such as 5%
          --minus=absent.json            | absent.json: no such file
          --minus=run-0                  | for a job, write job:run-0
          --from=timemory                | profile.json
          --limit=frame-values=5         | frame-values
          """)
  void aMistakeGetsOneLineThatNamesIt(String options, String message) {
    assertThat(show(options).failedWith(2)).contains(message);
  }

  @Test
  void theHeaderCountsTheRanksThatAFilterLeaves() {
    assertThat(show("--where=time > 0").out()).startsWith("# time (inc), time: total over 2 ranks");
    assertThat(show("--where=rank = 0").out()).startsWith("# time (inc), time\n7.000 1.000 main");
  }

  @Test
  void standardInputIsASourceAndIsReadOnceHoweverOftenItIsNamed() throws IOException {
    InputStream before = System.in;
    System.setIn(new ByteArrayInputStream(Files.readAllBytes(profile)));
    try {
      assertThat(rankgrove("show", "-", "--plus", "-", "--format=folded").succeeded().out())
          .isEqualTo("main 22\nmain;solve 44\nmain;solve;wait 14\n");
    } finally {
      System.setIn(before);
    }
  }

  @Test
  void theOutputFileIsWrittenOnlyOnSuccess() {
    Path output = directory.resolve("out.txt");

    assertThat(show("--depth=1  --no-header  --output=" + output).succeeded().out()).isEmpty();
    show("--metric=none  --output=" + output).failedWith(2);
    assertThat(output).hasContent("40.000 11.000 main m.c");
  }

  @Test
  void theOutputFileNeverReplacesASource() throws IOException {
    Path other = Files.writeString(directory.resolve("other.json"), PROFILE);
    Path link = Files.createSymbolicLink(directory.resolve("link.json"), profile);

    assertThat(
            List.of(
                rankgrove("show", profile, "-o", link),
                rankgrove("show", other, "--minus", profile, "-o", profile),
                rankgrove("ranks", profile, "-o", profile),
                rankgrove("diff", other, directory + "/pro*.json", "-o", profile)))
        .allSatisfy(run -> assertThat(run.failedWith(2)).contains("write over", "profile.json"));
    assertThat(profile).hasContent(PROFILE);
  }

  @Test
  void aLabelCannotSteerATerminalButAPipeGetsItWhole() throws IOException {
    Files.writeString(profile, PROFILE.replace("wait", "ü\\u001b[2J\\u009b"));

    assertThat(
            List.of(
                Run.onTerminal("show", profile, "--format=csv"),
                Run.onTerminal("ranks", profile, "--format=csv"),
                Run.onTerminal("diff", profile, profile, "--format=csv")))
        .allSatisfy(
            run -> assertThat(run.succeeded().out()).contains("ü?[2J?").doesNotContain("\033"));
    assertThat(Run.onTerminal("show", profile).out()).contains("ü?[2J?", "\033[0m");
    assertThat(show("--format=csv").out()).contains("ü\033[2J\233");
  }

  @Test
  void aMetricChoosesTheComponentOfTimemorysLayout() {
    String one = rankgrove("show", COMPONENTS.resolve("wall.json"), "--format=timemory").out();

    assertThat(rankgrove("show", COMPONENTS, "--metric=wall_clock", "--format=timemory").out())
        .contains("wall_clock")
        .isEqualTo(one);
  }

  /** Options are parted by two spaces, and SELF stands for the profile. */
  private Run show(String options) {
    Stream<String> typed = Stream.of(options.replace("SELF", profile.toString()).split(" {2}"));
    return rankgrove(Stream.concat(Stream.of("show", profile), typed).toArray());
  }
}
