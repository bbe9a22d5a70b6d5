package io.rankgrove.readers.internal.jobs;

import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.internal.saved.SavedPiece;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.WholeJob;
import io.rankgrove.schemas.internal.FragmentDecoder;
import io.rankgrove.schemas.internal.Restoration;
import io.rankgrove.schemas.internal.SavedJobFile;
import io.rankgrove.schemas.internal.SavedPieceCodec;
import java.io.InputStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The file of a saved job, which has been found whole. */
final class SavedJob implements WholeJob {
  private final Input input;
  private final FragmentDecoder fragments;
  private final long id;
  private final SavedPiece.Header header;
  private final JobSurvey survey;

  private interface PieceReader {
    void accept(SavedPiece piece, byte[] encoded, long sequence);
  }

  SavedJob(Input input) {
    this.input = input;
    fragments = new FragmentDecoder(input.limits());
    List<SavedPiece> descriptions = new ArrayList<>();
    id =
        read(
            piece -> {
              if (descriptions.isEmpty() || SavedPieceCodec.isDescription(piece)) {
                descriptions.add(SavedPieceCodec.decode(piece, fragments));
              }
            });
    if (descriptions.isEmpty() || !(descriptions.get(0) instanceof SavedPiece.Header first)) {
      throw ReadErrors.in(input.name(), "the saved job is damaged: it has no header");
    }
    header = first;
    survey = new JobSurvey(header.job());
    survey.add(input, header.startedMs());
    for (SavedPiece piece : descriptions) {
      if (piece instanceof SavedPiece.SenderState sender) {
        survey.add(input, sender.fragment());
      }
    }
  }

  JobSurvey survey() {
    return survey;
  }

  String describe() {
    return "job %s as it was at %s"
        .formatted(name(), Instant.ofEpochMilli(header.savedMs()).truncatedTo(ChronoUnit.SECONDS));
  }

  @Override
  public String name() {
    return header.job();
  }

  @Override
  public InMemoryJob merge() {
    SavedJobLoader loader = new SavedJobLoader(input.limits());
    readAgain(loader);
    return loader.job();
  }

  @Override
  public void check() {
    forEachPiece((piece, encoded, sequence) -> {});
  }

  @Override
  public Optional<byte[]> precondition(String job) {
    return Optional.of(Restoration.check(job, id).encode());
  }

  @Override
  public void records(String job, Consumer<byte[]> records, Consumer<String> warnings) {
    forEachPiece(
        (piece, encoded, sequence) ->
            records.accept(new Restoration(job, piece.rank(), id, sequence, encoded).encode()));
  }

  private void forEachPiece(PieceReader reader) {
    Map<Integer, Long> counts = new HashMap<>();
    readAgain(
        encoded -> {
          SavedPiece piece = SavedPieceCodec.decode(encoded, fragments);
          reader.accept(piece, encoded, counts.merge(piece.rank(), 1L, Long::sum) - 1);
        });
  }

  private void readAgain(Consumer<byte[]> pieces) {
    if (read(pieces) != id) {
      throw ReadErrors.in(input.name(), "it was replaced while it was read; try again");
    }
  }

  private long read(Consumer<byte[]> pieces) {
    return ReadErrors.naming(
        input.name(),
        () -> {
          try (InputStream in = input.open()) {
            return SavedJobFile.read(in, pieces);
          }
        });
  }
}
