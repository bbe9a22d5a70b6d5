package io.rankgrove.views.diff;

import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.history.Stretch.Moment;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.option.Stretches;
import java.util.List;
import java.util.Optional;

/** The stretches of time that the two sides of a diff are limited to. */
record DiffStretches(Stretch ofBase, Stretch ofNew) {
  private static final Option<Moment> BASE_SINCE =
      Stretches.moment("base-since", "Gives BASE a stretch of its own, from such a moment.");
  private static final Option<Moment> BASE_UNTIL =
      Stretches.moment("base-until", "Gives BASE a stretch of its own, up to such a moment.");

  static final View.OptionGroup OPTIONS =
      new View.OptionGroup(
          "A stretch of each job",
          List.of(Stretches.LAST, Stretches.SINCE, Stretches.UNTIL, BASE_SINCE, BASE_UNTIL));

  /** Empty if whole runs are compared. */
  static Optional<DiffStretches> parse(Arguments given) {
    Optional<Stretch> ofBoth = Stretches.parse(given);
    Stretch ofNew = ofBoth.orElse(Stretch.WHOLE);
    return Stretches.between(given.get(BASE_SINCE), given.get(BASE_UNTIL))
        .or(() -> ofBoth)
        .map(ofBase -> new DiffStretches(ofBase, ofNew));
  }
}
