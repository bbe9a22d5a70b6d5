package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.testing.Cali;
import io.rankgrove.testing.SpotDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpotIT {
  @TempDir Path directory;

  @Test
  void shouldMakeAJobOfEachChosenRunWithTheRanksOfItsFile() throws IOException {
    Path monday = Cali.spot(20, 6).write(directory.resolve("mon.cali"));
    Cali.spot(20, 8).write(directory.resolve("tue.cali"));
    Cali.spot(10, 9).write(directory.resolve("wed.cali"));
    String job = SharedService.newJob("spot");

    Run ingest =
        SharedService.rankgrove("ingest", "--job", job, "--run=problem_size=20", directory);

    assertThat(ingest.succeeded().err())
        .contains("chose 2 of 3 runs", "job:" + job + ".mon", "job:" + job + ".tue")
        .doesNotContain("wed", "\r");
    assertThat(SharedService.rankgrove("ranks", "job:" + job + ".mon").succeeded().out())
        .endsWith(Run.rankgrove("ranks", monday).succeeded().out());
  }

  @Test
  void shouldSendNoRunIfOneIsBroken() throws IOException {
    Cali.spot(20, 6).write(directory.resolve("a.cali"));
    Path broken = Cali.spot(20, 8).write(directory.resolve("b.cali"));
    Files.writeString(broken, Files.readString(broken).replace("=80.0", "=eighty"));
    String job = SharedService.newJob("spot");

    Run ingest = SharedService.rankgrove("ingest", "--job", job, directory);

    assertThat(ingest.exitCode()).isEqualTo(2);
    assertThat(ingest.err()).containsPattern("b.cali: line \\d+: .* not 'eighty'");
    assertThat(SharedService.rankgrove("jobs").succeeded().out()).doesNotContain(job + ".");
  }

  @Test
  void shouldCompareAJobWithOneRunOfADatabase() throws SQLException {
    Path database = SpotDatabase.write(directory.resolve("spot.sqlite"), 6, 14);
    String job = SharedService.newJob("spot");
    SharedService.rankgrove("ingest", "--job", job, "--run=run0", database).succeeded();

    Run diff = SharedService.rankgrove("diff", "job:" + job, database + "#problem_size=20");

    assertThat(diff.succeeded().out()).containsPattern(" 3 +5 .*main > solve");
  }

  @Test
  void shouldDrawAndEraseAProgressBarOnATerminal() throws IOException {
    Path file = Cali.spot(20, 6).write(directory.resolve("run.cali"));
    String server = SharedService.get().url();

    Run ingest =
        Run.onTerminal("ingest", "--job", SharedService.newJob("bar"), "--server", server, file);

    assertThat(ingest.succeeded().err())
        .contains(
            "\rreading 100% [", "\rmerging 100% [", "\r\u001b[K" + file + ": 1 record merged\n");
  }
}
