package io.rankgrove.merge.internal;

import static java.util.stream.Collectors.toMap;

import io.rankgrove.model.BadInputException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/**
 * Finds changelogs that have lost records, from which no store may be built. Retention and deletion
 * move a log's start, while compaction leaves it at 0 even if it drops the first record.
 */
final class TruncatedChangelogs {
  private TruncatedChangelogs() {}

  /** The start of each partition of these topics that has lost records. */
  static Map<TopicPartition, Long> among(Admin admin, List<String> changelogs)
      throws InterruptedException, ExecutionException {
    Map<TopicPartition, OffsetSpec> wanted =
        admin.describeTopics(changelogs).allTopicNames().get().values().stream()
            .flatMap(
                topic ->
                    topic.partitions().stream()
                        .map(p -> new TopicPartition(topic.name(), p.partition())))
            .collect(toMap(p -> p, p -> OffsetSpec.earliest()));
    Map<TopicPartition, Long> starts = new HashMap<>();
    admin.listOffsets(wanted).all().get().forEach((p, start) -> starts.put(p, start.offset()));
    starts.values().removeIf(start -> start == 0);
    return starts;
  }

  static BadInputException cannotBuildFrom(TopicPartition changelog) {
    return new BadInputException(
        ("Kafka has deleted records of partition %d of topic %s, so this instance cannot build a"
                + " whole store from it; start only the instances that have the stores, all at the"
                + " same time, save the jobs with 'rankgrove jobs export', and restore them under"
                + " another --topic-prefix")
            .formatted(changelog.partition(), changelog.topic()));
  }
}
