package io.rankgrove.readers.internal.pprof;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.FileRanks;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ProcessFormat;
import io.rankgrove.readers.internal.ReadErrors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Samples with a stack and a value per sample type. The format has no magic number. */
public final class PprofFormat implements ProcessFormat {
  /** Where the sample types come too late to be seen, this many sound fields must do. */
  private static final int CONVINCING_FIELDS = 100;

  /**
   * A profile's first byte is the tag of one of its fields. Looking at it and for bytes that no
   * text has keeps the library from being loaded for other files.
   */
  private static final String FIRST_BYTES = "\n\022\032\"*28@HPZ`hjpx";

  @Override
  public String name() {
    return "pprof";
  }

  @Override
  public boolean recognises(Input input) {
    ByteBuffer bytes = input.head().bytes();
    return bytes.hasRemaining()
        && FIRST_BYTES.indexOf(bytes.get(0)) >= 0
        && input.head().text().chars().anyMatch(c -> c < '\t')
        && startsWithSoundFields(bytes);
  }

  @Override
  public void read(Input input, OptionalInt rank, FragmentMaker out) throws IOException {
    new PprofReader(input).send(rank, out);
  }

  /**
   * They are if their rank is given or named, or if they lie together and can be snapshots of one
   * process.
   */
  @Override
  public boolean areSuccessive(List<Input> inputs, ReadOptions options) {
    if (options.rank().isPresent()
        || inputs.stream().allMatch(input -> FileRanks.named(input.fileName()).isPresent())) {
      return true;
    }
    if (inputs.stream().anyMatch(input -> FileRanks.named(input.fileName()).isPresent())
        || inputs.stream().map(input -> input.path().resolveSibling("")).distinct().count() > 1) {
      return false;
    }
    List<State> states = new ArrayList<>();
    for (Input input : inputs) {
      State state = ReadErrors.naming(input.name(), () -> State.of(input));
      if (state.kind.isEmpty()) {
        return false;
      }
      states.add(state);
    }
    states.sort(Comparator.comparingLong(State::takenNs));
    return IntStream.range(1, states.size())
        .allMatch(at -> states.get(at).mayFollow(states.get(at - 1)));
  }

  private record State(String kind, long takenNs, Map<List<String>, Double> counters) {
    static State of(Input input) throws IOException {
      PprofReader reader = new PprofReader(input);
      FragmentMaker.Moment moment = reader.moment();
      return new State(
          moment.kind(),
          moment.order() > 0 ? moment.order() : input.modifiedNs(),
          reader.counters());
    }

    /** A process takes one snapshot at a time, and its counters never fall. */
    boolean mayFollow(State earlier) {
      return kind.equals(earlier.kind)
          && takenNs > earlier.takenNs
          && earlier.counters.entrySet().stream()
              .allMatch(
                  counter -> counters.getOrDefault(counter.getKey(), 0.0) >= counter.getValue());
    }
  }

  @Override
  public List<Reading> plan(List<Input> inputs, ReadOptions options, Consumer<String> notes) {
    if (inputs.size() == 1 || (options.rank().isEmpty() && FileRanks.areRanks(inputs))) {
      return ProcessFormat.super.plan(inputs, options, notes);
    }
    notes.accept(
        "read %d pprof files as successive profiles, of which periods add up and the latest snapshot counts; files of different processes need 'rank0', 'rank1' and so on in their names"
            .formatted(inputs.size()));
    List<Reading> readings = new ArrayList<>();
    for (Input input : inputs) {
      OptionalInt rank =
          options.rank().isPresent() ? options.rank() : FileRanks.named(input.fileName());
      readings.add(new Reading(input, out -> read(input, rank, out)));
    }
    return readings;
  }

  private static boolean startsWithSoundFields(ByteBuffer head) {
    byte[] bytes = new byte[head.remaining()];
    head.get(bytes);
    FieldCursor fields = new FieldCursor(bytes);
    try {
      for (int count = 0; count < CONVINCING_FIELDS; count++) {
        if (!fields.next()
            || !(fields.isBytes()
                || (fields.isNumber() && fields.field() > ProfileTables.STRING))) {
          return false;
        }
        if (fields.field() == ProfileTables.SAMPLE_TYPE) {
          return ProfileTables.isSampleType(fields.bytes());
        }
        fields.skip();
      }
      return true;
    } catch (IOException | BadInputException noProfile) {
      return false;
    }
  }
}
