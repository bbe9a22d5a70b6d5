package io.rankgrove.model.diff;

/**
 * A limit on growth. It fails if the total, or any path with at least the share, grows by more than
 * the percentage. A new path has grown without bound.
 */
public record Gate(double failAbovePercent, double minSharePercent) {
  public boolean failsOn(PathChange path) {
    return path.sharePercent() >= minSharePercent && path.change().exceeds(failAbovePercent);
  }

  /** Catches growth that is spread over many small paths. */
  public boolean failsOnTotal(Diff diff) {
    return diff.total().filter(total -> total.exceeds(failAbovePercent)).isPresent();
  }

  public boolean fails(Diff diff) {
    return failsOnTotal(diff) || diff.changes().stream().anyMatch(this::failsOn);
  }
}
