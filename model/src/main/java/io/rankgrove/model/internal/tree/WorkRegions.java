package io.rankgrove.model.internal.tree;

import io.rankgrove.model.Node;
import org.jspecify.annotations.Nullable;

/**
 * Remembers names of regions that are plain work below plain work. Most are, and each reading of a
 * job would otherwise try all of {@link Activity}'s patterns on them again. Thread-safe without a
 * lock, since a slot holds an immutable string, and a lost one costs only time.
 */
final class WorkRegions {
  /** With the number of slots, this bounds the memory to a few megabytes. */
  private static final int LONGEST_NAME = 200;

  private static final @Nullable String[] NAMES = new String[1 << 14];

  private WorkRegions() {}

  /** Of a region whose parent is {@link Activity#WORK}. */
  static Activity activityOf(Node region) {
    String name = region.name();
    int slot = name.hashCode() & (NAMES.length - 1);
    if (name.equals(NAMES[slot])) {
      return Activity.WORK;
    }
    Activity activity = Activity.byName(region, Activity.WORK);
    if (activity == Activity.WORK && name.length() <= LONGEST_NAME) {
      NAMES[slot] = name;
    }
    return activity;
  }
}
