package io.rankgrove.merge.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rankgrove.merge.internal.topology.NotReadyException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.assemble.FrameAssembler;
import io.rankgrove.model.internal.catalog.JobEdits;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.JobEditCodec;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LocalStoresIT {
  private static final int NODES = 5_000;

  @Test
  void aDamagedStoreIsRebuiltWithoutAWrongAnswer() throws Exception {
    try (OwnTopics topics = new OwnTopics("damaged")) {
      try (Merger merger = topics.ready("only")) {
        topics.send(delta("job", 0));
        topics.send(delta("first", 0));
        topics.send(List.of(JobEditCodec.encode("first", JobEdits.ofName("second"))));
        assertThat(merger.awaitCaughtUp(Pipeline.PATIENCE)).isTrue();
        assertEveryNodeHas(1, merger, "job");
      }
      Path store = topics.storeOf("only");

      // The store opens, and a query's scan meets the damage.
      flipBytesAt("n" + NODES / 2, largest(store, ".sst"));
      try (Merger merger = topics.ready("only")) {
        assertEveryNodeHas(1, merger, "job");
      }

      // The merger meets it first.
      flipBytesAt("n" + NODES / 2, largest(store, ".sst"));
      try (Merger merger = topics.ready("only")) {
        topics.send(delta("job", 1));
        assertEveryNodeHas(2, merger, "job");
      }

      Files.delete(largest(store, ".sst"));
      Path manifest = largest(store.resolve("../../../1_0/rocksdb/trees"), "MANIFEST");
      Files.write(manifest, Arrays.copyOf(Files.readAllBytes(manifest), 20));
      try (Merger merger = topics.ready("only")) {
        assertEveryNodeHas(2, merger, "job");
        assertThat(merger.status("job").orElseThrow().counters().received()).isEqualTo(2);
        assertThat(merger.catalog().status("second").map(JobStatus::sentAs)).contains("first");
      }
    }
  }

  @Test
  void anOldStoreIsKeptOnlyIfItHasMissedNothing() throws Exception {
    try (OwnTopics topics = new OwnTopics("outdated")) {
      try (Merger merger = topics.ready("away")) {
        topics.send(delta("deleted", 0));
        assertEveryNodeHas(1, merger, "deleted");
      }
      Path store = topics.storeOf("away");
      Path witness = Files.createFile(store.resolve("witness"));
      makeTwoDaysOld(store);
      topics.ready("away").close();
      assertThat(witness).exists();

      try (Merger other = topics.ready("other")) {
        topics.send(List.of(InputRecords.deletion("deleted")));
        assertThat(other.status("deleted")).isEmpty();
        dropTombstones(topics);
      }
      makeTwoDaysOld(store);
      try (Merger back = topics.ready("away")) {
        assertThat(back.status("deleted")).isEmpty();
        topics.send(delta("deleted", 0).source("again"));
        assertEveryNodeHas(1, back, "deleted");
      }
    }
  }

  /** Kafka compacts only closed segments, so records have to keep coming. */
  private static void dropTombstones(OwnTopics topics) {
    AtomicInteger sequence = new AtomicInteger();
    Map<String, String> eager =
        Map.of("delete.retention.ms", "0", "segment.ms", "1", "min.cleanable.dirty.ratio", "0");
    await()
        .atMost(Pipeline.PATIENCE)
        .until(
            () -> {
              topics.configure(topics.changelog, eager);
              topics.send(Fragments.of(Fragments.TIME, "a=1").sequence(sequence.getAndIncrement()));
              return Pipeline.get().read(topics.changelog).stream()
                  .noneMatch(record -> new String(record.key(), ISO_8859_1).contains("deleted"));
            });
  }

  private static Fragment.Builder delta(String job, int sequence) {
    return Fragments.tree(NODES, node -> 0).job(job).sequence(sequence);
  }

  /** A refusal is asked again, and the first answer must be right. */
  private static void assertEveryNodeHas(int time, Merger merger, String job) {
    List<String> entries =
        await()
            .atMost(Pipeline.PATIENCE)
            .pollDelay(Duration.ZERO)
            .ignoreException(NotReadyException.class)
            .until(
                () ->
                    Fragments.entries(
                        FrameAssembler.assemble(merger.job(job), Scope.ALL, Limits.DEFAULT),
                        "time"),
                any -> true);
    assertThat(entries).hasSize(NODES).allMatch(entry -> entry.endsWith("=" + time));
  }

  private static void makeTwoDaysOld(Path store) throws IOException {
    Path stamp = store.resolve("in-sync-at");
    long stampedMs = Long.parseLong(Files.readString(stamp));
    Files.writeString(stamp, "" + (stampedMs - Duration.ofDays(2).toMillis()));
  }

  private static void flipBytesAt(String text, Path file) throws IOException {
    String content = Files.readString(file, ISO_8859_1);
    assertThat(content.contains(text)).as("%s in %s", text, file).isTrue();
    Files.writeString(file, content.replace(text, "?".repeat(text.length())), ISO_8859_1);
  }

  private static Path largest(Path store, String namePart) throws IOException {
    try (Stream<Path> files = Files.list(store)) {
      return files
          .filter(file -> file.getFileName().toString().contains(namePart))
          .max(Comparator.comparingLong(file -> file.toFile().length()))
          .orElseThrow();
    }
  }
}
