package io.rankgrove.merge.internal.topology;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.merge.internal.store.StoreKeys;
import io.rankgrove.merge.internal.store.StoredFormat;
import io.rankgrove.testing.Format2Jobs;
import io.rankgrove.testing.FormatSamples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the samples of today's format to the keys that the stores' classes draw. */
class StoredKeyKindsTest {
  private static final Path SOURCES =
      Path.of(
          System.getProperty("rankgrove.home"), "merge/src/main/java/io/rankgrove/merge/internal");

  private final FormatSamples samples = FormatSamples.newest();

  @Test
  void todaysFormatHasSamples() {
    assertThat(samples.format()).isEqualTo(StoredFormat.VERSION);
  }

  @ParameterizedTest
  @CsvSource({"jobs, store/StoreKeys", "trees, publish/TreeStore paths/PathStore"})
  void everyKindThatIsDrawnHasASampleAndNoOther(String store, String classes) throws IOException {
    StringBuilder drawings = new StringBuilder();
    for (String name : classes.split(" ", -1)) {
      drawings.append(Files.readString(SOURCES.resolve(name + ".java")));
    }
    Stream<String> drawn =
        Pattern.compile("(?m)^ \\* '(\\w)'(?: job 00 '(\\w)')?")
            .matcher(drawings)
            .results()
            .map(key -> key.group(1) + (key.group(2) == null ? "" : key.group(2)));

    assertThat(written(store).map(entry -> kindOf(store, entry.key())).distinct())
        .containsExactlyInAnyOrderElementsOf(drawn.toList());
  }

  @ParameterizedTest
  @EnumSource
  void everyKindOfAJobsKeysHasASample(StoreKeys.Kind kind) {
    assertThat(written("jobs").map(entry -> kindOf("jobs", entry.key())))
        .contains(kindOf("jobs", new StoreKeys("job").all(kind).get()));
  }

  @Test
  void everyEntryOfThePushRegisterHasASample() throws IOException {
    List<String> keys = written("jobs").map(FormatSamples.Entry::keyText).toList();
    Stream<String> drawn =
        Pattern.compile("(?m)^ \\* (push:\\S+)")
            .matcher(Files.readString(SOURCES.resolve("push/PushStore.java")))
            .results()
            .map(key -> "Jpushed\0K" + key.group(1).replaceAll("[A-Z]+", "[0-9a-f]+"));

    assertThat(drawn)
        .isNotEmpty()
        .allSatisfy(form -> assertThat(keys).anyMatch(key -> key.matches(form)));
  }

  @Test
  void ledgersWithAnEntryEachAndPatchesHaveSamples() {
    List<String> keys = written("jobs").map(FormatSamples.Entry::keyText).toList();
    StoreKeys solver = new StoreKeys(Format2Jobs.SOLVER);

    assertThat(keys).anyMatch(key -> key.startsWith("Jmany\0L\0"));
    assertThat(keys).anyMatch(key -> key.startsWith("Jmany\0U\0"));
    assertThat(written("jobs"))
        .filteredOn(entry -> entry.keyText().startsWith("Jsolver@r1\0W"))
        .anyMatch(entry -> solver.isPatch(Bytes.wrap(entry.key())));
  }

  @Test
  void everyValueStartsWithItsFormat() {
    assertThat(Stream.concat(written("jobs"), written("trees")))
        .map(entry -> StoredFormat.versionOf(entry.value()))
        .containsOnly(StoredFormat.VERSION);
  }

  /** The first letter, and among a job's keys also the one after its name. */
  static String kindOf(String store, byte[] key) {
    String text = new String(key, ISO_8859_1);
    return store.equals("jobs") && text.startsWith("J")
        ? "J" + text.charAt(text.indexOf(0) + 1)
        : text.substring(0, 1);
  }

  private Stream<FormatSamples.Entry> written(String store) {
    return samples.topic("rankgrove-" + store + "-changelog").stream()
        .filter(entry -> entry.value() != null);
  }
}
