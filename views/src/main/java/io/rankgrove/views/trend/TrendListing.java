package io.rankgrove.views.trend;

import io.rankgrove.model.diff.OverRanks;
import io.rankgrove.model.diff.RunProfile;
import io.rankgrove.model.internal.trend.PathTrend;
import io.rankgrove.model.internal.trend.Trend;
import io.rankgrove.model.internal.trend.TrendRun;
import java.util.List;

/**
 * A trend as it is reported.
 *
 * @param top how many paths of each group are listed
 */
record TrendListing(
    Trend trend, Trend.Settings settings, OverRanks over, int top, List<String> warnings) {
  RunProfile reference() {
    return trend.runs().reference();
  }

  /** None for the total. */
  List<String> path(PathTrend row) {
    return row.series().isTotal() ? List.of() : trend.runs().paths().path(row.series().path());
  }

  /** A run's place in the order, as its user would say it. */
  String place(TrendRun run) {
    return settings
        .by()
        .filter(key -> !Trend.ordersByLabel(key))
        .map(run::value)
        .orElse(run.label());
  }
}
