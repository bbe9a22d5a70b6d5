package io.rankgrove.cli;

import static io.rankgrove.cli.SharedService.newJob;
import static io.rankgrove.cli.SharedService.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What a job did lately and where it is now. Its 70 ranks, in several partitions, set up for 30 s
 * and solve for 20 s. Then rank 40 hangs in a write, rank 3 polls, and the others wait.
 */
class RecentIT {
  private static final String JOB = newJob("recent");
  private static final String SOURCE = "job:" + JOB;

  private static Instant start;

  @BeforeAll
  static void runTheJob() {
    start = Instant.now().truncatedTo(ChronoUnit.MINUTES).minusSeconds(120);
    List<Fragment> fragments = new ArrayList<>();
    for (int rank = 0; rank < 70; rank++) {
      String stuck = rank == 40 ? "write" : rank == 3 ? "poll" : "MPI_Barrier";
      List<String> regions = List.of("setup", "setup", "setup", "solve", "solve", stuck, stuck);
      for (int step = 0; step < regions.size(); step++) {
        long startNs = (start.getEpochSecond() + 10L * step) * 1_000_000_000;
        double laps = regions.get(step).equals("poll") ? 9 : 0;
        fragments.add(
            Fragments.of(Fragments.TIME, "main/" + regions.get(step) + "=10")
                .columns(
                    MetricColumn.of(Fragments.TIME, new double[] {0, 10})
                        .with(Field.LAPS, new double[] {0, laps}))
                .job(JOB)
                .rank(rank)
                .rankCount(71)
                .host("node" + rank / 10)
                .sequence(step)
                .span(startNs, startNs + 10_000_000_000L)
                .openNode(rank == 68 ? Fragment.NOTHING_OPEN : 1)
                .last(rank == 69 && step == 6)
                .build());
      }
    }
    SharedService.send(fragments.toArray(Fragment[]::new));
  }

  @Test
  void whereNowPutsTheOddRanksFirstAndTellsAHangFromALoop() {
    assertThat(rankgrove("ranks", SOURCE, "--where-now", "--stale-after", "1h").succeeded().out())
        .endsWith(
            """
            warning: no data from rank 70

            rank 3 on node0:
              main > poll
            rank 40 on node4, in one call for at least 10s:
              main > write
            ranks 0-2, 4-39, 41-67 on 7 hosts, in one call for at least 10s:
              main > MPI_Barrier
            rank 68: in no region
            rank 69: finished
            """);
    assertThat(
            rankgrove(
                    "ranks",
                    SOURCE,
                    "--where-now",
                    "--stale-after",
                    "1h",
                    "--top",
                    2,
                    "--format",
                    "csv")
                .succeeded()
                .out())
        .isEqualTo(
            "path,ranks,threads,hosts,stayedMs,silentMs\nmain > poll,3,1,node0,0,0\nmain > write,40,1,node4,10000,0\n");
    assertThat(rankgrove("ranks", SOURCE, "--where-now", "--hot-path").failedWith(2))
        .contains("--hot-path does not go with --where-now");
  }

  @Test
  void theLastSecondsShowOnlyWhatRanThenAndStateTheirResolution() {
    assertThat(rankgrove("show", SOURCE, "--last", "20s").succeeded().out())
        .contains(
            "total over 70 ranks, the 20s from " + start.plusSeconds(50),
            "resolution of 5s",
            "1360.000 MPI_Barrier")
        .doesNotContain("solve", "setup");
  }

  @Test
  void aStretchMayBeGivenByTheClockOrFromEitherEndOfTheJob() {
    String byClock =
        rankgrove(
                "show",
                SOURCE,
                "--since",
                start.plusSeconds(20),
                "--until",
                start.plusSeconds(40),
                "--format",
                "folded")
            .succeeded()
            .out();

    assertThat(byClock).isEqualTo("main;setup 700\nmain;solve 700\n");
    assertThat(
            rankgrove(
                    "show", SOURCE, "--since", "start+20s", "--until", "30s", "--format", "folded")
                .out())
        .isEqualTo(byClock);
  }

  @Test
  void theApiGivesOnePathOverTime() throws IOException {
    URI uri =
        URI.create(
            SharedService.get().url() + "/api/v1/jobs/" + JOB + "/history?path=solve&last=45s");
    JsonNode history = new ObjectMapper().readTree(uri.toURL().openStream());

    assertThat(history.get("path").toString()).isEqualTo("[\"main\",\"solve\"]");
    assertThat(history.get("metric").asText()).isEqualTo("time (inc)");
    assertThat(history.findValuesAsText("value"))
        .containsExactly(
            "null", "350.0", "350.0", "350.0", "350.0", "null", "null", "null", "null");
    assertThat(history.at("/points/1/startMs").asLong())
        .isEqualTo(start.plusSeconds(30).toEpochMilli());
  }

  @Test
  void aStretchKeepsTheRanksApartInAJobASavedJobAndARestoredOne(@TempDir Path directory) {
    Path saved = directory.resolve("recent.rankgrove");
    String restored = newJob("restored");
    rankgrove("jobs", "export", JOB, "-o", saved).succeeded();
    rankgrove("ingest", saved, "--job", restored).succeeded();

    for (Object source : List.of(SOURCE, saved, "job:" + restored)) {
      assertThat(
              rankgrove("show", source, "--last", "30s", "--rank", 40, "--format", "folded").out())
          .isEqualTo("main;solve 10\nmain;write 20\n");
      assertThat(rankgrove("ranks", source, "--until", "start+40s").succeeded().out())
          .contains("in the 40s from " + start, "main > setup")
          .doesNotContain("write", "MPI_Barrier");
    }
  }

  @Test
  void twoStretchesOfOneJobAreComparedAsIfEquallyLong() {
    String[] stretches = {"--base-until", "start+40s", "--since", "start+30s", "--until", "20s"};
    List<Object> command = new ArrayList<>(List.of("diff", SOURCE, SOURCE));
    command.addAll(List.of(stretches));

    assertThat(rankgrove(command.toArray()).succeeded().out())
        .contains("times 0.5 to be as long as the new", "total: 20 to 20")
        .containsPattern("\\+15 +\\+300.0% +5 +20 .* main > solve")
        .containsPattern("-15 +vanished +15 +- .* main > setup")
        .doesNotContain("too low");
  }

  @Test
  void theApiGivesEachRanksWorkAndWaitingOverTime() throws IOException {
    URI uri = URI.create(SharedService.get().url() + "/api/v1/jobs/" + JOB + "/loads?last=25s");
    JsonNode loads = new ObjectMapper().readTree(uri.toURL().openStream());

    assertThat(loads.at("/windows/0/startMs").asLong())
        .isEqualTo(start.plusSeconds(45).toEpochMilli());
    assertThat(loads.get("ranks")).hasSize(70);
    assertThat(loads.at("/ranks/40/work").toString()).isEqualTo("[5.0,5.0,5.0,5.0,5.0]");
    assertThat(loads.at("/ranks/41/work").toString()).isEqualTo("[5.0,0.0,0.0,0.0,0.0]");
    assertThat(loads.at("/ranks/41/waiting").toString()).isEqualTo("[0.0,5.0,5.0,5.0,5.0]");
  }

  @Test
  void aRowOfSeveralRanksShowsItsBusiestInEachWindow() throws IOException {
    URI uri =
        URI.create(SharedService.get().url() + "/api/v1/jobs/" + JOB + "/loads?last=25s&rows=6");
    JsonNode loads = new ObjectMapper().readTree(uri.toURL().openStream());

    assertThat(loads.get("windows").findValuesAsText("medianWork"))
        .containsExactly("5.0", "0.0", "0.0", "0.0", "0.0");
    assertThat(loads.get("ranks").findValuesAsText("lastRank"))
        .containsExactly("11", "23", "35", "47", "59", "69");
    assertThat(loads.at("/ranks/3/busiest").toString()).isEqualTo("[36,40,40,40,40]");
    assertThat(loads.at("/ranks/3/work").toString()).isEqualTo("[5.0,5.0,5.0,5.0,5.0]");
    assertThat(loads.get("ranks").findValuesAsText("host"))
        .containsExactly("", "", "", "", "", "node6");
  }

  @Test
  void theMedianOfAWindowHasRanksThatFinishedInItButNotThoseThatLag() throws IOException {
    String job = newJob("ending");
    long startNs = start.getEpochSecond() * 1_000_000_000;
    for (int rank = 0; rank < 3; rank++) {
      int seconds = 1 << rank;
      SharedService.send(
          Fragments.of(Fragments.TIME, "main=" + seconds)
              .job(job)
              .rank(rank)
              .span(startNs, startNs + seconds * 1_000_000_000L)
              .last(rank > 0)
              .build());
    }
    URI uri = URI.create(SharedService.get().url() + "/api/v1/jobs/" + job + "/loads");
    JsonNode loads = new ObjectMapper().readTree(uri.toURL().openStream());

    assertThat(loads.findValuesAsText("medianWork")).containsExactly("3.0");
    assertThat(loads.findValuesAsText("finished")).containsExactly("false", "true", "true");
  }

  @Test
  void whatCannotBeAskedOfAHistoryIsRefusedWithTheReason() {
    assertThat(rankgrove("ranks", SOURCE, "--last", "5m", "--metric", "cpu").failedWith(2))
        .contains("only wall-clock time");
    assertThat(rankgrove("show", SOURCE, "--since", "noon").failedWith(2))
        .contains("'noon' is not a moment");
    assertThat(rankgrove("show", SOURCE, "--since", "10s", "--until", "20s").failedWith(2))
        .contains("nothing in that stretch");
    assertThat(rankgrove("show", RanksCommandTest.PER_THREAD, "--last", "5m").failedWith(2))
        .contains("a file has no history");
  }
}
