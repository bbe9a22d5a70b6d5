package io.rankgrove.cli;

import static io.rankgrove.cli.SharedService.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Metric;
import io.rankgrove.model.RankStatus;
import io.rankgrove.server.Service;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IngestIT {
  private static final Path EXAMPLES = ChildProcess.HOME.resolve("examples/timemory/ranks_threads");

  private final String job = SharedService.newJob("ingest");
  @TempDir Path directory;
  private long modifiedSeconds = 1_700_000_000;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anUnchangedFileChangesNothingAndARewrittenOneReplacesItWhole(boolean straightToKafka)
      throws IOException {
    Service service = SharedService.get();
    String way =
        straightToKafka ? "--bootstrap=" + service.bootstrap() : "--server=" + service.url();
    Path file = write("wall.json", Files.readString(EXAMPLES.resolve("per_thread/wall.json")));

    Run first = ingest(way, file).succeeded();
    assertThat(first.out()).isEmpty();
    assertThat(first.err()).contains("records merged", "job:" + job).doesNotContain("warning");
    assertThat(rows("job:" + job)).isEqualTo(rows(file));

    assertThat(ingest(way, file).succeeded().err()).contains("unchanged", "Nothing changed");
    assertThat(rows("job:" + job)).isEqualTo(rows(file));

    write("wall.json", Files.readString(EXAMPLES.resolve("collapsed/wall.json")));
    assertThat(ingest(way, file).succeeded().err()).contains("replaced its earlier version");
    assertThat(rows("job:" + job)).isEqualTo(rows(file));
  }

  @Test
  void aRewrittenFileOfTheSameShapeIsAlsoCalledReplaced() throws IOException {
    ingest(profile("a.json", 1)).succeeded();

    assertThat(ingest(profile("a.json", 5)).succeeded().err())
        .contains("replaced its earlier version");
    assertThat(time()).isEqualTo(5);
  }

  @Test
  void anotherFileAddsWithAWarningUnlessItReplacesTheJob() throws IOException {
    ingest(profile("a.json", 1)).succeeded();

    Path second = profile("b.json", 2);
    assertThat(ingest(second).succeeded().err()).contains("warning: several lives", "rank 0");
    assertThat(time()).isEqualTo(3);

    assertThat(ingest("--replace", second).succeeded().err())
        .doesNotContain("warning", "unchanged");
    assertThat(time()).isEqualTo(2);
  }

  @Test
  void theRankAndTheParametersReachTheJob() throws IOException {
    ingest("--rank", 3, "--param", "size=128", profile("a.json", 1)).succeeded();

    JobStatus status = SharedService.get().merger().status(job).orElseThrow();
    assertThat(status.ranks()).extracting(RankStatus::rank).containsExactly(3);
    assertThat(status.parameters()).containsOnly(entry("size", "128"));
  }

  @Test
  void oneBadFileKeepsAllBackAndErasesNothing() throws IOException {
    ingest(profile("a.json", 1)).succeeded();
    String whole = Files.readString(EXAMPLES.resolve("per_thread/wall.json"));
    Path cut = write("cut.json", whole.substring(0, whole.length() * 3 / 4));

    assertThat(ingest("--replace", profile("b.json", 2), cut).failedWith(2)).contains("cut.json");

    ingest("--rank", 1, profile("c.json", 10)).succeeded();
    assertThat(time()).isEqualTo(11);
  }

  @Test
  void aRejectionIsReportedWithItsReasonAndLeavesTheEarlierVersion() throws IOException {
    Metric inBytes = Metric.exclusive("size", "bytes");
    SharedService.send(Fragments.of(inBytes, "main=1").job(job).build());
    ingest(profile("a.json", 7)).succeeded();

    Run refused =
        ingest(write("a.json", "[{\"frame\": {\"name\": \"main\"}, \"metrics\": {\"size\": 2}}]"));

    assertThat(refused.exitCode()).isEqualTo(2);
    assertThat(refused.err()).contains("a.json: 1 record rejected", "rank 0: ", "'size'", "bytes");
    assertThat(time()).isEqualTo(7);
  }

  @Test
  void aTimeOutSaysThatTheDataIsStoredAndItStillArrives() throws IOException {
    Run hasty = ingest("--timeout", "1ms", profile("a.json", 4));
    // Even a millisecond can be enough on a machine that stops this thread for a while.
    assumeTrue(hasty.exitCode() != 0);

    assertThat(hasty.exitCode()).isEqualTo(1);
    assertThat(hasty.err()).contains("stored but not yet merged after 1ms");
    rankgrove("jobs", "wait", job, "--timeout", "1m").succeeded();
    assertThat(time()).isEqualTo(4);
  }

  @Test
  void aFileLargerThanOneRequestGoesThroughWhole() throws IOException {
    int children = 300;
    String padding = "x".repeat(20_000);
    String literal =
        IntStream.range(0, children)
            .mapToObj(
                i -> "{\"frame\": {\"name\": \"" + padding + i + "\"}, \"metrics\": {\"time\": 1}}")
            .collect(Collectors.joining(",", "[", "]"));

    ingest(write("large.json", literal)).succeeded();

    assertThat(time()).isEqualTo(children);
  }

  @Test
  void aServerThatIsAwayGetsOneLine() throws IOException {
    String url;
    try (ServerSocket closed = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      url = "http://127.0.0.1:" + closed.getLocalPort();
    }
    Path file = profile("a.json", 1);

    assertThat(ingest("--server", url, file).failedWith(1))
        .contains("cannot reach the server at " + url, "rankgrove serve");
    assertThat(ingest("--bootstrap", "no port", file).failedWith(2)).contains("HOST:PORT");
    assertThat(ingest("--bootstrap", "a:1", "--server", url, file).failedWith(2))
        .contains("give one");
  }

  private Run ingest(Object... arguments) {
    return rankgrove(
        Stream.concat(Stream.of("ingest", "--job", job), Stream.of(arguments)).toArray());
  }

  private Path profile(String name, int time) throws IOException {
    return write(
        name, "[{\"frame\": {\"name\": \"main\"}, \"metrics\": {\"time\": " + time + "}}]");
  }

  private Path write(String name, String content) throws IOException {
    Path file = Files.writeString(directory.resolve(name), content);
    return Files.setLastModifiedTime(file, FileTime.from(++modifiedSeconds, TimeUnit.SECONDS));
  }

  private double time() throws IOException {
    return rows("job:" + job).findValues("time").stream().mapToDouble(JsonNode::asDouble).sum();
  }

  private static JsonNode rows(Object source) throws IOException {
    String json = rankgrove("show", source, "--format", "json").succeeded().out();
    return new ObjectMapper().readTree(json).required("rows");
  }
}
