package io.rankgrove.views.diff;

import io.rankgrove.model.diff.RunProfile;
import io.rankgrove.model.internal.history.Coverage;
import org.jspecify.annotations.Nullable;

/**
 * One run of a diff as it was read.
 *
 * @param stretch null for a whole run
 * @param scale what its numbers were multiplied by
 */
record ComparedRun(RunProfile profile, @Nullable Coverage stretch, double scale) {
  boolean isOfSameRunAs(ComparedRun other) {
    return profile.status().job().equals(other.profile.status().job())
        && profile.status().startedMs() == other.profile.status().startedMs();
  }

  /** As if its stretch had been as long as the other's. */
  ComparedRun scaledTo(ComparedRun other) {
    if (stretch == null || other.stretch == null) {
      return this;
    }
    double factor = (double) other.stretch.time().lengthMs() / stretch.time().lengthMs();
    return new ComparedRun(profile.times(factor), stretch, factor);
  }
}
