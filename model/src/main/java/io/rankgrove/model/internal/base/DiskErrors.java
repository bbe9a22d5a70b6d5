package io.rankgrove.model.internal.base;

import java.io.IOException;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recognizes the system's errors for a full disk, which libraries pass on only as text. */
public final class DiskErrors {
  private static final Pattern FULL = Pattern.compile("No space left on device|[qQ]uota exceeded");

  private DiskErrors() {}

  /** Only checked exceptions count, such as an {@link IOException}: others may quote a record. */
  public static boolean isFull(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .filter(cause -> !(cause instanceof RuntimeException))
        .anyMatch(cause -> FULL.matcher(String.valueOf(cause.getMessage())).find());
  }
}
