package io.rankgrove.readers.internal;

import io.rankgrove.readers.ReadOptions;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** A format whose files each hold a whole run. */
public interface SingleFileFormat extends Format {
  /** Exceptions give the place and the cause; the caller adds the file's name. */
  void read(Input input, ReadOptions options, FragmentMaker out) throws IOException;

  @Override
  default List<RunPlan> runs(List<Input> inputs, ReadOptions options) {
    return inputs.stream().map(input -> RunPlan.of(this, List.of(input), options)).toList();
  }

  @Override
  default List<Reading> plan(List<Input> inputs, ReadOptions options, Consumer<String> notes) {
    return inputs.stream()
        .map(input -> new Reading(input, out -> read(input, options, out)))
        .toList();
  }
}
