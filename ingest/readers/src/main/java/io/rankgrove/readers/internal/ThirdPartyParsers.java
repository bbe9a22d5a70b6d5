package io.rankgrove.readers.internal;

import io.rankgrove.model.BadInputException;
import java.io.IOException;
import java.util.function.Supplier;

/** Runs library parsers, which may throw anything on a corrupt file. */
public final class ThirdPartyParsers {
  private ThirdPartyParsers() {}

  /**
   * Turns any failure into a bad-input error. A corrupt length can ask for more than the heap and a
   * corrupt offset for endless recursion; nothing of either outlives the work.
   *
   * @param prefix gives the place and what is wrong, to stand before the library's own words
   */
  public static <T> T guard(Supplier<String> prefix, ReadErrors.Work<T> work) {
    try {
      return work.run();
    } catch (BadInputException e) {
      throw e;
    } catch (OutOfMemoryError e) {
      throw new BadInputException(prefix.get() + ", or too large for the heap", e);
    } catch (IOException | RuntimeException | InternalError | StackOverflowError e) {
      throw new BadInputException(prefix.get() + words(e), e);
    }
  }

  /** The messages of the JDK's unchecked exceptions speak of code, not of the file. */
  private static String words(Throwable e) {
    boolean meantForUsers = e instanceof IOException || !e.getClass().getName().startsWith("java.");
    return meantForUsers && e.getMessage() != null ? " (%.200s)".formatted(e.getMessage()) : "";
  }
}
