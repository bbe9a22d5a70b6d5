package io.rankgrove.model.scaling.internal;

import io.rankgrove.model.scaling.Factor;
import io.rankgrove.model.scaling.Model;
import io.rankgrove.model.scaling.Term;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * How a model behaves as its parameters grow. A faster growth is the greater.
 *
 * @param direction 1 if it grows without bound, -1 if it falls, and otherwise 0
 * @param term the one that decides, if there is any
 */
public record Growth(int direction, @Nullable Term term) {
  /** A parameter that grows is not made up for by another that falls. */
  private static final Comparator<Term> BY_ORDER =
      Comparator.<Term>comparingDouble(term -> sum(term, Factor::exponent))
          .thenComparingDouble(term -> sum(term, Factor::logExponent));

  static final Comparator<Growth> ORDER =
      Comparator.comparingInt(Growth::direction)
          .thenComparing(
              growth -> growth.direction > 0 ? growth.term : null, Comparator.nullsFirst(BY_ORDER));

  static Growth of(Model model) {
    // Of two terms of one order, the larger coefficient decides the sign.
    Term term =
        model.terms().stream()
            .max(BY_ORDER.thenComparingDouble(t -> Math.abs(t.coefficient())))
            .orElse(null);
    if (term == null) {
      return new Growth(0, null);
    }
    boolean unbounded = sum(term, Factor::exponent) + sum(term, Factor::logExponent) > 0;
    if (term.coefficient() > 0) {
      return new Growth(unbounded ? 1 : -1, term);
    }
    return new Growth(unbounded ? -1 : 0, term);
  }

  /** Such as {@code p^2}, or a word for what does not grow. */
  public String describe(List<String> parameters) {
    if (term == null) {
      return "constant";
    }
    if (direction == 0) {
      return "levels off";
    }
    return direction > 0 ? term.product(parameters) : "falls";
  }

  private static double sum(Term term, ToDoubleFunction<Factor> exponent) {
    return term.factors().stream().mapToDouble(exponent).filter(value -> value > 0).sum();
  }
}
