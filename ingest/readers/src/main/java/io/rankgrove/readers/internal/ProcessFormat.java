package io.rankgrove.readers.internal;

import io.rankgrove.readers.ReadOptions;
import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** A format whose files each hold one process, and say neither its rank nor its run. */
public interface ProcessFormat extends Format {
  /**
   * Exceptions give the place and the cause; the caller adds the file's name.
   *
   * @param rank from {@code --rank} or the names of the files; none for a process by itself
   */
  void read(Input input, OptionalInt rank, FragmentMaker out) throws IOException;

  @Override
  default List<RunPlan> runs(List<Input> inputs, ReadOptions options) {
    return FileRanks.runs(this, inputs, options);
  }

  @Override
  default List<Reading> plan(List<Input> inputs, ReadOptions options, Consumer<String> notes) {
    FileRanks ranks = FileRanks.of(inputs, options, notes);
    return inputs.stream()
        .map(input -> new Reading(input, out -> read(input, ranks.of(input), out)))
        .toList();
  }
}
