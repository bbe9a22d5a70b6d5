package io.rankgrove.readers.internal;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.readers.ReadOptions;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** The ranks of a file that holds a whole run. If it has one, {@code --rank} may move it. */
public final class RunRanks {
  private final OptionalInt forced;

  private RunRanks(OptionalInt forced) {
    this.forced = forced;
  }

  /** Declares the run's rank count, or refuses {@code --rank}. Ranks may repeat. */
  public static RunRanks of(IntStream inFile, ReadOptions options, Fragments out) {
    int[] ranks = inFile.distinct().sorted().toArray();
    if (ranks.length > 1 && options.rank().isPresent()) {
      throw new BadInputException("the file holds " + ranks.length + " ranks; leave --rank out");
    }
    if (ranks.length > 0 && options.rank().isEmpty()) {
      long count = ranks[ranks.length - 1] + 1L;
      options.limits().check(Limit.RANKS, count, "the rank count");
      out.partOf((int) count);
    }
    return new RunRanks(options.rank());
  }

  public int shownAs(int rankInFile) {
    return forced.orElse(rankInFile);
  }
}
