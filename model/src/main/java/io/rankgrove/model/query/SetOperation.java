package io.rankgrove.model.query;

import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** Joins any number of expressions without nesting them, so that long chains need no stack. */
enum SetOperation {
  AND,
  OR,
  XOR;

  Expression of(List<Expression> operands) {
    Expression neutral = subject -> new BitSet();
    return chain(
        this == AND ? neutral.negated() : neutral,
        operands.stream().map(operand -> Map.entry(this, operand)).toList());
  }

  /** Applies each operation in turn, from left to right. */
  static Expression chain(Expression first, List<Map.Entry<SetOperation, Expression>> rest) {
    return subject -> {
      BitSet result = first.evaluate(subject);
      for (Map.Entry<SetOperation, Expression> next : rest) {
        BitSet operand = next.getValue().evaluate(subject);
        switch (next.getKey()) {
          case AND -> result.and(operand);
          case OR -> result.or(operand);
          case XOR -> result.xor(operand);
        }
      }
      return result;
    };
  }
}
