package io.rankgrove.merge.internal;

import static io.rankgrove.merge.internal.PathsTopicIT.ON;
import static io.rankgrove.merge.internal.PathsTopicIT.awaitPaths;
import static io.rankgrove.merge.internal.PathsTopicIT.whole;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rankgrove.client.MergedTrees;
import io.rankgrove.schemas.internal.InputRecords;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PathsTopicLongIT {
  /** Each start is another instance, which has only the changelogs to go by. */
  @Test
  void theTopicCatchesUpWithWhatHappenedWhileItWasOff() throws Exception {
    try (OwnTopics own = new OwnTopics("flat")) {
      String topic = own.kafka.topics().paths();
      try (Merger on = own.ready("first", ON)) {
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
}
