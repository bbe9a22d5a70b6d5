package io.rankgrove.merge.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rankgrove.client.MergedTrees;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Shape;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.testing.Fragments;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;

class PathsTopicIT {
  private static final String ON = "--publish-paths";

  /** Each start is another instance, which has only the changelogs to go by. */
  @Test
  void theTopicCatchesUpWithWhatHappenedWhileItWasOff() throws Exception {
    try (OwnTopics own = new OwnTopics("flat")) {
      String topic = own.kafka.topics().paths();
      own.admin.createTopics(List.of(new NewTopic(topic, 2, (short) 1))).all().get();
      try (Merger on = own.ready("first", ON)) {
        assertThat(own.setting(topic, "cleanup.policy")).isEqualTo("compact");
        List.of("deleted off", "deleted on", "kept", "shrinks")
            .forEach(job -> own.send(whole(job, job.equals("deleted on") ? 1_500 : 3)));
        awaitPaths(
            topic, Map.of("deleted off", 3L, "deleted on", 1_500L, "kept", 3L, "shrinks", 3L));
        assertThat(on.status("kept")).isPresent();
      }
      int sentBefore = Pipeline.get().read(topic).size();

      try (Merger off = own.ready("second");
          MergedTrees trees = MergedTrees.connect(own.kafka)) {
        own.send(List.of(InputRecords.deletion("deleted off")));
        own.send(whole("shrinks", 1).sequence(1));
        own.send(whole("new", 2));
        await()
            .pollInSameThread()
            .atMost(Pipeline.PATIENCE)
            .until(() -> trees.current().containsKey("new"));
        assertThat(off.status("deleted off")).isEmpty();
      }
      assertThat(Pipeline.get().read(topic)).hasSize(sentBefore);

      try (Merger on = own.ready("third", ON)) {
        own.send(List.of(InputRecords.deletion("deleted on")));
        awaitPaths(topic, Map.of("kept", 3L, "shrinks", 1L, "new", 2L));
        assertThat(on.status("deleted on")).isEmpty();
      }
      assertThat(Pipeline.get().read(topic))
          .filteredOn(record -> new String(record.key(), UTF_8).startsWith("kept/"))
          .as("sent once, in both forms of the metric")
          .hasSize(2 * 3);
    }
  }

  private static Fragment.Builder whole(String job, int paths) {
    return Fragments.tree(paths, node -> Shape.ROOT)
        .job(job)
        .cumulative(true)
        .rankCount(1)
        .last(true);
  }

  /** Until a late reader has both forms of the metric for this many paths of each job. */
  private static void awaitPaths(String topic, Map<String, Long> pathsByJob) {
    Map<String, Long> wanted = new HashMap<>(pathsByJob);
    wanted.replaceAll((job, paths) -> 2 * paths);
    await()
        .pollInSameThread()
        .atMost(Pipeline.PATIENCE)
        .untilAsserted(() -> assertThat(recordsByJob(topic)).isEqualTo(wanted));
  }

  private static Map<String, Long> recordsByJob(String topic) {
    Map<String, Boolean> hasValue = new HashMap<>();
    Pipeline.get()
        .read(topic)
        .forEach(record -> hasValue.put(new String(record.key(), UTF_8), record.value() != null));
    return hasValue.keySet().stream()
        .filter(hasValue::get)
        .collect(Collectors.groupingBy(key -> key.split("/", 2)[0], Collectors.counting()));
  }
}
