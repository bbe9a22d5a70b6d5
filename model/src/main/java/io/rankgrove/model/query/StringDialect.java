package io.rankgrove.model.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Reads {@code MATCH path WHERE condition}, and such queries joined in braces. */
final class StringDialect {
  private record Step(Quantifier quantifier, String variable) {}

  private final Cursor cursor;

  StringDialect(Cursor cursor) {
    this.cursor = cursor;
  }

  Expression query() {
    return seesBraces() ? groups(this::query) : match();
  }

  private Expression match() {
    if (!cursor.accept("MATCH")) {
      throw cursor.expected("MATCH, as in MATCH (p) WHERE p.name = \"main\", or a JSON list");
    }
    List<Step> steps = new ArrayList<>();
    Set<String> variables = new LinkedHashSet<>();
    do {
      steps.add(step(variables));
    } while (cursor.accept("->"));
    if (!cursor.accept("WHERE")) {
      if (!cursor.atEnd() && !cursor.sees("}")) {
        throw cursor.expected("'->', WHERE or the end");
      }
      return paths(steps, Alternatives.all(List.of()));
    }
    ConditionParser conditions = new ConditionParser(cursor, variables);
    Supplier<Expression> where = () -> paths(steps, conditions.condition());
    return seesBraces() ? groups(where) : where.get();
  }

  private static Expression paths(List<Step> steps, Alternatives where) {
    return where.union(
        conditionOf ->
            new PathPattern(
                steps.stream()
                    .map(s -> new PathPattern.Step(s.quantifier(), conditionOf.apply(s.variable())))
                    .toList()));
  }

  private Step step(Set<String> variables) {
    cursor.expect("(");
    boolean named = !cursor.sees(")");
    Quantifier quantifier = Quantifier.ONE;
    if (named && !cursor.sees(() -> isVariable(cursor.word()))) {
      Quantifier given = Quantifier.read(cursor);
      quantifier = given.equals(Quantifier.exactly(0)) ? Quantifier.ONE : given;
      named = cursor.accept(",");
    }
    String variable = named ? newVariable(variables) : ConditionParser.NO_VARIABLE;
    cursor.expect(")");
    return new Step(quantifier, variable);
  }

  private String newVariable(Set<String> variables) {
    int start = cursor.position();
    String word = cursor.word();
    if (!isVariable(word)) {
      throw cursor.errorAt(start, "expected the name of a variable");
    }
    if (!variables.add(word)) {
      throw cursor.errorAt(start, "this variable already names another step");
    }
    return word;
  }

  private static boolean isVariable(String word) {
    return !word.isEmpty() && !Character.isDigit(word.charAt(0));
  }

  private boolean seesBraces() {
    return cursor.sees("{") || cursor.sees("NOT", "{");
  }

  private Expression groups(Supplier<Expression> content) {
    Expression first = group(content);
    List<Map.Entry<SetOperation, Expression>> rest = new ArrayList<>();
    for (Optional<SetOperation> next = operation(); next.isPresent(); next = operation()) {
      rest.add(Map.entry(next.get(), group(content)));
    }
    return SetOperation.chain(first, rest);
  }

  private Optional<SetOperation> operation() {
    return Arrays.stream(SetOperation.values()).filter(op -> cursor.accept(op.name())).findFirst();
  }

  private Expression group(Supplier<Expression> content) {
    boolean negated = cursor.accept("NOT");
    cursor.expect("{");
    Expression inner = cursor.nested(content);
    cursor.expect("}");
    return negated ? inner.negated() : inner;
  }
}
