package io.rankgrove.model;

/** One thread of one rank in one life of a sender: the scope of sequence numbers. */
@Internal
public record Sender(String source, int rank, int thread) {
  /** What the sources start with that are named after the content of a profile file. */
  public static final String FILE_PREFIX = "rankgrove.file:";

  /** The name of a revision that voids a source on one rank only. */
  public static String revisionOfRank(String source, int rank) {
    return source + '\n' + rank;
  }

  /** Whether all its records are cumulative, and those of every sequence hold the same numbers. */
  public boolean isFile() {
    return source.startsWith(FILE_PREFIX);
  }

  public Layer layer(long number) {
    return new Layer(rank, thread, number);
  }
}
