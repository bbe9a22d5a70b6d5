package io.rankgrove.bench;

import static io.rankgrove.cli.Run.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.cli.Run;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class BenchCommandTest {
  @Test
  void shouldFindThePlantedTermsInTheBenchmark() throws IOException {
    Run run = rankgrove("bench", "--only", "model", "--format", "json").succeeded();

    assertThat(new ObjectMapper().readTree(run.out()).at("/model/cpuMs").asDouble()).isPositive();
  }

  @Test
  void refusesPartsToSkipBesideTheOnlyOneToRun() {
    assertThat(rankgrove("bench", "--only", "model", "--skip", "model").failedWith(2))
        .contains("either --only or --skip");
  }

  @Test
  void namesTheCasesThatCanRunAlone() {
    assertThat(rankgrove("bench", "--only", "tenths").failedWith(2))
        .contains("no part 'tenths'", "capacity", "randomTenths");
  }

  @Test
  void refusesAnotherInstallationForAPartThatWouldMeasureThisOne() {
    assertThat(rankgrove("bench", "--only", "live,pipeline", "--launcher", "old").failedWith(2))
        .contains("'pipeline' measures this program itself");
    assertThat(rankgrove("bench", "--only", "live", "--launcher", "missing").failedWith(2))
        .contains("cannot run missing");
  }

  @Test
  void isListedAndCompletedAmongTheCommands() {
    assertThat(rankgrove("--help").succeeded().out()).contains("  bench ");
    assertThat(rankgrove("bench", "--help").succeeded().out())
        .containsSubsequence("Example", "rankgrove bench");
    assertThat(rankgrove("completion").succeeded().out()).contains("--skip", "pipeline");
  }
}
