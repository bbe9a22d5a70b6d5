package io.rankgrove.cli;

import static io.rankgrove.cli.ProfilesRouteIT.profile;
import static io.rankgrove.cli.SharedService.rankgrove;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchProfilesIT {
  private static final Path PER_RANK =
      ChildProcess.HOME.resolve("examples/timemory/ranks_threads/per_rank");

  private final String job = SharedService.newJob("dumps");
  @TempDir Path directory;

  @Test
  void replacesARewrittenDumpAndLeavesAnUnchangedOneAlone() throws Exception {
    Watching watch = new Watching(directory, job);
    Path dump = write("dump.json", profile(1));
    write("dump.json.tmp", profile(50));
    for (int line = 1; line < 6; line++) {
      write("slurm.out", "progress\n".repeat(line).getBytes(UTF_8));
      watch.pass(1);
    }
    assertThat(watch.fragments).isEqualTo(1);

    FileTime before = Files.getLastModifiedTime(dump);
    Files.setLastModifiedTime(write("dump.json", profile(20)), before);
    watch.pass(5);
    assertThat(watch.fragments).isEqualTo(2);
    assertThat(totals(job)).isEqualTo(Map.of(0, 20.0));

    assertThat(rankgrove("watch", "--once", "--job", job, directory).succeeded().err())
        .contains("0 merged");
    assertThat(rankgrove("ingest", "--job", job, dump).succeeded().err()).contains("unchanged");
    assertThat(totals(job)).isEqualTo(Map.of(0, 20.0));
  }

  @Test
  void keepsQuietAboutAHalfWrittenFileAndReportsOnceOneThatStaysBad() throws Exception {
    Watching watch = new Watching(directory, job);
    write("dump.json", profile(1));
    watch.pass(2);
    write("dump.json", Arrays.copyOf(profile(2), 40));
    watch.pass(5);
    assertThat(watch.warnings()).isEmpty();
    assertThat(totals(job)).isEqualTo(Map.of(0, 1.0));

    write("dump.json", profile(2));
    watch.pass(2);
    write("dump.json", new byte[0]);
    watch.pass(200);
    assertThat(watch.warnings()).singleElement().asString().contains("dump.json: it is empty");
    assertThat(totals(job)).isEqualTo(Map.of(0, 2.0));
  }

  @Test
  void sendsADumpThatIsRewrittenInEveryPassAndOneThatAnOutageHeldUp() throws Exception {
    Watching watch = new Watching(directory, job);
    for (int time = 1; time <= 4; time++) {
      Files.setLastModifiedTime(write("dump.json", profile(time)), FileTime.fromMillis(time));
      watch.pass(1);
    }
    assertThat(totals(job)).isEqualTo(Map.of(0, 4.0));

    write("dump.json", profile(5));
    watch.serverAway = true;
    watch.pass(5);
    watch.serverAway = false;
    watch.pass(1);
    assertThat(totals(job)).isEqualTo(Map.of(0, 5.0));
  }

  @Test
  void neverAddsTimemorysTwoLayoutsUpWhicheverComesFirst() throws Exception {
    for (String first : new String[] {"wall.json", "wall.tree.json"}) {
      String name = job + "-" + first;
      for (String file : new String[] {first, "wall.json", "wall.tree.json"}) {
        if (Files.notExists(directory.resolve(name).resolve(file))) {
          write(name + "/" + file, Files.readAllBytes(PER_RANK.resolve(file)));
          rankgrove("watch", "--once", directory).succeeded();
        }
      }
      assertThat(Totals.rows("job:" + name)).isEqualTo(Totals.rows(PER_RANK));

      Path cut =
          write(
              name + "/" + first, Arrays.copyOf(Files.readAllBytes(PER_RANK.resolve(first)), 900));
      Run run = rankgrove("watch", "--once", directory);
      assertThat(run.exitCode()).isEqualTo(2);
      assertThat(run.err()).contains(cut + ": ");
      assertThat(Totals.rows("job:" + name)).isEqualTo(Totals.rows(PER_RANK));
      Files.move(cut.getParent(), directory.resolve("." + name));
    }
  }

  @Test
  void namesJobsAfterDirectoriesAndTakesRanksFromThem() throws IOException {
    write(job + "/a.json", profile(1));
    write(job + "/" + job + "/small/a.json", profile(2));
    write(job + "/" + job + "/large/rank0/a.json", profile(3));
    write(job + "/" + job + "/large/rank1/a.json", profile(4));
    write(job + "/" + job + "/broken/a.json", Arrays.copyOf(profile(1), 40));

    Run run = rankgrove("watch", "--once", directory.resolve(job));
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("job:" + job + "-small", "broken/a.json: line 1");
    assertThat(totals(job)).isEqualTo(Map.of(0, 1.0));
    assertThat(totals(job + "-small")).isEqualTo(Map.of(0, 2.0));
    assertThat(totals(job + "-large")).isEqualTo(Map.of(0, 3.0, 1, 4.0));
  }

  @Test
  void givesEachOfSeveralRunsItsOwnJobAndRefusesToGuess() throws Exception {
    Watching watch = new Watching(directory, job);
    write("a.json", profile(1));
    watch.pass(2);
    write("b.json", profile(2));
    watch.pass(2);
    assertThat(totals(job + ".a")).isEqualTo(Map.of(0, 1.0));
    assertThat(totals(job + ".b")).isEqualTo(Map.of(0, 2.0));

    write("a.json", profile(7));
    watch.pass(3);
    assertThat(totals(job)).isEqualTo(totals(job + ".a")).isEqualTo(Map.of(0, 7.0));

    write("wall.json", Files.readAllBytes(PER_RANK.resolve("wall.json")));
    watch.pass(20);
    assertThat(watch.fragments).isEqualTo(5);
    assertThat(watch.warnings()).singleElement().asString().contains("different formats");
  }

  @Test
  void followsTausDumpsUntilItsProfilesTakeTheirPlace() throws Exception {
    Watching watch = new Watching(directory, null);
    writeTau("dump.0.0.0", 1);
    writeTau("dump__Sat-Dec-26-06:00:00-2026__.1.0.0", 10);
    watch.pass(3);
    assertThat(totals(job)).isEqualTo(Map.of(0, 1.0, 1, 10.0));

    Files.delete(writeTau("dump__Sat-Dec-26-06:00:00-2026__.1.0.0", 10));
    writeTau("dump__Sat-Dec-26-06:01:00-2026__.1.0.0", 20);
    watch.pass(3);
    assertThat(totals(job)).isEqualTo(Map.of(0, 1.0, 1, 20.0));

    writeTau("profile.0.0.0", 3);
    Path unfinished = writeTau("profile.1.0.0", 30);
    Files.writeString(unfinished, Files.readString(unfinished).replace("0 aggregates", ""));
    watch.pass(3);
    assertThat(totals(job)).isEqualTo(Map.of(0, 3.0, 1, 20.0));

    writeTau("profile.1.0.0", 30);
    rankgrove("watch", "--once", directory).succeeded();
    assertThat(totals(job)).isEqualTo(Map.of(0, 3.0, 1, 30.0));
    assertThat(Totals.rows("job:" + job)).isEqualTo(Totals.rows(directory.resolve(job)));
    assertThat(watch.warnings()).isEmpty();
  }

  @Test
  void movesFilesToTheRanksThatLaterOnesGiveThem() throws IOException {
    write(job + "/stacks.1.txt", "main 5\nmain;solve 1\n".getBytes(UTF_8));
    rankgrove("watch", "--once", directory).succeeded();
    write(job + "/stacks.0.txt", "main 2\nmain;solve 1\n".getBytes(UTF_8));
    rankgrove("watch", "--once", directory).succeeded();

    assertThat(Totals.byRank(job, "samples")).isEqualTo(Map.of(0, 2.0, 1, 5.0));
  }

  @Test
  void keepsAnEqualFileOnTheRankThatAnotherLeaves() throws Exception {
    Watching watch = new Watching(directory, job);
    for (String name : List.of("stacks.1.txt", "stacks.0.txt")) {
      write(name, "main 5\nmain;solve 1\n".getBytes(UTF_8));
      watch.pass(3);
    }
    assertThat(Totals.byRank(job, "samples")).isEqualTo(Map.of(0, 5.0, 1, 5.0));

    write("stacks.1.txt", "main 8\nmain;solve 1\n".getBytes(UTF_8));
    watch.pass(3);
    assertThat(Totals.byRank(job, "samples")).isEqualTo(Map.of(0, 5.0, 1, 8.0));
  }

  /** Writes a thread's file for each of two metrics, and returns that of the time. */
  private Path writeTau(String name, int value) throws IOException {
    String text =
        """
        1 templated_functions_MULTI_%s
        # Name Calls Subrs Excl Incl ProfileCalls #
        "main" 1 0 %d %<d 0 GROUP="TAU_USER"
        0 aggregates
        """;
    write(job + "/MULTI__CYCLES/" + name, text.formatted("CYCLES", value).getBytes(UTF_8));
    return write(job + "/MULTI__TIME/" + name, text.formatted("TIME", value).getBytes(UTF_8));
  }

  private Path write(String name, byte[] content) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.write(file, content);
  }

  private static Map<Integer, Double> totals(String name) throws IOException {
    return Totals.byRank(name, "time");
  }
}
