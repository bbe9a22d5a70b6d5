package io.rankgrove.readers;

import io.rankgrove.model.Internal;
import java.nio.file.Path;

/** Hears how far reading has come. Most formats go through a file more than once. */
@FunctionalInterface
@Internal
public interface ReadProgress {
  ReadProgress NONE = (file, position, size) -> {};

  /** Both numbers are bytes as stored. A file is first reported when it is found, at position 0. */
  void reached(Path file, long position, long size);
}
