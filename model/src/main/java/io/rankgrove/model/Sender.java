package io.rankgrove.model;

import java.util.List;

/** One thread of one rank in one life of a sender: the scope of sequence numbers. */
@Internal
public record Sender(String source, int rank, int thread) {
  /** What the sources start with that are named after the content of a profile file. */
  public static final String FILE_PREFIX = "rankgrove.file:";

  /** What the sources start with that the merger gives to the profiles of Pyroscope's agents. */
  public static final String PUSH_PREFIX = "rankgrove.push:";

  /** The metrics that say where such a sender's time went, the better one first. */
  public static final List<String> PUSHED_CLOCKS = List.of("cpu", "wall");

  /** The name of a revision that voids a source on one rank only. */
  public static String revisionOfRank(String source, int rank) {
    return source + '\n' + rank;
  }

  /** Whether all its records are cumulative, and those of every sequence hold the same numbers. */
  public boolean isFile() {
    return source.startsWith(FILE_PREFIX);
  }

  /** Whether it is a profiling agent, whose profiles the merger has numbered. */
  public static boolean isPushed(String source) {
    return source.startsWith(PUSH_PREFIX);
  }

  public Layer layer(long number) {
    return new Layer(rank, thread, number);
  }
}
