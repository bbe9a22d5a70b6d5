package io.rankgrove.cli;

import static io.rankgrove.cli.SharedService.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.client.Publisher;
import io.rankgrove.client.internal.UnmergedJobs;
import io.rankgrove.model.Fragment;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.Topics;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobsIT {
  private final String job = SharedService.newJob("jobs 100%");

  @Test
  void theListShowsMissingRanksSeveralLivesAndCounters() throws IOException {
    Fragment first = rank(1).parameters(Map.of("size", "8\u001b[2J")).build();
    SharedService.send(first, first, rank(1).source("restarted").build());

    assertThat(
            rankgrove("jobs").succeeded().out().lines().filter(line -> line.startsWith(job + " ")))
        .singleElement()
        .asString()
        .containsPattern("running +1/3 +[-\\d]{10} \\d\\d:\\d\\d +[-:\\d]+ +\\d+s +2 +1 +0 ")
        .endsWith("missing ranks 0, 2; several lives on rank 1; size=8?[2J");
    JsonNode listed = new ObjectMapper().readTree(rankgrove("jobs", "--format", "json").out());
    assertThat(listed.path("jobs"))
        .filteredOn(entry -> entry.path("job").asText().equals(job))
        .map(entry -> entry.at("/counters/received").asInt())
        .containsExactly(3);
  }

  @Test
  void waitingEndsWhenTheLastRankHasFinished() {
    assertThat(rankgrove("jobs", "wait", job, "--timeout", 0).failedWith(1))
        .contains("not known yet");
    assertThat(rankgrove("jobs", "wait", job + "@*", "--timeout", 0).failedWith(1))
        .contains("not known yet");
    CompletableFuture<Run> waiting =
        CompletableFuture.supplyAsync(() -> rankgrove("jobs", "wait", job, "--timeout", "1m"));
    SharedService.send(rank(0).last(true).build(), rank(1).last(true).build());
    assertThat(rankgrove("jobs", "wait", job, "--timeout", 0).failedWith(1))
        .contains("is running", "rank 2");
    assertThat(waiting).isNotDone();

    SharedService.send(rank(2).last(true).build());

    assertThat(waiting.join().succeeded().err()).endsWith("is complete.\n");
  }

  @Test
  void aDeletedJobIsGoneAndItsFragmentsCountAsNewAgain() {
    SharedService.send(rank(0).build());

    Run deletion = Run.rankgrove("jobs", "--server", SharedService.get().url(), "delete", job);

    assertThat(deletion.succeeded().err()).contains("Deleted");
    assertThat(rankgrove("jobs", "delete", job).failedWith(2)).contains("there is no job '" + job);
    assertThat(SharedService.send(rank(0).build()).applied()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"'', 1m", "@run, 1m", "@run, 0"})
  void aJobCanBeDeletedAsSoonAsItIsAcknowledged(String run, String timeout) throws Exception {
    byte[] record = SharedService.encode(rank(0).job(job + run).build());
    assertThat(Post.to("/fragments", record).status()).isEqualTo(202);

    assertThat(rankgrove("jobs", "delete", job, "--timeout", timeout).err())
        .containsAnyOf("Deleted", "is stored but not yet applied");

    assertThat(SharedService.get().merger().awaitCaughtUp(Duration.ofMinutes(1))).isTrue();
    assertThat(SharedService.get().merger().status(job + run)).isEmpty();
  }

  @Test
  void theJobsOfABacklogAreReadFromItsTopic() throws Exception {
    String bootstrap = SharedService.get().bootstrap();
    KafkaSettings unmerged = KafkaSettings.of(bootstrap).withTopics(new Topics("unmerged"));
    String topic = unmerged.topics().fragments();
    try (Admin admin = Admin.create(unmerged.propertiesFor("admin"))) {
      admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
    }
    try (Publisher publisher = Publisher.connect(unmerged)) {
      for (String name : List.of("merged", "a@1", "b")) {
        publisher.send(rank(0).job(name).build()).join();
      }
    }

    assertThat(
            UnmergedJobs.read(
                    unmerged, Map.of(new TopicPartition(topic, 0), 1L), Duration.ofMinutes(1))
                .orElseThrow())
        .containsExactlyInAnyOrder("a@1", "b");
  }

  @Test
  void aServerBeforeTheSubcommandIsNotDroppedForATokenAfterIt() {
    String server = SharedService.get().url();

    assertThat(
            Run.rankgrove(
                    "jobs", "--server", server, "delete", job, "--token", "t", "--server", server)
                .failedWith(2))
        .contains("all before the subcommand");
  }

  @Test
  void anAddressThatIsNotTheApiIsNotTakenForAMissingJob() {
    String wrong = SharedService.get().url() + "/api/v1";

    assertThat(rankgrove("jobs", "wait", job, "--timeout", 0, "--server", wrong).failedWith(2))
        .contains("/api/v1/api/v1");
  }

  private Fragment.Builder rank(int rank) {
    return Fragments.of(Fragments.TIME, "main=1").job(job).rank(rank).rankCount(3);
  }
}
