package io.rankgrove.model.query;

import com.google.re2j.Pattern;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Reads a query written as JSON. Python's single quotes and tuples are read too, since that is how
 * Hatchet's users have their queries.
 */
final class ObjectDialect {
  private final Cursor cursor;

  ObjectDialect(Cursor cursor) {
    this.cursor = cursor;
    cursor.readJsonEscapes();
  }

  static boolean startsAt(Cursor cursor) {
    return cursor.sees("[") || cursor.sees(() -> cursor.accept("{") && cursor.seesQuote());
  }

  Expression query() {
    if (cursor.accept("[")) {
      int start = cursor.position();
      List<PathPattern.Step> steps = cursor.items("]", this::step);
      if (steps.isEmpty()) {
        throw cursor.errorAt(start, "a path needs at least one step");
      }
      return new PathPattern(steps);
    }
    if (!cursor.accept("{")) {
      throw cursor.expected("a query: a list of steps, or a map with and, or, xor or not");
    }
    Expression compound = cursor.nested(this::compound);
    cursor.expect("}");
    return compound;
  }

  private Expression compound() {
    int start = cursor.position();
    String name = key().toUpperCase(Locale.ROOT);
    if (!List.of("AND", "OR", "XOR", "NOT").contains(name)) {
      throw cursor.errorAt(start, "expected and, or, xor or not; the steps of a path go in a list");
    }
    cursor.expect("[");
    List<Expression> operands = cursor.items("]", this::query);
    if (operands.isEmpty()) {
      throw cursor.errorAt(start, "it needs a list of at least one query");
    }
    return name.equals("NOT")
        ? SetOperation.OR.of(operands).negated()
        : SetOperation.valueOf(name).of(operands);
  }

  private PathPattern.Step step() {
    if (cursor.sees("{")) {
      return new PathPattern.Step(Quantifier.ONE, predicate());
    }
    String closing = cursor.accept("[") ? "]" : cursor.accept("(") ? ")" : null;
    Quantifier quantifier = Quantifier.read(cursor);
    Expression condition =
        closing != null && cursor.accept(",") ? predicate() : Condition.ALWAYS.expression();
    if (closing != null) {
      cursor.expect(closing);
    }
    return new PathPattern.Step(quantifier, condition);
  }

  private Expression predicate() {
    cursor.expect("{");
    return SetOperation.AND.of(cursor.items("}", this::entry));
  }

  private Expression entry() {
    String column = key();
    return cursor.accept("[")
        ? SetOperation.AND.of(cursor.items("]", () -> test(column)))
        : test(column);
  }

  private String key() {
    if (!cursor.seesQuote()) {
      throw cursor.expected("a key in quotes");
    }
    String key = cursor.value("a key").text();
    cursor.expect(":");
    return key;
  }

  private Expression test(String column) {
    if (cursor.accept("null") || cursor.accept("None")) {
      return TestParser.absence(column, true);
    }
    int start = cursor.position();
    boolean quoted = cursor.seesQuote();
    Literal value = cursor.value("a number or a text in quotes");
    if (value.isNumber()) {
      return Operator.EQUAL.between(column, value);
    }
    if (!quoted) {
      throw cursor.errorAt(start, "expected a number or a text in quotes");
    }
    Pattern pattern = Patterns.compile(value.text(), cursor, start);
    Optional<Expression> comparison = comparison(column, value.text());
    // Only the frame tells whether a text is a pattern or a comparison.
    return subject -> {
      Operand operand = Operand.named(column, subject);
      return comparison.isPresent() && operand.holdsNumbers()
          ? comparison.get().evaluate(subject)
          : operand.whereText(
              pattern::matches, value.describe() + "; give a number or a comparison like \">= 5\"");
    };
  }

  private static Optional<Expression> comparison(String column, String text) {
    Cursor inner = new Cursor(text, "comparison");
    return Operator.accept(inner)
        .flatMap(
            operator ->
                Optional.of(Literal.bare(text.substring(inner.position()).strip()))
                    .filter(Literal::isNumber)
                    .map(bound -> operator.between(column, bound)));
  }
}
