package io.rankgrove.readers.internal;

import io.rankgrove.model.BadInputException;
import java.io.IOException;
import java.util.function.Supplier;

/** Runs parsers of others, which fail on corrupt files in whatever way. */
public final class ThirdPartyParsers {
  private ThirdPartyParsers() {}

  /**
   * Turns any failure of the work into a complaint. A corrupt length can ask for more than the heap
   * and a corrupt offset for endless recursion; nothing of either outlives the work.
   *
   * @param complaint gives the place and what is wrong, to stand before the library's own words
   */
  public static <T> T guard(Supplier<String> complaint, ReadErrors.Work<T> work) {
    try {
      return work.run();
    } catch (BadInputException e) {
      throw e;
    } catch (OutOfMemoryError e) {
      throw new BadInputException(complaint.get() + ", or too large for the heap", e);
    } catch (IOException | RuntimeException | InternalError | StackOverflowError e) {
      throw new BadInputException(complaint.get() + words(e), e);
    }
  }

  /** The messages of the JDK's unchecked exceptions speak of code, not of the file. */
  private static String words(Throwable e) {
    boolean meantForUsers = e instanceof IOException || !e.getClass().getName().startsWith("java.");
    return meantForUsers && e.getMessage() != null ? " (%.200s)".formatted(e.getMessage()) : "";
  }
}
