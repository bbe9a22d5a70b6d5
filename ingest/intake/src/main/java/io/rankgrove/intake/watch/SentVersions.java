package io.rankgrove.intake.watch;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What has been sent of a folder's profiles. Forgetting it costs only the work of sending again.
 */
final class SentVersions {
  /** What tells apart wall.json and wall.tree.json, or TAU's dump.0.0.0 and profile.0.0.0. */
  private static final Pattern VARIANT =
      Pattern.compile("\\.tree(?=\\.json)|\\.gz$|^(profile|dump(__.*__)?)(?=(\\.\\d+){3})");

  private final Map<Path, Version> present = new HashMap<>();
  private final Map<Path, Version> removedByPlace = new HashMap<>();

  /**
   * What a job has of a file.
   *
   * @param others how many other files its run had
   * @param read false if the job was told to drop it
   */
  record Version(String job, String source, long sequence, int others, boolean read) {
    Version dropped() {
      return new Version(job, source, sequence + 1, others, false);
    }
  }

  /** Files that have the same place hold the same measurements, of which a job may have one. */
  static Path placeOf(Path file) {
    return file.resolveSibling(VARIANT.matcher(file.getFileName().toString()).replaceAll(""));
  }

  Optional<Version> of(Path file) {
    return Optional.ofNullable(present.get(file));
  }

  /** What a job still has of a file that was in this one's place and is gone. */
  Optional<Version> ofPredecessor(Path file) {
    return Optional.ofNullable(removedByPlace.get(placeOf(file)));
  }

  /** A rewritten file must count as newer even if its time has stood still or gone back. */
  long nextSequence(Path file, long atLeast) {
    return of(file).map(known -> Math.max(atLeast, known.sequence() + 1)).orElse(atLeast);
  }

  void put(Path file, Version version) {
    present.put(file, version);
    if (version.read()) {
      removedByPlace.remove(placeOf(file));
    }
  }

  Set<Path> files() {
    return present.keySet();
  }

  void noteRemovals(Set<Path> remaining) {
    present.forEach(
        (file, version) -> {
          if (version.read() && !remaining.contains(file)) {
            removedByPlace.put(placeOf(file), version);
          }
        });
    present.keySet().retainAll(remaining);
  }
}
