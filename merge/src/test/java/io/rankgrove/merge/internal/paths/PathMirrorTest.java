package io.rankgrove.merge.internal.paths;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.merge.internal.active.SampleJob;
import io.rankgrove.merge.internal.publish.PathBlocks;
import io.rankgrove.merge.internal.store.TaskStore;
import io.rankgrove.model.JobState;
import io.rankgrove.model.Node;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.MergedTree.Measure;
import io.rankgrove.schemas.MergedTree.MergedMetric;
import io.rankgrove.schemas.MergedTree.MergedPath;
import io.rankgrove.schemas.internal.MergedTreeCodec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;

class PathMirrorTest {
  private static final MergedMetric TIME = new MergedMetric("time", "sec", false);
  private static final MergedMetric BYTES = new MergedMetric("bytes/call", "B", true);

  private final TaskStore store = SampleJob.emptyStore();

  /** What a late reader is left with. */
  private final Map<String, String> topic = new HashMap<>();

  private final List<String> sentKeys = new ArrayList<>();
  private long version;
  private PathMirror mirror = restart(1, job -> true);

  @Test
  void aRecordIsFlatJsonWithIdsAsTextAndNullForWhatIsNotFinite() {
    Measure odd =
        new Measure(TIME, 2, Double.POSITIVE_INFINITY, 1.5, Double.NaN, -1, 3, 4, 7, Double.NaN);
    Node solve = Node.under(null, "so\"lve\n", Map.of("file", "a.c"), Map.of());
    publish(
        "run@1",
        List.of(
            new MergedPath(Long.MAX_VALUE, 0, node("main"), List.of()),
            new MergedPath(-9007199254740993L, Long.MAX_VALUE, solve, List.of(odd))));
    drain();

    assertThat(topic)
        .containsOnly(
            Map.entry(
                "run@1/9223372036854775807/",
                """
                {"job":"run@1","id":"9223372036854775807","parentId":null,"depth":0,\
                "name":"main","path":"main","file":null,"metric":null}"""),
            Map.entry(
                "run@1/-9007199254740993/time",
                """
                {"job":"run@1","id":"-9007199254740993","parentId":"9223372036854775807","depth":1,\
                "name":"so\\"lve\\n","path":"main > so\\"lve\\n","file":"a.c","metric":"time",\
                "unit":"sec","inclusive":false,"ranks":2,"total":null,"mean":1.5,"stddev":null,\
                "min":-1.0,"minRank":3,"max":4.0,"maxRank":7,"laps":null}"""));
  }

  @Test
  void onlyWhatChangedOrWentIsSentAlsoAfterARestart() {
    publish("job", flat(1_000, id -> 1));
    drain();
    assertThat(sentKeys).hasSize(2_000).doesNotHaveDuplicates();
    sentKeys.clear();

    mirror = restart(1, job -> true);
    assertThat(mirror.lacks("job", version)).isFalse();
    publish("job", flat(1_000, id -> id == 7 ? 2 : id == 900 ? Double.NaN : 1));
    drain();

    assertThat(sentKeys)
        .containsExactlyInAnyOrder("job/7/time", "job/900/time", "job/900/bytes/call");
    assertThat(topic).hasSize(1_998).doesNotContainKey("job/900/time");
  }

  @Test
  void aTopicThatWasMadeAgainGetsEverything() {
    publish("job", flat(3, id -> 1));
    drain();
    topic.clear();

    mirror = restart(2, job -> true);
    assertThat(mirror.lacks("job", version)).isTrue();
    publish("job", flat(3, id -> 1));
    drain();

    assertThat(topic).hasSize(6);
  }

  @Test
  void aSmallJobWaitsForOneSliceOfAHugeOne() {
    publish("huge", flat(5_000, id -> 1));
    publish("small", flat(2, id -> 1));

    assertThat(mirror.advance()).isEmpty();
    assertThat(mirror.advance()).hasValue("small");
    assertThat(topic).hasSize(500 + 4);
    assertThat(mirror.copy("huge", ++version, blocks(List.of()))).as("while busy").isEmpty();
  }

  @Test
  void aDeepPathKeepsItsEndAndASliceItsSize() {
    List<MergedPath> chain =
        IntStream.rangeClosed(1, 300)
            .mapToObj(id -> new MergedPath(id, id - 1, node("x".repeat(200) + id), measures(1)))
            .toList();
    publish("deep", chain);
    while (!mirror.isIdle()) {
      sentKeys.clear();
      mirror.advance();
      assertThat(sentKeys.stream().mapToInt(key -> topic.get(key).length()).sum())
          .isLessThan(1_100_000);
    }

    assertThat(topic.get("deep/300/time"))
        .contains("\"depth\":299", "\"path\":\"...x", "x299 > x", "x300\",\"file\"")
        .hasSizeLessThan(17_000);
  }

  /** Trees grow, shrink and go, and the task may start again after any slice. */
  @Test
  void theTopicEndsAsTheLastTreesWhateverWasInterrupted() {
    Random random = new Random(19);
    Map<String, List<MergedPath>> trees = new HashMap<>();
    Map<String, Long> versions = new HashMap<>();
    for (int round = 1; round <= 120; round++) {
      String job = List.of("a", "a b", "ä").get(random.nextInt(3));
      switch (random.nextInt(7)) {
        case 0 -> mirror = restart(1, trees::containsKey);
        case 1 -> {
          trees.remove(job);
          mirror.delete(job);
        }
        case 2 -> {
          // Deleted while the option was off.
          trees.remove(job);
          mirror = restart(1, trees::containsKey);
        }
        default -> {
          trees.put(job, flat(random.nextInt(900), id -> random.nextInt(9) == 0 ? Double.NaN : 1));
          publish(job, trees.get(job));
          versions.put(job, version);
        }
      }
      for (int slices = random.nextInt(6); slices > 0 && !mirror.isIdle(); slices--) {
        mirror.advance();
      }
      if (round % 10 == 0) {
        drain();
        trees.forEach(
            (name, tree) -> {
              if (mirror.lacks(name, versions.get(name))) {
                publish(name, tree);
                versions.put(name, version);
              }
            });
        drain();
        assertThat(topic.keySet().stream().sorted().toList()).isEqualTo(sortedKeys(trees));
      }
    }

    trees.keySet().forEach(mirror::delete);
    drain();
    assertThat(topic).isEmpty();
    List<Bytes> left = new ArrayList<>();
    "JRB"
        .chars()
        .forEach(
            kind -> store.forEach(Bytes.wrap(new byte[] {(byte) kind}), (k, v) -> left.add(k)));
    assertThat(left).isEmpty();
  }

  private static List<String> sortedKeys(Map<String, List<MergedPath>> trees) {
    List<String> keys = new ArrayList<>();
    trees.forEach(
        (job, paths) -> {
          for (MergedPath path : paths) {
            path.measures().forEach(m -> keys.add(job + "/" + path.id() + "/" + m.metric().name()));
          }
        });
    return keys.stream().sorted().toList();
  }

  private PathMirror restart(long topicId, Predicate<String> exists) {
    PathMirror.Sender sender =
        (key, value) -> {
          String text = new String(key, UTF_8);
          sentKeys.add(text);
          topic.compute(text, (unused, last) -> value == null ? null : new String(value, UTF_8));
        };
    return new PathMirror(store, new PathMirror.Topic(topicId, sender), exists);
  }

  private void publish(String job, List<MergedPath> paths) {
    Optional<PathMirror.Copy> copy = mirror.copy(job, ++version, blocks(paths));
    while (copy.isPresent() && !copy.get().storeSome()) {}
    copy.ifPresent(PathMirror.Copy::send);
  }

  private void drain() {
    while (!mirror.isIdle()) {
      mirror.advance();
    }
  }

  private static PathBlocks blocks(List<MergedPath> paths) {
    MergedTree head =
        new MergedTree(
            "any",
            1,
            JobState.RUNNING,
            1,
            List.of(),
            0,
            0,
            Map.of(),
            Map.of(),
            List.of(),
            List.of(TIME, BYTES),
            List.of(),
            List.of());
    List<byte[]> payloads = new ArrayList<>();
    MergedTreeCodec.Encoder encoder = new MergedTreeCodec.Encoder(head, payloads::add);
    paths.forEach(encoder::add);
    return new PathBlocks(encoder.finish(List.of()), payloads);
  }

  /** Roots with ids from 1, without those whose time is NaN. */
  private static List<MergedPath> flat(int size, IntToDoubleFunction time) {
    return IntStream.rangeClosed(1, size)
        .mapToObj(id -> new MergedPath(id, 0, node("f" + id), measures(time.applyAsDouble(id))))
        .filter(path -> !Double.isNaN(path.measures().get(0).total()))
        .toList();
  }

  private static List<Measure> measures(double time) {
    return List.of(
        new Measure(TIME, 1, time, time, 0, time, 0, time, 0, 1),
        new Measure(BYTES, 1, 8, 8, 0, 8, 0, 8, 0, 1));
  }

  private static Node node(String label) {
    return Node.under(null, label, Map.of(), Map.of());
  }
}
