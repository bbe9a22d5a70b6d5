package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.broker.EmbeddedBroker;
import io.rankgrove.cli.internal.Logging;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.model.Fragment;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.server.DataDirectory;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServeIT {
  @TempDir Path data;

  @Test
  void holdsItsDirectoryStopsCleanlyAndHasItsJobsAgainOnAnOutsideCluster() throws Exception {
    Logging.silence();
    try (EmbeddedBroker outside = EmbeddedBroker.start(data.resolve("outside"), 0)) {
      Object[] options = {
        "--bootstrap", outside.bootstrap(), "--stall-after", "1ms", "--limit", "ranks=2"
      };
      try (ServeProcess first = ServeProcess.start(data, options)) {
        assertThat(serve("--port", 0, "--kafka-port", 0).failedWith(1))
            .contains(data + " is in use", "process " + first.process().pid());
        Fragment.Builder fragment = Fragments.of(Fragments.TIME, "main=1").job("kept");
        byte[] records = SharedService.encode(fragment.build(), fragment.rank(2).build());
        IntakeReport report =
            new JobsClient(new ApiClient(first.url())).deliver(records, Duration.ofMinutes(1));
        assertThat(report.rejections()).singleElement().asString().contains("past the limit of 2");

        assertThat(first.process().terminate().err())
            .matches("Starting .*\n(Still waiting: .*\n)*Stopped.\n");
      }
      assertThat(data.resolve("broker")).doesNotExist();

      Object[] more =
          Stream.concat(Stream.of(options), Stream.of("--partitions", 2, "--tls-password", "x"))
              .toArray();
      try (ServeProcess second = ServeProcess.start(data, more)) {
        second
            .process()
            .awaitMessage("--partitions has no effect on stored data, which keeps its 4");
        second.process().awaitMessage("--tls-password has no effect without --tls-cert");
        assertThat(second.rankgrove("jobs", "wait", "kept", "--fail-on-stall").failedWith(1))
            .contains("'kept' is stalled");
      }
    }
  }

  @Test
  void aClusterThatDoesNotAnswerIsNamedAndWaitedFor() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ChildProcess serve =
            ChildProcess.rankgrove(
                "serve",
                "--data",
                data,
                "--port",
                0,
                "--bootstrap",
                "127.0.0.1:" + silent.getLocalPort())) {
      serve.awaitMessage("Still waiting: Kafka at 127.0.0.1:" + silent.getLocalPort());

      Run stopped = serve.terminate();
      assertThat(stopped.out()).isEmpty();
      assertThat(stopped.err()).endsWith("Stopped.\n").hasLineCount(3);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--port", "--kafka-port"})
  void aPortInUseGetsOneLine(String option) throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String other = option.equals("--port") ? "--kafka-port" : "--port";

      assertThat(serve(option, taken.getLocalPort(), other, 0).failedWith(1))
          .contains("127.0.0.1:" + taken.getLocalPort(), "with " + option);
    }
    DataDirectory.open(data).close();
  }

  @Test
  void aNewerDataDirectoryIsRefusedByName() throws IOException {
    Files.writeString(data.resolve("format"), "3\n");

    assertThat(serve("--port", 0, "--kafka-port", 0).failedWith(1))
        .contains(data.toString(), "format 3", "up to format 2");
  }

  @Test
  void impossibleOptionsAreRefusedBeforeAnythingIsWritten() {
    assertThat(serve("--port", 70_000).failedWith(2)).contains("--port 70000");
    assertThat(serve("--kafka-port", 1, "--bootstrap", "a:1").failedWith(2)).contains("give one");
    assertThat(serve("--partitions", 0).failedWith(2)).contains("--partitions");
    assertThat(data).isEmptyDirectory();
  }

  private Run serve(Object... options) {
    return Run.rankgrove(
        Stream.concat(Stream.of("serve", "--data", data), Stream.of(options)).toArray());
  }
}
