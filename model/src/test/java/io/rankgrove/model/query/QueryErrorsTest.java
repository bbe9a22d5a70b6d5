package io.rankgrove.model.query;

import static io.rankgrove.model.frame.Frames.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.frame.GraphFrame;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryErrorsTest {
  /** The error must point at the character after the §. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      quoteCharacter = '^',
      textBlock =
          """
          §time > 5 ==> expected MATCH
          MATCH (p§ ==> expected ')'
          MATCH (p) §(q) ==> '->', WHERE or the end
          MATCH (§"?") ==> a quantifier is
          MATCH (§-2) ==> a quantifier is
          MATCH (p)->(§p) ==> already names another step
          MATCH (p) WHERE §q.time > 1 ==> variable of MATCH: p
          MATCH (*) WHERE §p.time > 1 ==> names no variable
          MATCH (p) WHERE p §> 1 ==> '.' and a column
          MATCH (p) WHERE p.time > §5ms ==> expected a number
          MATCH (p) WHERE p.time§ ==> STARTS WITH
          MATCH (p) WHERE p.time IS §BIG ==> NAN, INF or NONE
          MATCH (p) WHERE p.name = §"main ==> never closed
          MATCH (p) WHERE p.name =~ §"(?=a)" ==> not RE2 syntax
          MATCH (p) WHERE p.name =~ §"((a{1000}){1000}){1000}" ==> simplify it
          MATCH (p) WHERE p.time > 1 §p.time < 2 ==> AND, OR or the end
          {MATCH (p)} AND §MATCH (p) ==> expected '{'
          [{"name": "a"} §"*"] ==> ',' or ']'
          [{§name: "a"}] ==> a key in quotes
          [{"name": §true}] ==> a text in quotes
          [§] ==> at least one step
          {§"name": "a"} ==> go in a list
          """)
  void aSyntaxErrorPointsAtItsColumn(String marked, String problem) {
    assertThatThrownBy(() -> Query.parse(marked.replace("§", "")))
        .isInstanceOfSatisfying(
            QuerySyntaxException.class, e -> assertThat(e.offset()).isEqualTo(marked.indexOf('§')))
        .hasMessageContainingAll("at column " + (marked.indexOf('§') + 1) + ",", problem);
  }

  @Test
  void anErrorOnALaterLineIsStillOneLine() {
    assertThatThrownBy(() -> Condition.parse("time > 1\nand time < x\nor time = 2"))
        .hasMessage(
            "cannot read the condition at line 2, column 12, before 'x or time = 2': expected a number");
  }

  @Test
  void anUnknownMetricListsTheKnownOnesWhereverItStands() {
    assertThatThrownBy(
            () ->
                tree("a=1")
                    .filter(Query.parse("MATCH (p)->(q) WHERE p.time = 0 AND NOT q.tme > 1")))
        .isInstanceOf(BadInputException.class)
        .hasMessage(
            "no metric is named 'tme'; the known ones are: time, name, depth, node_id, rank, thread");
  }

  @Test
  void aTestOfTheWrongTypeIsAnError() {
    assertThatThrownBy(() -> tree("a=1").filter(Condition.parse("name > 5")))
        .hasMessage("'name' holds text, so it cannot be tested against the number 5");
    assertThatThrownBy(() -> tree("a=1").filter(Condition.parse("time contains 'x'")))
        .hasMessage("'time' holds numbers, so it cannot be tested against the text 'x'");
  }

  @Test
  void queriesPastALimitAreRefusedAsTheyAreRead() {
    Map.of(
            "MATCH (p) WHERE " + "(".repeat(50_000),
            "nested more than",
            "{".repeat(50_000),
            "nested more than",
            "{'not': [".repeat(50_000),
            "nested more than",
            "MATCH (99999999999)",
            "past the limit of 10,000",
            "MATCH (p)->(q) WHERE " + "(p.a = 1 OR q.a = 1) AND ".repeat(40) + "p.a = 1",
            "256 cases")
        .forEach(
            (query, problem) ->
                assertThatThrownBy(() -> Query.parse(query))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining(problem));
  }

  @Property(tries = 2_000, seed = "5")
  void aDamagedQueryIsReadOrRefusedButNeverCrashes(@ForAll long seed) {
    Random random = new Random(seed);
    StringBuilder text =
        new StringBuilder(
            random.nextBoolean()
                ? "{MATCH (\"*\",p)->(2)->(q) WHERE p.time (inc) >= 1 OR NOT (q.name =~ 'a\\d{2}' AND q IS LEAF)}"
                : "{\"or\": [[{\"name\": \"\\u0061.*\"}, [\"+\", {\"time\": [\">= 5\", 3]}]], [2]]}");
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(text.length());
      text.replace(
          at,
          at + random.nextInt(random.nextInt(9) == 0 ? 99 : 3),
          "" + text.charAt(random.nextInt(text.length())));
    }
    GraphFrame frame = tree("a=1 a/b=2").updateInclusive();
    try {
      assertThat(Query.parse(text.toString()).nodes(frame).length()).isLessThanOrEqualTo(2);
    } catch (BadInputException e) {
      assertThat(e.getMessage()).isNotBlank().doesNotContain("\n");
    }
  }
}
