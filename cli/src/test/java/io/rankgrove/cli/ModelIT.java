package io.rankgrove.cli;

import static io.rankgrove.cli.SharedService.newJob;
import static io.rankgrove.cli.SharedService.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.model.Fragment;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code model} on jobs in the stores, and on uploads. */
class ModelIT {
  @TempDir Path directory;

  @Test
  void shouldFindAQuadraticPathAmongJobsByTheirRankCounts() {
    String prefix = newJob("scale") + "-p";
    List<Fragment> fragments = new ArrayList<>();
    for (int ranks = 2; ranks <= 32; ranks *= 2) {
      for (int rank = 0; rank < ranks; rank++) {
        fragments.add(
            Fragments.of(Fragments.TIME, "main/solve=500", "main/plan=" + (1 + ranks * ranks / 8.0))
                .job(prefix + ranks)
                .rank(rank)
                .rankCount(ranks)
                .last(ranks < 32)
                .build());
      }
    }
    SharedService.send(fragments.toArray(Fragment[]::new));

    Run weak = rankgrove("model", "job:" + prefix + "*", "--at", "p=4096").succeeded();
    Run strong =
        rankgrove("model", "job:" + prefix + "*", "--scaling", "strong", "--format", "extrap");

    assertThat(weak.out())
        .containsSubsequence(
            "job:" + prefix + "32: the job is", "1 + 0.125 * p^2", "main > plan", "main > solve");
    assertThat(strong.succeeded().out()).contains("REGION main->solve\nDATA 1000.0\nDATA 2000.0\n");
    assertThat(rankgrove("model", "job:" + prefix + 2).failedWith(2))
        .contains(prefix + "2 is a single point");
  }

  @Test
  void shouldGiveTheSameForAMixOfJobsAndFiles() throws IOException {
    Path runs = ModelCommandTest.writeRuns(directory);
    Run files = rankgrove("model", runs, "--format", "csv").succeeded();
    Path moved = Files.move(runs.resolve("app.p8.n2,5.r1"), directory.resolve("eight"));
    String job = newJob("mixed");
    rankgrove("ingest", "--job", job, "--param", "p=8", "--param", "n=2.50", moved).succeeded();

    Run mixed = rankgrove("model", runs, "job:" + job, "--format", "csv").succeeded();

    assertThat(mixed).isEqualTo(files);
  }

  @Test
  void shouldModelAnUploadedExtrapFileAndNameItsFaults() throws IOException, InterruptedException {
    HttpResponse<String> good = post("PARAMETER p\nPOINTS 1 2 3\nDATA 3\nDATA 6\nDATA 9\n");
    HttpResponse<String> bad = post("PARAMETER p\nPOINTS 1 2 3\nDATA x\n");

    assertThat(ExtrapAnswers.parse(good.body()).at("/series/0/model/formula").asText())
        .isEqualTo("3 * p");
    assertThat(bad.statusCode()).isEqualTo(400);
    assertThat(bad.body()).contains("\"in.txt: line 3: 'x' is not a finite number");
  }

  @Test
  void shouldModelIngestedCubeRunsAsExtrapDoes() throws IOException {
    Path folder = ModelConformanceTest.REFERENCE.resolve("cubesets/simple_threaded");
    assumeTrue(Files.isDirectory(folder), "no reference cases in " + folder);
    String prefix = newJob("threaded") + "-f";
    for (int f = 1; f <= 5; f++) {
      rankgrove(
              "ingest",
              "--job",
              prefix + f,
              "--param",
              "f=" + f,
              folder.resolve("input/example.f" + f))
          .succeeded();
    }

    Run run =
        rankgrove("model", "job:" + prefix + "*", "--scaling", "weak-threaded", "--format", "json");

    JsonNode document = ExtrapAnswers.parse(run.succeeded().out());
    ExtrapAnswers.assertMatches(
        document, ModelConformanceTest.expected(folder).get("weak_threaded"), false);
    assertThat(
            Stream.of(
                "time of main->foo",
                "time of main->bar",
                "time of main->omp parallel",
                "visits of main->zero"))
        .map(name -> ExtrapAnswers.series(document).get(name).at("/model/formula").asText())
        .containsExactly("4.95 * f", "4.15 * f", "3.3 * f", "1");
  }

  private static HttpResponse<String> post(String content)
      throws IOException, InterruptedException {
    String body =
        "--b\r\nContent-Disposition: form-data; name=\"values\"; filename=\"in.txt\"\r\n\r\n"
            + content
            + "\r\n--b--\r\n";
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(
                    URI.create(SharedService.get().url() + "/api/v1/model?source=upload:values"))
                .version(HttpClient.Version.HTTP_1_1)
                .header("Content-Type", "multipart/form-data; boundary=b")
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build(),
            HttpResponse.BodyHandlers.ofString());
  }
}
