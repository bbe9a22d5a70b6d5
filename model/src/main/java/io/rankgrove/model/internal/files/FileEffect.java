package io.rankgrove.model.internal.files;

/**
 * What a notice or a revision did in one partition.
 *
 * @param changed whether readers see something else than before
 * @param replaced whether it took the place of an earlier version or snapshot
 * @param outdated whether its own content does not count, as the job has a later version or
 *     snapshot
 */
public record FileEffect(boolean changed, boolean replaced, boolean outdated) {
  public static final FileEffect NONE = new FileEffect(false, false, false);

  static FileEffect replacing(boolean any) {
    return new FileEffect(any, any, false);
  }

  FileEffect plus(FileEffect other) {
    return new FileEffect(
        changed || other.changed, replaced || other.replaced, outdated || other.outdated);
  }
}
