package io.rankgrove.readers.internal.jobs;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Limits;
import io.rankgrove.model.internal.heap.HeapJob;
import io.rankgrove.model.internal.saved.SavedPiece;
import io.rankgrove.schemas.internal.FragmentDecoder;
import io.rankgrove.schemas.internal.SavedPieceCodec;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Builds a job on the heap from the encoded pieces of a saved job, in the order of its file. */
public final class SavedJobLoader implements Consumer<byte[]> {
  private static final Duration NEVER = Duration.ofMillis(Long.MAX_VALUE);

  /** The job is new, so no other restoration needs to be told from this one. */
  private static final long RESTORATION = 1;

  private final Limits limits;
  private final FragmentDecoder fragments;
  private final Map<Integer, Long> countsByRank = new HashMap<>();
  private @Nullable HeapJob job;
  private long updatedMs;

  public SavedJobLoader(Limits limits) {
    this.limits = limits;
    fragments = new FragmentDecoder(limits);
  }

  @Override
  public void accept(byte[] encoded) {
    SavedPiece piece = SavedPieceCodec.decode(encoded, fragments);
    if (job == null) {
      if (!(piece instanceof SavedPiece.Header header)) {
        throw new BadInputException("the saved job is damaged: it has no header");
      }
      Duration staleAfter = header.stalled() ? Duration.ZERO : NEVER;
      job = HeapJob.asServedAt(header.job(), limits, header.savedMs(), staleAfter);
      updatedMs = header.updatedMs();
    }
    long sequence = countsByRank.merge(piece.rank(), 1L, Long::sum) - 1;
    job.restorer().restore(RESTORATION, sequence, piece, updatedMs);
  }

  /** Once it has had all the pieces. */
  public InMemoryJob job() {
    return new InMemoryJob(requireNonNull(job));
  }
}
