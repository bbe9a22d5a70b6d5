package io.rankgrove.model.query;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads tests joined by NOT, AND, OR and parentheses, which bind in that order. */
final class ConditionParser {
  /** What a step without a variable, and a condition outside a query, goes by. */
  static final String NO_VARIABLE = "";

  private final Cursor cursor;
  private final TestParser tests;
  private final @Nullable Collection<String> variables;

  /** Each test starts with one of the variables, or with its column if they are null. */
  ConditionParser(Cursor cursor, @Nullable Collection<String> variables) {
    this.cursor = cursor;
    tests = new TestParser(cursor);
    this.variables = variables;
  }

  static Expression withoutVariables(Cursor cursor) {
    return new ConditionParser(cursor, null).condition().union(of -> of.apply(NO_VARIABLE));
  }

  Alternatives condition() {
    return disjunction(false);
  }

  /** A NOT is handed down to the tests, and swaps AND with OR on its way. */
  private Alternatives disjunction(boolean negated) {
    List<Alternatives> parts = new ArrayList<>();
    do {
      parts.add(conjunction(negated));
    } while (cursor.accept("OR") || cursor.accept("||"));
    return join(parts, negated);
  }

  private Alternatives conjunction(boolean negated) {
    List<Alternatives> parts = new ArrayList<>();
    do {
      parts.add(factor(negated));
    } while (cursor.accept("AND") || cursor.accept("&&"));
    return join(parts, !negated);
  }

  private static Alternatives join(List<Alternatives> parts, boolean all) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    return all ? Alternatives.all(parts) : Alternatives.any(parts);
  }

  private Alternatives factor(boolean negated) {
    if (cursor.accept("NOT") || cursor.accept("!")) {
      return cursor.nested(() -> factor(!negated));
    }
    if (cursor.accept("(")) {
      Alternatives inner = cursor.nested(() -> disjunction(negated));
      cursor.expect(")");
      return inner;
    }
    String variable = variables == null ? NO_VARIABLE : variable(variables);
    Expression test = tests.leafTest().orElseGet(this::columnTest);
    return Alternatives.of(variable, negated ? test.negated() : test);
  }

  private Expression columnTest() {
    if (variables != null && !cursor.accept(".")) {
      throw cursor.expected("'.' and a column, or IS LEAF");
    }
    return tests.columnTest();
  }

  private String variable(Collection<String> known) {
    int start = cursor.position();
    String word = cursor.word();
    if (!known.contains(word)) {
      throw cursor.errorAt(
          start,
          known.isEmpty()
              ? "MATCH names no variable to test; write (p) or (*, p)"
              : "expected a test that starts with a variable of MATCH: "
                  + String.join(", ", known));
    }
    return word;
  }
}
