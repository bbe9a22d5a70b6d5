package io.rankgrove.readers.internal.jfr;

import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.DecompressedFile;
import io.rankgrove.readers.internal.FileRanks;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ProcessFormat;
import io.rankgrove.readers.internal.RunPlan;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;

/** Events with stack traces, in chunks that follow one another. */
public final class JfrFormat implements ProcessFormat {
  @Override
  public String name() {
    return "jfr";
  }

  @Override
  public boolean recognises(Input input) {
    return input.head().hasMagic(0, JfrChunk.MAGIC);
  }

  @Override
  public List<RunPlan> runs(List<Input> inputs, ReadOptions options) {
    return options.runs().isEmpty() && areDumpsOfOneRecording(inputs)
        ? List.of(RunPlan.of(this, inputs, options))
        : ProcessFormat.super.runs(inputs, options);
  }

  @Override
  public List<Reading> plan(List<Input> inputs, ReadOptions options, Consumer<String> notes) {
    if (!areDumpsOfOneRecording(inputs)) {
      return ProcessFormat.super.plan(inputs, options, notes);
    }
    notes.accept(
        "read %d JFR files as dumps of one recording, of which the latest counts"
            .formatted(inputs.size()));
    return inputs.stream()
        .flatMap(dump -> ProcessFormat.super.plan(List.of(dump), options, note -> {}).stream())
        .toList();
  }

  @Override
  public void read(Input input, OptionalInt rank, FragmentMaker out) throws IOException {
    EventFolder events = fold(input, out);
    events.requireSamples();
    events.send(rank, out);
  }

  /** Reads one of a process's successive recordings, in which it may have been idle. */
  public static void readInterval(Input input, FragmentMaker out) throws IOException {
    fold(input, out).send(OptionalInt.empty(), out);
  }

  private static EventFolder fold(Input input, FragmentMaker out) throws IOException {
    try (DecompressedFile unpacked = input.unpacked();
        FileChannel file = FileChannel.open(unpacked.path())) {
      EventFolder events = new EventFolder(input.limits());
      for (long start = 0; start < file.size(); ) {
        JfrChunk chunk = new JfrChunk(file, start);
        events.add(chunk);
        start += chunk.size();
      }
      // Every dump of a recording starts with the same chunk, and a later one has more after it.
      out.moment(
          new FragmentMaker.Moment(
              JfrChunk.recordingOf(input.head().bytes()), file.size(), Set.of()));
      return events;
    }
  }

  /** Numbers in their names then count the dumps, and not ranks, unless the names say so. */
  private static boolean areDumpsOfOneRecording(List<Input> inputs) {
    return inputs.size() > 1
        && inputs.stream().map(input -> FileRanks.named(input.fileName())).distinct().count() == 1
        && inputs.stream()
                .map(input -> JfrChunk.recordingOf(input.head().bytes()))
                .distinct()
                .count()
            == 1;
  }
}
