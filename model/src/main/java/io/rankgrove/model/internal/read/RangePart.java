package io.rankgrove.model.internal.read;

import io.rankgrove.model.internal.merge.CaptureWindow;
import io.rankgrove.model.time.Track;
import java.util.List;
import java.util.function.Consumer;

/** The time ranges of a job that one partition holds, as of one moment. */
public interface RangePart extends OpenPart {
  /** Some ranges that one thread sent. */
  record Block(int rank, int thread, List<Track> tracks) {}

  /** Of all ranks, whatever the scope, since they share the time axis. */
  List<CaptureWindow> captures();

  /** Gives the blocks of the scope's ranks, by rank. May be called only once. */
  void forEachBlock(Consumer<Block> action);
}
