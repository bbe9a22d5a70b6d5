package io.rankgrove.model.query;

import java.util.BitSet;

/** A test, a path or a combination of them. */
@FunctionalInterface
interface Expression {
  /** The subject's members that pass, as a set that the caller may change. */
  BitSet evaluate(QueryDomain subject);

  default Expression negated() {
    return subject -> {
      BitSet members = evaluate(subject);
      members.flip(0, subject.size());
      return members;
    };
  }
}
