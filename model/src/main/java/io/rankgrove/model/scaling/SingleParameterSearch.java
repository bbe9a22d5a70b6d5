package io.rankgrove.model.scaling;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Chooses between a constant and a constant plus one term, by cross-validation. */
final class SingleParameterSearch implements Search {
  private final List<Candidate> candidates = new ArrayList<>();

  private record Candidate(Factor factor, LeaveOneOut fits) {}

  SingleParameterSearch(int parameter, double[] xs, boolean negativeExponents) {
    double smallest = Arrays.stream(xs).min().orElseThrow();
    for (Factor factor : Candidates.factors(parameter, smallest, negativeExponents)) {
      LeaveOneOut.of(Arrays.stream(xs).map(factor::at).toArray())
          .ifPresent(fits -> candidates.add(new Candidate(factor, fits)));
    }
  }

  @Override
  public Model best(double[] values) {
    Model best = Score.constant(values);
    if (best.rss() == 0 || candidates.isEmpty()) {
      return best;
    }
    double[] negligible = LeaveOneOut.negligibleConstants(values);
    for (Candidate candidate : candidates) {
      LeastSquares all = candidate.fits.all;
      double[] fit = all.solve(values);
      Score score = candidate.fits.score(values, fit, negligible);
      if (score.beats(best) && all.everyTermMatters(fit, values)) {
        best = score.model(fit[0], List.of(new Term(fit[1], List.of(candidate.factor))), values);
      }
    }
    return best;
  }
}
