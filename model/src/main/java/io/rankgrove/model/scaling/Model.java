package io.rankgrove.model.scaling;

import io.rankgrove.model.Internal;
import java.util.List;
import java.util.function.DoubleFunction;

/**
 * A constant plus some terms, and how well that fits. With one parameter and a term, the errors are
 * those of predicting each point from the others.
 *
 * @param smapePercent the symmetric mean absolute percentage error, from 0 to 200
 * @param rss the sum of the squared errors
 * @param adjustedRSquared 1 for a constant; NaN if the factors leave no degree of freedom
 */
public record Model(
    double constant, List<Term> terms, double smapePercent, double rss, double adjustedRSquared) {
  @Internal
  public Model {
    terms = List.copyOf(terms);
  }

  public double predict(Point point) {
    double value = constant;
    for (Term term : terms) {
      value += term.at(point);
    }
    return value;
  }

  /** Such as {@code 0.5 + 0.01 * p^2}, given the parameters' names and a way to write numbers. */
  public String formula(List<String> parameters, DoubleFunction<String> number) {
    StringBuilder text = new StringBuilder();
    if (constant != 0 || terms.isEmpty()) {
      text.append(number.apply(constant));
    }
    for (Term term : terms) {
      if (text.isEmpty()) {
        text.append(number.apply(term.coefficient()));
      } else {
        text.append(term.coefficient() < 0 ? " - " : " + ");
        text.append(number.apply(Math.abs(term.coefficient())));
      }
      text.append(" * ").append(term.product(parameters));
    }
    return text.toString();
  }
}
