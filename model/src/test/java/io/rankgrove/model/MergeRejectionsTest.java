package io.rankgrove.model;

import static io.rankgrove.testing.Fragments.TIME;
import static io.rankgrove.testing.Fragments.entries;
import static io.rankgrove.testing.Fragments.merge;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.rankgrove.model.frame.Collapse;
import io.rankgrove.model.frame.FrameTooLargeException;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.testing.Flags;
import io.rankgrove.testing.Fragments;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class MergeRejectionsTest {
  private static final Metric MILLISECONDS = Metric.exclusive("time", "ms");

  static Stream<Arguments> malformed() {
    MetricColumn one = MetricColumn.of(TIME, 1);
    return Stream.of(
        bad(RejectReason.BAD_FIELD, "negative", f -> f.rank(-1)),
        bad(RejectReason.BAD_FIELD, "outside the rank count of 4", f -> f.rank(4).rankCount(4)),
        bad(RejectReason.BAD_FIELD, "part 2 of 2", f -> f.part(2, 2)),
        bad(RejectReason.BAD_FIELD, "needs a source", f -> f.source("")),
        bad(RejectReason.BAD_FIELD, "slashes", f -> f.job("a/b")),
        bad(RejectReason.BAD_SHAPE, "open node 1", f -> f.openNode(1)),
        bad(RejectReason.BAD_SHAPE, "parent position 0", f -> Shape.builder().add(0, "own parent")),
        bad(RejectReason.BAD_SHAPE, "edge from 0 to 1", f -> Shape.builder().link(0, 1)),
        bad(RejectReason.BAD_COLUMN, "has length 2", f -> f.columns(one.with(Field.LAPS, 1, 1))),
        bad(
            RejectReason.BAD_COLUMN,
            "limit of 1,024",
            f -> f.columns(MetricColumn.of(Metric.exclusive("m".repeat(1_024), "s"), 1))),
        bad(RejectReason.BAD_COLUMN, "two columns", f -> f.columns(one, one)),
        bad(RejectReason.BAD_COLUMN, "or none of them", f -> f.columns(one.with(Field.MIN, 1))),
        bad(RejectReason.BAD_COLUMN, "holds -1", f -> f.columns(one.with(Field.LAPS, -1))),
        bad(
            RejectReason.BAD_COLUMN,
            "finite",
            f -> f.columns(MetricColumn.of(TIME, Double.POSITIVE_INFINITY))));
  }

  @Test
  void aMetricWithTheLongestNameStillGetsItsPartner() {
    String name = "m".repeat(1_024);

    GraphFrame frame = merge(Fragments.of(Metric.exclusive(name, ""), "f=1")).frame();

    assertThat(frame.inclusiveMetrics()).containsExactly(name + " (inc)");
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("malformed")
  void refusesToBuildAMalformedFragment(
      RejectReason reason, String words, Consumer<Fragment.Builder> spoil) {
    Fragment.Builder fragment = Fragments.of(TIME, "f=1");

    assertRefused(
        () -> {
          spoil.accept(fragment);
          fragment.build();
        },
        reason,
        words);
  }

  @Test
  void rejectsARedeclaredMetricWholeAndGoesOn() {
    InMemoryJob job = merge(Fragments.of(TIME, "f=1"));
    MetricColumn innocent = MetricColumn.of(Metric.exclusive("bytes", "B"), 8);
    Fragment redeclaring =
        Fragments.of(TIME, "g=1")
            .sequence(1)
            .thread(1)
            .columns(innocent, MetricColumn.of(MILLISECONDS, 1))
            .build();

    assertRefused(() -> job.add(redeclaring), RejectReason.METRIC_REDECLARED, "(ms, exclusive");
    job.add(Fragments.of(Metric.exclusive("bytes", "KB"), "f=2").sequence(1).thread(1).build());

    assertThat(entries(job.frame(), "time")).containsExactly("f=1");
    assertThat(entries(job.frame(), "bytes")).containsExactly("f=2");
    assertThat(job.status().counters()).isEqualTo(new Counters(2, 0, 1));
  }

  @Test
  void keepsColumnsApartWithAWarningWhereRanksDisagree() {
    GraphFrame frame =
        merge(Fragments.of(TIME, "f=1"), Fragments.of(MILLISECONDS, "f=900").rank(1)).frame();

    assertThat(entries(frame, "time [sec]")).containsExactly("f=1");
    assertThat(entries(frame, "time [ms] (inc)")).containsExactly("f=900");
    assertThat(frame.run().warnings()).anyMatch(warning -> warning.contains("'time' differently"));
  }

  @Test
  void rejectsAPartThatContradictsAnEarlierOne() {
    InMemoryJob job = merge(Fragments.of(TIME, "f=1").part(0, 2));

    assertRefused(
        () -> job.add(Fragments.of(TIME, "f=1").part(1, 3).build()),
        RejectReason.BAD_FIELD,
        "part count");
  }

  static Stream<Arguments> pastALimitOfTwo() {
    return Stream.of(
        Arguments.of(Limit.DEPTH, Fragments.of(TIME, "a/b/c=1")),
        Arguments.of(Limit.LABEL_BYTES, Fragments.of(TIME, "aé=1")),
        Arguments.of(Limit.NODES, Fragments.of(TIME, "a=1", "c=1")),
        Arguments.of(Limit.METRICS, Fragments.of(Metric.exclusive("third", ""), "a=1")),
        Arguments.of(Limit.RANKS, Fragments.of(TIME, "a=1").rank(2)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("pastALimitOfTwo")
  void namesTheValueAndTheLimitAndChangesNothing(Limit limit, Fragment.Builder excessive) {
    InMemoryJob job = new InMemoryJob("job", Limits.DEFAULT.with(limit, 2));
    job.add(Fragments.of(TIME, "a/b=1").rank(1).build());
    job.add(Fragments.of(Metric.exclusive("second", ""), "a/b=1").rank(1).sequence(1).build());

    assertRefused(
        () -> job.add(excessive.build()),
        RejectReason.LIMIT_EXCEEDED,
        "is 3, past the limit of 2; raise it with --limit " + limit.option());
    assertThat(entries(job.frame(), "time")).containsExactly("a/b=1");
    assertThat(job.status().ranks()).hasSize(1);
  }

  @Test
  void refusesAFramePastItsLimitAndStillGivesANarrowerOne() {
    InMemoryJob job = new InMemoryJob("job", Limits.DEFAULT.with(Limit.FRAME_VALUES, 5));
    IntStream.range(0, 3).forEach(rank -> job.add(Fragments.of(TIME, "f=1").rank(rank).build()));

    assertThatThrownBy(job::frame).isInstanceOf(FrameTooLargeException.class);
    assertThat(entries(job.frame(Scope.ALL.collapsed(Collapse.RANKS)), "time"))
        .containsExactly("f=3");
  }

  @Test
  void boundsTheGapsInASendersSequences() {
    InMemoryJob job = merge(List.of());
    Fragment.Builder fragment = Fragments.of(TIME);

    assertRefused(
        () -> IntStream.range(0, 20_000).forEach(i -> job.add(fragment.sequence(2L * i).build())),
        RejectReason.LIMIT_EXCEEDED,
        "16,384 gaps");
    assertThat(job.add(fragment.sequence(1).build())).isEqualTo(Outcome.APPLIED);
  }

  private static Arguments bad(
      RejectReason reason, String words, Consumer<Fragment.Builder> spoil) {
    return Arguments.of(reason, words, spoil);
  }

  private static void assertRefused(Runnable action, RejectReason reason, String words) {
    Throwable refusal = catchThrowable(action::run);
    assertThat(Flags.worded(refusal)).hasMessageContaining(words);
    assertThat(refusal)
        .isInstanceOfSatisfying(
            InvalidFragmentException.class, e -> assertThat(e.reason()).isEqualTo(reason));
  }
}
