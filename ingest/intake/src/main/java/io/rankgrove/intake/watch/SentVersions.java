package io.rankgrove.intake.watch;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What has been sent of a folder's profiles. Forgetting it costs only the work of sending again.
 */
final class SentVersions {
  private final Map<Path, Version> present = new HashMap<>();

  /**
   * What a job has of a file.
   *
   * @param others how many other files its run had
   * @param read false if other files stand for it
   */
  record Version(String job, int others, boolean read) {}

  Optional<Version> of(Path file) {
    return Optional.ofNullable(present.get(file));
  }

  void put(Path file, Version version) {
    present.put(file, version);
  }

  Set<Path> files() {
    return present.keySet();
  }

  void noteRemovals(Set<Path> remaining) {
    present.keySet().retainAll(remaining);
  }
}
