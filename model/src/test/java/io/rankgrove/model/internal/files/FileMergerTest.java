package io.rankgrove.model.internal.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.JobState;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Sender;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.IndependentMerge;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A story is a list of readings, such as {@code aA bA}: the content A under the name a, and then
 * under b. Readings that are joined by {@code +} were made together.
 */
class FileMergerTest {
  private static final String CONTENTS = "ABCD";

  private record Sight(String name, String content, long readNs) {}

  @ParameterizedTest
  @CsvSource({
    "a copy,                                aA bA,             A",
    "different files,                       aA bB,             AB",
    "a rewritten file,                      aA aB,             B",
    "rewritten back,                        aA aB aA,          A",
    "renamed and then rewritten,            aA bA bB,          B",
    "renamed twice,                         aA bA bB cB cC,    C",
    "renamed and rewritten back,            aA aB bB bA,       A",
    "an old copy comes late,                aA aB bA,          B",
    "an old copy is read again,             aA aB bB bC aB,    C",
    "copies that go different ways,         aA bA aB bC,       BC",
    "a backup that follows its original,    aA aB+bA aC+bB,    C",
    "two files swap,                        aA+bB aB+bA,       AB"
  })
  void shouldCountTheSameContentsInAnyOrder(String kind, String story, String counted) {
    List<Sight> sights = new ArrayList<>();
    String[] readings = story.split(" ", -1);
    for (int time = 0; time < readings.length; time++) {
      for (String sight : readings[time].split("\\+", -1)) {
        sights.add(new Sight(sight.substring(0, 1), sight.substring(1), 10L * (time + 1)));
      }
    }
    for (int seed = 0; seed < 50; seed++) {
      check(sights, counted, new Random(seed));
    }
  }

  @Test
  void shouldAgreeWithTheWholeHistoryOfRandomStories() {
    for (int seed = 0; seed < 1500; seed++) {
      Random random = new Random(seed);
      List<Sight> sights = new ArrayList<>();
      for (int time = 1 + random.nextInt(8); time > 0; time--) {
        sights.add(
            new Sight(
                "n" + random.nextInt(3), "" + CONTENTS.charAt(random.nextInt(4)), 10L * time));
      }
      check(sights, counted(sights), random);
    }
  }

  @Test
  void shouldKeepTheEarlierVersionWhileTheNextLacksAFragment() {
    InMemoryJob job = new InMemoryJob("job", Limits.DEFAULT);
    Sight first = new Sight("a", "A", 10);
    Sight second = new Sight("a", "B", 20);
    fragments(first).forEach(job::add);
    job.add(notice(first));
    job.add(fragments(second).get(0));
    job.add(notice(second));

    IndependentMerge.of(fragments(first)).assertMatches(job.frame());
  }

  /** The rule, from all readings at once. */
  private static String counted(List<Sight> latestFirst) {
    Map<String, String> now = new HashMap<>();
    latestFirst.forEach(sight -> now.putIfAbsent(sight.name, sight.content));
    return now.values().stream()
        .distinct()
        .filter(
            content ->
                latestFirst.stream()
                    .filter(
                        sight ->
                            sight.content.equals(content) != now.get(sight.name).equals(content))
                    .findFirst()
                    .filter(left -> left.content.equals(content))
                    .isEmpty())
        .collect(Collectors.joining());
  }

  /**
   * Interleaves the senders, of which each sends its notice last and some send everything twice.
   */
  private static void check(List<Sight> sights, String counted, Random random) {
    InMemoryJob job = new InMemoryJob("job", Limits.DEFAULT);
    List<Deque<Runnable>> senders = new ArrayList<>();
    long records = 0;
    for (Sight sight : sights) {
      for (int times = 1 + random.nextInt(2); times > 0; times--) {
        Deque<Runnable> steps = new ArrayDeque<>();
        fragments(sight).forEach(fragment -> steps.add(() -> job.add(fragment)));
        records += steps.size();
        steps.add(() -> job.add(notice(sight)));
        senders.add(steps);
      }
    }
    while (!senders.isEmpty()) {
      senders.get(random.nextInt(senders.size())).remove().run();
      senders.removeIf(Deque::isEmpty);
    }
    IndependentMerge.of(
            counted
                .chars()
                .mapToObj(Character::toString)
                .flatMap(content -> fragments(new Sight("", content, 0)).stream())
                .toList())
        .assertMatches(job.frame());
    assertThat(job.status().counters().applied() + job.status().counters().repeated())
        .isEqualTo(records);
    assertThat(job.status().state()).isEqualTo(JobState.COMPLETE);
  }

  /** Rank 0 in two parts, and a rank that no other content has. */
  private static List<Fragment> fragments(Sight sight) {
    int number = 1 + CONTENTS.indexOf(sight.content);
    return Stream.of(
            Fragments.of(Fragments.TIME, "main=" + (1 << number)).part(0, 2),
            Fragments.of(Fragments.TIME, "io=" + (1 << number)).part(1, 2),
            Fragments.of(Fragments.TIME, "main=1").rank(number))
        .map(
            part ->
                part.source(Sender.FILE_PREFIX + sight.content)
                    .sequence(sight.readNs)
                    .cumulative(true)
                    .last(true)
                    .build())
        .toList();
  }

  private static FileNotice.Version notice(Sight sight) {
    return new FileNotice.Version(
        Sender.FILE_PREFIX + sight.content,
        sight.readNs,
        List.of(0, 1 + CONTENTS.indexOf(sight.content)),
        List.of(sight.name),
        SnapshotMark.NONE,
        FileNotice.PathSources.NONE);
  }
}
