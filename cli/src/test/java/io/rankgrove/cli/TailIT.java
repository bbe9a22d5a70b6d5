package io.rankgrove.cli;

import static io.rankgrove.cli.SharedService.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class TailIT {
  private final String job = SharedService.newJob("tail");

  @Test
  void followsAJobFromItsCurrentTreeToItsDeletion() throws IOException {
    SharedService.send(
        rank(0, "main/light=1", "main/solve/heavy=4"), rank(1, "main/solve/heavy=8"));
    String bootstrap = SharedService.get().bootstrap();

    try (ChildProcess tail =
        ChildProcess.rankgrove(
            "tail", "--job", job, "--format", "json", "--bootstrap", bootstrap)) {
      JsonNode tree =
          new ObjectMapper().readTree(tail.awaitOutput(".*\"missingRanks\":\\[\\].*\n").group());
      assertThat(tree.findValuesAsText("label")).containsExactly("main", "light", "solve", "heavy");
      assertThat(tree.at("/paths/3/parentId")).isEqualTo(tree.at("/paths/2/id"));
      assertThat(tree.at("/paths/3/measures/time/mean").asDouble()).isEqualTo(6);

      assertThat(
              rankgrove("tail", "--job", job, "--once", "--top", 3, "--metric", "time")
                  .succeeded()
                  .out())
          .startsWith("job " + job + ": running, 4 paths")
          .containsPattern("6.000 +4.000 +8.000 +1      heavy\n")
          .contains("solve", "and 1 more")
          .doesNotContain("light");

      rankgrove("jobs", "delete", job).succeeded();
      tail.awaitOutput("\"deleted\":true}\n");
      assertThat(tail.terminate().out().lines())
          .allMatch(line -> line.startsWith("{\"job\":\"" + job + "\""));
    }
    assertThat(rankgrove("tail", "--job", job, "--once"))
        .isEqualTo(new Run(0, "", "Job '" + job + "' has no merged tree yet.\n"));
  }

  @Test
  void showsTheTimeOfAJobThatAlsoHasBytes() throws IOException {
    Metric bytes = Metric.exclusive("bytes sent", "bytes");
    SharedService.send(Fragments.of(bytes, "main=64").job(job).rank(1).build(), rank(0, "main=1"));

    try (ChildProcess tail =
        ChildProcess.rankgrove(
            "tail", "--job", job, "--bootstrap", SharedService.get().bootstrap())) {
      assertThat(tail.awaitOutput("time \\(inc\\).*\n(.*)\n").group(1)).matches(" *1.000 .* main");
    }
  }

  private Fragment rank(int rank, String... entries) {
    return Fragments.of(Fragments.TIME, entries).job(job).rank(rank).rankCount(2).build();
  }
}
