package io.rankgrove.model.query;

import java.util.List;
import java.util.Optional;
import java.util.function.DoublePredicate;

/** The operators between a column and a value. NaN fails every one of them. */
enum Operator {
  // A symbol comes before those that it starts with.
  AT_MOST,
  AT_LEAST,
  UNEQUAL,
  LESS,
  GREATER,
  EQUAL;

  /** Reads an operator, if one is next. */
  static Optional<Operator> accept(Cursor cursor) {
    for (Operator comparison : values()) {
      if (comparison.symbols().stream().anyMatch(cursor::accept)) {
        return Optional.of(comparison);
      }
    }
    return Optional.empty();
  }

  Expression between(String column, Literal value) {
    return subject -> {
      Operand operand = Operand.named(column, subject);
      boolean equality = this == EQUAL || this == UNEQUAL;
      Expression equal;
      if (equality && operand.isDepth() && value.number() == -1) {
        equal = QueryDomain::leaves;
      } else if (value.isNumber()) {
        return operand.whereNumber(with(value.number()), value.describe());
      } else {
        equal = unused -> operand.whereText(value.text()::equals, value.describe());
      }
      return (this == EQUAL ? equal : equal.negated()).evaluate(subject);
    };
  }

  private DoublePredicate with(double bound) {
    return switch (this) {
      case AT_MOST -> value -> value <= bound;
      case AT_LEAST -> value -> value >= bound;
      case UNEQUAL -> value -> value < bound || value > bound;
      case LESS -> value -> value < bound;
      case GREATER -> value -> value > bound;
      case EQUAL -> value -> value == bound;
    };
  }

  private List<String> symbols() {
    return switch (this) {
      case AT_MOST -> List.of("<=");
      case AT_LEAST -> List.of(">=");
      case UNEQUAL -> List.of("!=", "<>");
      case LESS -> List.of("<");
      case GREATER -> List.of(">");
      case EQUAL -> List.of("==", "=");
    };
  }
}
