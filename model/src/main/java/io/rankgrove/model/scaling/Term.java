package io.rankgrove.model.scaling;

import io.rankgrove.model.Internal;
import java.util.List;
import java.util.stream.Collectors;

/** A coefficient times a factor for each of some parameters. */
public record Term(double coefficient, List<Factor> factors) {
  @Internal
  public Term {
    factors = List.copyOf(factors);
  }

  /** The factors alone, such as {@code p^(3/2) * log2(n)}, given the parameters' names. */
  @Internal
  public String product(List<String> parameters) {
    return factors.stream()
        .map(factor -> factor.formula(parameters.get(factor.parameter())))
        .collect(Collectors.joining(" * "));
  }

  double at(Point point) {
    double value = coefficient;
    for (Factor factor : factors) {
      value *= factor.at(point.get(factor.parameter()));
    }
    return value;
  }
}
