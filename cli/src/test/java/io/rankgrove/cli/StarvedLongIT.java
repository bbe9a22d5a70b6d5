package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.testing.IndependentMerge;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server that gets no processor for a while, together with its embedded broker. */
class StarvedLongIT {
  @Test
  void theBrokerStaysTheLeaderAndMergingGoesOn(@TempDir Path data) throws Exception {
    try (ServeProcess server = ServeProcess.start(data);
        Admin admin = Admin.create(Map.of("bootstrap.servers", server.bootstrap()));
        SteadyLoad load = new SteadyLoad(KafkaSettings.of(server.bootstrap()))) {
      int epoch = leaderEpoch(admin);
      for (int seconds : List.of(3, 3, 12, 25)) {
        server.process().pause();
        Thread.sleep(Duration.ofSeconds(seconds).toMillis());
        server.process().resume();
        load.burst(1);
      }
      IndependentMerge expected = IndependentMerge.of(load.finish());
      Cluster.await("all is merged")
          .untilAsserted(() -> expected.assertMatches(server.rows(SteadyLoad.JOB)));
      assertThat(leaderEpoch(admin)).isEqualTo(epoch);
    }
  }

  /** It rises whenever the broker is timed out, which leaves every partition without a leader. */
  private static int leaderEpoch(Admin admin) throws Exception {
    TopicPartition first = new TopicPartition(Cluster.FRAGMENTS, 0);
    Optional<Integer> epoch =
        admin
            .listOffsets(Map.of(first, OffsetSpec.latest()))
            .partitionResult(first)
            .get()
            .leaderEpoch();
    return epoch.orElseThrow();
  }
}
