package io.rankgrove.readers.internal.jfr;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.DecompressedFile;
import io.rankgrove.readers.internal.FileRanks;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ProcessFormat;
import io.rankgrove.readers.internal.RunPlan;
import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** Events with stack traces, which the JDK's parser reads. */
public final class JfrFormat implements ProcessFormat {
  @Override
  public String name() {
    return "jfr";
  }

  @Override
  public boolean recognises(Input input) {
    return input.head().hasMagic(0, Chunks.MAGIC);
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
    if (ModuleLayer.boot().findModule("jdk.jfr").isEmpty()) {
      throw new BadInputException("this Java runtime lacks the module jdk.jfr; run on a full JDK");
    }
    try (DecompressedFile file = input.unpacked()) {
      Chunks.check(file.path());
      out.moment(Chunks.moment(file.path()));
      new EventFolder(file.path(), input.limits()).send(rank, out);
    }
  }

  /** Numbers in their names then count the dumps, and not ranks, unless the names say so. */
  private static boolean areDumpsOfOneRecording(List<Input> inputs) {
    return inputs.size() > 1
        && inputs.stream().map(input -> FileRanks.named(input.fileName())).distinct().count() == 1
        && inputs.stream().map(input -> Chunks.recordingOf(input.head().bytes())).distinct().count()
            == 1;
  }
}
