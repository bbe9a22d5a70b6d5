package io.rankgrove.model.query;

import static io.rankgrove.model.frame.Frames.TIME;
import static io.rankgrove.model.frame.Frames.show;
import static io.rankgrove.model.frame.Frames.tree;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.FrameBuilder;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Squash;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionTest {
  private static final GraphFrame RANKS = tree("main=1,6 main/MPI_Wait=7,NaN").updateInclusive();

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      quoteCharacter = '^',
      textBlock =
          """
          time > 5 ==> main=-,6 main/MPI_Wait=7,-
          time>5&&time<6.5e0 ==> main=-,6 main/MPI_Wait=-,-
          time (inc) >= 8 ==> main=1,- main/MPI_Wait=-,-
          (Time(inc) = 8) or (`time (inc)` = 6) ==> main=1,6 main/MPI_Wait=-,-
          time != 1 ==> main=-,6 main/MPI_Wait=7,-
          not time > 1 ==> main=1,- main/MPI_Wait=-,NaN
          time (inc) is nan ==> main=-,- main/MPI_Wait=-,NaN
          name = main and rank = 1 ==> main=-,6 main/MPI_Wait=-,-
          name not in [main, io] and rank in (0) ==> main=-,- main/MPI_Wait=7,-
          name !~ "MPI" or is leaf and time > 0 ==> main=1,6 main/MPI_Wait=7,-
          """)
  void judgesEachRowAlone(String condition, String expected) {
    GraphFrame kept = RANKS.filter(Condition.parse(condition), Squash.NONE);
    Set<String> rows = new TreeSet<>();
    kept.forEachRow(row -> rows.add(row.name() + row.location().rank()));
    Set<String> wanted = new TreeSet<>();
    tree(expected).forEachRow(row -> wanted.add(row.name() + row.location().rank()));
    assertThat(rows).isEqualTo(wanted);
  }

  @Test
  void namesWithDotsSpacesAndSlashesNeedNoQuotes() {
    for (String name :
        List.of("mean.time", "Avg time/rank (exc)", "sum#time.duration", "time in io", "notes")) {
      GraphFrame frame = tree(Metric.exclusive(name, ""), "a=1 b=9");
      assertThat(show(frame.filter(Condition.parse(name + " > 5")), name)).isEqualTo("b=9");
    }
  }

  @Test
  void attributesAreTestedAsTextOrAsNumbers() {
    FrameBuilder builder = new FrameBuilder().metric(TIME);
    builder.row(builder.add(Graph.NO_PARENT, "a", Map.of("line", "120"), Map.of()));
    builder.row(builder.add(Graph.NO_PARENT, "b", Map.of("line", "9"), Map.of()));
    GraphFrame frame = builder.row(builder.add(Graph.NO_PARENT, "c")).build();
    assertThat(Condition.parse("line > 10").rows(frame).stream()).containsExactly(0);
    assertThat(Condition.parse("line != '9'").rows(frame).stream()).containsExactly(0, 2);
    assertThat(Condition.parse("line is none").rows(frame).stream()).containsExactly(2);
    assertThat(Query.parse("[{'line': '< 10'}]").rows(frame).stream()).containsExactly(1);
  }

  @Test
  void pastedTextMayHaveAByteOrderMarkAndLineEnds() {
    assertThat(Condition.parse("\uFEFFtime\u00a0> 6\r\n").rows(RANKS).cardinality()).isEqualTo(1);
  }

  @Test
  void aLongChainOfTestsNeedsNoStack() {
    assertThat(
            Condition.parse("time = 0 or ".repeat(10_000) + "time = 7").rows(RANKS).cardinality())
        .isEqualTo(1);
  }

  @Test
  void aPatternThatWouldBacktrackForEverFinishes() {
    assertThat(Condition.parse("name =~ '(a+)+b'").rows(tree("a".repeat(5_000) + "=1")).isEmpty())
        .isTrue();
  }

  @Test
  void theLargestPatternsThatAreAcceptedRun() {
    for (String pattern :
        List.of(
            "(a?){660}",
            "MPI_Allreduce|".repeat(500) + "a",
            "a?".repeat(1_900),
            "a{0,1000}b{0,1000}",
            "(".repeat(1_990) + "a" + ")".repeat(1_990))) {
      assertThat(Condition.parse("name =~ '" + pattern + "'").rows(tree("a=1")).isEmpty())
          .isFalse();
    }
  }
}
