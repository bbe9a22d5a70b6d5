package io.rankgrove.cli;

import static io.rankgrove.cli.SharedService.newJob;
import static io.rankgrove.cli.SharedService.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rankgrove.model.Fragment;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How the commands name the runs of a job, and what they make of one that has failed. */
class RunsIT {
  private final String name = newJob("runs");
  private long startedMs = System.currentTimeMillis() - 60_000;

  @Test
  void aNameIsItsLatestRunEvenIfAnEarlierOneArrivesLater() {
    Fragment first = run("z", 1, 10).build();
    SharedService.send(run("a", 2, 20).build());
    SharedService.send(first);

    assertThat(time("job:" + name)).isEqualTo("2");
    assertThat(time("job:" + name + "@prev")).isEqualTo("1");
    assertThat(rankgrove("diff", "job:" + name + "@prev", "job:" + name).succeeded().out())
        .contains("+100.0%", name + "@z", name + "@a");
    assertThat(rankgrove("jobs", "wait", name).succeeded().err()).contains(name + "@a");
    assertThat(rankgrove("jobs").succeeded().out()).containsSubsequence(name + "@z", name + "@a");
    assertThat(rankgrove("ranks", "job:" + name + "@*").failedWith(2))
        .contains("2 jobs", name + "@z");
  }

  @Test
  void runChoosesAmongJobsByParameterAndMetadata() {
    SharedService.send(run("a", 1, 10).build(), run("b", 2, 20).build(), run("c", 4, 40).build());

    assertThat(time("job:" + name, "--run", "n=20")).isEqualTo("2");
    assertThat(time("job:" + name + "#n=10")).isEqualTo("1");
    assertThat(time("job:" + name + "#input=/data/b")).isEqualTo("2");
    assertThat(time("job:" + name, "--minus", "job:" + name + "@*", "--run", "n=20"))
        .isEqualTo("0");
    assertThat(rankgrove("show", "job:" + name, "--run", "n=30").failedWith(2))
        .contains(name + "#n=30");
    assertThat(
            rankgrove("model", "job:" + name + "@*", "--run", "n=10", "--run", "n=40")
                .succeeded()
                .out())
        .contains("n = 10, 40");
  }

  @Test
  void deletingANameWithSeveralRunsIsRefusedUntilTheRunsAreNamed() {
    SharedService.send(
        run("a", 1, 10).job(name).build(),
        run("b", 2, 10).build(),
        run("c", 3, 10).build(),
        run("d", 4, 10).build());

    assertThat(rankgrove("jobs", "delete", name).failedWith(2))
        .contains(name + "@,", name + "@b", name + "@*");
    assertThat(rankgrove("jobs", "delete", name + "#n=10#n=me@host").failedWith(2))
        .contains("nothing was deleted");
    rankgrove("jobs", "delete", name + "@").succeeded();
    rankgrove("jobs", "delete", name + "@prev").succeeded();
    assertThat(time("job:" + name + "@prev")).isEqualTo("2");
    rankgrove("jobs", "delete", name + "@*").succeeded();
    assertThat(rankgrove("jobs").succeeded().out()).doesNotContain(name + "@", name + " ");
  }

  @Test
  void aFailedRunEndsTheWaitAtOnceAndPassesNoGate() {
    SharedService.send(
        run("a", 10, 10).build(),
        run("b", 4, 10)
            .rankCount(4)
            .rank(2)
            .last(false)
            .metadata(Map.of("rankgrove.failure", "abort:42"))
            .build());

    assertThat(rankgrove("jobs", "wait", name).failedWith(1)).contains(name + "@b", "rank 2", "42");
    assertThat(rankgrove("jobs").succeeded().out())
        .containsPattern(name + "@b +failed .* rank 2: abort 42");
    assertThat(gate("job:" + name).failedWith(2)).contains("has failed", "rank 2", "--fail-above");
    assertThat(rankgrove("diff", "job:" + name + "@a", "job:" + name).succeeded().out())
        .contains("the job failed");
  }

  @Test
  void aPatternLeavesAFailedRunOutOfAModel() {
    Fragment died =
        run("c", 1, 40).last(false).metadata(Map.of("rankgrove.failure", "exit:1")).build();
    SharedService.send(run("a", 1, 10).build(), run("b", 2, 20).build(), died);

    Run model = rankgrove("model", "job:" + name + "@*").succeeded();

    assertThat(model.out()).contains("2 runs at 2 points");
    assertThat(model.err()).contains(name + "@c is left out");
  }

  @Test
  void aTrendIsOfAllWholeRunsOfANameInTheOrderOfTheirStarts() {
    List<Fragment> runs = new ArrayList<>();
    for (int night = 0; night < 8; night++) {
      runs.add(run("n" + (9 - night), night < 4 ? 100 : 120, night < 4 ? 10 : 11).build());
    }
    runs.add(
        run("died", 1, 11).last(false).metadata(Map.of("rankgrove.failure", "exit:1")).build());
    runs.add(run("now", 1, 11).last(false).build());
    SharedService.send(runs.toArray(Fragment[]::new));

    assertThat(rankgrove("trend", "job:" + name).succeeded().out())
        .contains("8 runs ordered by their start", "1 path changed", "n from '10' to '11'")
        .contains("@died: left out, since it failed", "@now: left out, since it is running")
        .containsPattern("100 +120 +\\+20.0% +" + name + "@n5 +main");
    assertThat(rankgrove("trend", "job:" + name + "#n=10").succeeded().out()).contains("4 runs");
  }

  @Test
  void filesBesideJobsKeepTheirLabelsInATrendAndTheirSelectorInADiff(@TempDir Path directory)
      throws IOException {
    for (int night = 1; night <= 3; night++) {
      Path old = Files.createDirectories(directory.resolve("1969-12-2" + night + "/cc=g++ 9"));
      Files.writeString(old.resolve("app.json"), DiffCommandTest.profile(night, 0));
    }
    SharedService.send(run("a", 1, 10).build());

    assertThat(rankgrove("trend", "job:" + name, directory, "--group=cc").succeeded().out())
        .contains("cc=g++ 9, 3 runs from 1969-12-21/cc=g++ 9/app to 1969-12-23/cc=g++ 9/app");
    assertThat(rankgrove("diff", directory + "#cc=g++*", "job:" + name).succeeded().out())
        .contains("median of 3 runs", "total: 2 to 1");
  }

  @Test
  void aRunningJobPassesNoGate() {
    SharedService.send(run("a", 10, 10).build(), run("b", 4, 10).last(false).build());

    assertThat(gate("job:" + name).failedWith(2)).contains("is running", "only complete runs");
    gate("job:" + name + "@a").succeeded();
  }

  @Test
  void tailFollowsTheLatestRun() {
    Fragment first = run("z", 1, 10).build();
    SharedService.send(run("a", 2, 10).build());
    SharedService.send(first);

    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() -> assertThat(tail(name + "@*")).contains(name + "@a", name + "@z"));

    assertThat(tail(name)).contains(name + "@a").doesNotContain(name + "@z");
  }

  @Test
  void anOptionThatChangesNothingIsPointedOutHereAndAtTheServer() {
    SharedService.send(run("a", 1, 10).build());
    Path file = RanksCommandTest.PER_THREAD;

    assertThat(
            rankgrove(
                    "show",
                    "job:" + name,
                    "--from",
                    "folded",
                    "--limit",
                    "nodes=5",
                    "--format",
                    "csv",
                    "--precision",
                    "1")
                .succeeded()
                .err())
        .contains(
            "--from has no effect",
            "--limit has no effect",
            "--precision has no effect on the format csv");
    assertThat(
            rankgrove("ranks", file, "--hot-path", "--sort", "max", "--server", "elsewhere")
                .succeeded()
                .err())
        .contains("--sort has no effect", "--server has no effect");
    assertThat(rankgrove("show", "job:" + name, "--precision", "1").succeeded().err()).isEmpty();
    for (Object source : List.of(file, "job:" + name)) {
      assertThat(
              rankgrove("ranks", source, "--top=1", "--top=2", "--format=csv")
                  .succeeded()
                  .err()
                  .lines())
          .singleElement()
          .asString()
          .endsWith("--top is given several times, and only the last counts");
      assertThat(
              rankgrove(
                      "show",
                      source,
                      "--where=depth < 3",
                      "--where=depth < 2",
                      "--format=csv",
                      "--color=always")
                  .succeeded()
                  .err()
                  .lines())
          .singleElement()
          .asString()
          .endsWith("--color has no effect on the format csv");
    }
  }

  /** Each starts after the one before. */
  private Fragment.Builder run(String run, int seconds, int size) {
    return Fragments.of(Fragments.TIME, "main=" + seconds)
        .job(name + "@" + run)
        .rankCount(1)
        .last(true)
        .parameters(Map.of("n", "" + size))
        .metadata(Map.of("rankgrove.started", "" + startedMs++, "input", "/data/" + run));
  }

  private static String tail(String job) {
    return rankgrove("tail", "--once", "--job", job).succeeded().out();
  }

  private Run gate(String source) {
    return rankgrove("diff", "job:" + name + "@a", source, "--fail-above", 5);
  }

  private static String time(Object... sourceAndOptions) {
    Stream<Object> words =
        Stream.concat(
            Stream.of("show", "--no-header", "--precision=0", "--metric=time"),
            Stream.of(sourceAndOptions));
    return rankgrove(words.toArray()).succeeded().out().split(" ", 2)[0];
  }
}
