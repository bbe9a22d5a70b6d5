package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rankgrove.cli.internal.Logging;
import io.rankgrove.client.FragmentSink;
import io.rankgrove.client.MergedTrees;
import io.rankgrove.client.Publisher;
import io.rankgrove.client.internal.local.GeneratedToken;
import io.rankgrove.client.internal.local.LocalMachine;
import io.rankgrove.client.internal.local.SocketTable;
import io.rankgrove.server.Service;
import io.rankgrove.testing.Fragments;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server on a system that does not tell who connects. */
class GeneratedTokenIT {
  private final LocalMachine real = LocalMachine.current();

  @TempDir Path directory;

  @AfterEach
  void returnToTheRealMachine() {
    LocalMachine.replaceWith(real);
  }

  @Test
  void theOwnersClientsFindTheTokenOnBothPortsAndOthersAreToldWhereItIs() throws Exception {
    Logging.silence();
    Path file = directory.resolve("owner/.config/rankgrove/token");
    Path profile = Files.writeString(directory.resolve("run.folded"), "main 1\n");
    become("owner");
    try (Service service = Service.startOnFreePorts(directory.resolve("data"))) {
      String url = service.url();
      Run.rankgrove("ingest", "--server", url, "--job", "by-http", profile).succeeded();
      Run.rankgrove("ingest", "--bootstrap", service.bootstrap(), "--job", "by-kafka", profile)
          .succeeded();
      try (FragmentSink sink = FragmentSink.http(url, null);
          Publisher publisher = Publisher.connect(service.bootstrap());
          MergedTrees trees = MergedTrees.connect(service.bootstrap())) {
        sink.send(Fragments.of(Fragments.TIME, "main=1").job("by-sink").build()).join();
        publisher.send(Fragments.of(Fragments.TIME, "main=1").job("by-publisher").build()).join();
        await()
            .atMost(Duration.ofMinutes(1))
            .untilAsserted(
                () ->
                    assertThat(trees.current())
                        .containsOnlyKeys("by-http", "by-kafka", "by-sink", "by-publisher"));
      }
      assertThat(service.describeAccess()).contains(file.toString());

      become("stranger");
      assertThat(Run.rankgrove("jobs", "--server", url).failedWith(2)).contains(file.toString());
      Run.rankgrove("jobs", "--server", url, "--token-file", file).succeeded();
      LocalMachine.current().generatedToken().readOrCreate();
      assertThat(Run.rankgrove("jobs", "--server", url).failedWith(2)).contains("token is wrong");
      assertThat(Run.rankgrove("tail", "--once", "--bootstrap", service.bootstrap()).failedWith(1))
          .contains("refused the login");
    }
  }

  private void become(String user) {
    LocalMachine.replaceWith(
        new LocalMachine(
            new SocketTable(directory.resolve("no-proc")),
            GeneratedToken.in(Map.of("HOME", directory.resolve(user).toString())),
            0));
  }
}
