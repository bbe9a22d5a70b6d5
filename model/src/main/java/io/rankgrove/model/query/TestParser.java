package io.rankgrove.model.query;

import com.google.re2j.Pattern;
import java.util.List;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.function.Predicate;

/** Reads one test, from its column's name to its value. */
final class TestParser {
  private static final List<String> KEYWORDS =
      List.of("IS", "STARTS", "ENDS", "CONTAINS", "NOT", "AND", "OR");

  private final Cursor cursor;

  TestParser(Cursor cursor) {
    this.cursor = cursor;
  }

  /** Reads {@code IS [NOT] LEAF}, if it is next. */
  Optional<Expression> leafTest() {
    Expression leaves = QueryDomain::leaves;
    if (cursor.accept("IS", "NOT", "LEAF")) {
      return Optional.of(leaves.negated());
    }
    return cursor.accept("IS", "LEAF") ? Optional.of(leaves) : Optional.empty();
  }

  Expression columnTest() {
    String column =
        cursor.name(
            () ->
                KEYWORDS.stream().anyMatch(cursor::accept)
                    || cursor.accept("IN", "(")
                    || cursor.accept("IN", "["));
    if (cursor.accept("IS")) {
      return stateTest(column);
    }
    if (cursor.accept("NOT")) {
      return wordTest(column).orElseThrow(() -> cursor.expected("IN or CONTAINS")).negated();
    }
    return wordTest(column).orElseGet(() -> comparison(column));
  }

  /** Holds where a column has no number, or a node no such text; or the reverse. */
  static Expression absence(String column, boolean absent) {
    return subject -> {
      Operand operand = Operand.named(column, subject);
      if (operand instanceof Operand.Texts) {
        Expression present = unused -> operand.whereText(text -> true, "NONE");
        return (absent ? present.negated() : present).evaluate(subject);
      }
      return operand.whereNumber(value -> Double.isNaN(value) == absent, "NONE");
    };
  }

  private Expression stateTest(String column) {
    boolean wanted = !cursor.accept("NOT");
    if (cursor.accept("NAN")) {
      return numberTest(column, value -> Double.isNaN(value) == wanted, "NAN");
    }
    if (cursor.accept("INF")) {
      return numberTest(column, value -> Double.isInfinite(value) == wanted, "INF");
    }
    if (cursor.accept("NONE") || cursor.accept("NULL")) {
      return absence(column, wanted);
    }
    throw cursor.expected("NAN, INF or NONE");
  }

  private Optional<Expression> wordTest(String column) {
    if (cursor.accept("STARTS", "WITH")) {
      return Optional.of(textTest(column, part -> text -> text.startsWith(part)));
    }
    if (cursor.accept("ENDS", "WITH")) {
      return Optional.of(textTest(column, part -> text -> text.endsWith(part)));
    }
    if (cursor.accept("CONTAINS")) {
      return Optional.of(textTest(column, part -> text -> text.contains(part)));
    }
    if (cursor.accept("=~")) {
      return Optional.of(patternTest(column));
    }
    if (cursor.accept("!~")) {
      return Optional.of(patternTest(column).negated());
    }
    if (cursor.accept("IN", "(")) {
      return Optional.of(oneOf(column, ")"));
    }
    return cursor.accept("IN", "[") ? Optional.of(oneOf(column, "]")) : Optional.empty();
  }

  private Expression comparison(String column) {
    Operator comparison =
        Operator.accept(cursor)
            .orElseThrow(
                () ->
                    cursor.expected(
                        "=, !=, <, <=, >, >=, =~, STARTS WITH, ENDS WITH, CONTAINS, IN or IS"));
    int start = cursor.position();
    boolean orders = comparison != Operator.EQUAL && comparison != Operator.UNEQUAL;
    Literal value = cursor.value(orders ? "a number" : "a number or a text");
    if (orders && !value.isNumber()) {
      throw cursor.errorAt(start, "expected a number");
    }
    return comparison.between(column, value);
  }

  private Expression oneOf(String column, String closing) {
    return SetOperation.OR.of(
        cursor.items(
            closing, () -> Operator.EQUAL.between(column, cursor.value("a number or a text"))));
  }

  private Expression patternTest(String column) {
    int start = cursor.position();
    return textTest(
        column,
        source -> {
          Pattern pattern = Patterns.compile(source, cursor, start);
          return text -> pattern.matcher(text).lookingAt();
        });
  }

  private Expression textTest(String column, Function<String, Predicate<String>> testFor) {
    Literal value = Literal.quoted(cursor.value("a text").text());
    Predicate<String> test = testFor.apply(value.text());
    return subject -> Operand.named(column, subject).whereText(test, value.describe());
  }

  private static Expression numberTest(String column, DoublePredicate test, String with) {
    return subject -> Operand.named(column, subject).whereNumber(test, with);
  }
}
