package io.rankgrove.model.frame;

import java.util.BitSet;

/** Chooses rows by looking at a whole frame, as queries and parsed conditions do. */
public interface Selection {
  /** The positions of the rows to keep. */
  BitSet rows(GraphFrame frame);

  /** Words to follow "nothing matches" in an error. */
  String describe();
}
