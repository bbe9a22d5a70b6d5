package io.rankgrove.merge.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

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
  static final String ON = "--publish-paths";

  @Test
  void theTopicIsCompactedAndFollowsJobsThatComeAndGo() throws Exception {
    try (OwnTopics own = new OwnTopics("flat-on")) {
      String topic = own.kafka.topics().paths();
      own.admin.createTopics(List.of(new NewTopic(topic, 2, (short) 1))).all().get();
      try (Merger on = own.ready("only", ON)) {
        assertThat(own.setting(topic, "cleanup.policy")).isEqualTo("compact");
        own.send(whole("deleted", 3));
        awaitPaths(topic, Map.of("deleted", 3L));

        own.send(List.of(InputRecords.deletion("deleted")));
        awaitPaths(topic, Map.of());
        assertThat(on.status("deleted")).isEmpty();
      }
    }
  }

  static Fragment.Builder whole(String job, int paths) {
    return Fragments.tree(paths, node -> Shape.ROOT)
        .job(job)
        .cumulative(true)
        .rankCount(1)
        .last(true);
  }

  /** Until a late reader has both forms of the metric for this many paths of each job. */
  static void awaitPaths(String topic, Map<String, Long> pathsByJob) {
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
