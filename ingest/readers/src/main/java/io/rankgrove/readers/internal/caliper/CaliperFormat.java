package io.rankgrove.readers.internal.caliper;

import io.rankgrove.model.Message;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Directories;
import io.rankgrove.readers.internal.FileRanks;
import io.rankgrove.readers.internal.Format;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.RunPlan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Caliper's {@code .cali} streams and json-split files: a whole run each, or one of its ranks. */
public final class CaliperFormat implements Format {
  private static final Pattern DATA_FIRST = Pattern.compile("\\{\\s*\"data\"\\s*:\\s*\\[\\s*\\[");

  private final boolean nativeNames;

  private CaliperFormat(boolean nativeNames) {
    this.nativeNames = nativeNames;
  }

  /** Names metrics by their aliases, such as {@code Max time/rank}. */
  public static Format withAliases() {
    return new CaliperFormat(false);
  }

  /** Names metrics as Caliper stores them. Listed after the other, it reads only when asked for. */
  public static Format withNativeNames() {
    return new CaliperFormat(true);
  }

  @Override
  public String name() {
    return nativeNames ? "caliper-native" : "caliper";
  }

  @Override
  public boolean recognises(Input input) {
    String start = input.head().text();
    return start.startsWith(CaliParser.RECORD + "=")
        || input.hasJsonKey("/column_metadata")
        || (!input.head().isWholeFile() && DATA_FIRST.matcher(start).lookingAt());
  }

  /** Caliper's names are random, so only the extension gives away an empty or broken file. */
  @Override
  public List<Path> claim(Path directory) throws IOException {
    return Directories.files(directory, name -> name.endsWith(".cali"));
  }

  @Override
  public List<RunPlan> runs(List<Input> inputs, ReadOptions options) {
    CaliperRuns runs = new CaliperRuns(this, options);
    for (Input input : inputs) {
      RankSurvey survey = new RankSurvey(inputs.size() > 1);
      runs.add(input, survey, ReadErrors.naming(input.name(), () -> parse(input, survey)));
    }
    return runs.finish();
  }

  @Override
  public List<Reading> plan(List<Input> inputs, ReadOptions options, Consumer<String> notes) {
    if (inputs.size() > 1) {
      if (options.rank().isPresent()) {
        throw ReadErrors.in(
            inputs.get(0).name(),
            Message.of("it is one of a run's ranks; leave %s out", Message.option("rank")));
      }
      notes.accept("read " + inputs.size() + " Caliper files as the ranks of one run");
    }
    FileRanks names = FileRanks.of(inputs, options, note -> {});
    return inputs.stream()
        .map(input -> new Reading(input, out -> read(input, names.of(input), options, out)))
        .toList();
  }

  private void read(Input input, OptionalInt counted, ReadOptions options, FragmentMaker out)
      throws IOException {
    Profile profile = new Profile(nativeNames, options);
    OptionalInt named = counted.isPresent() ? counted : FileRanks.named(input.fileName());
    profile.send(parse(input, profile), named, out);
  }

  private static Map<String, String> parse(Input input, SnapshotHandler receiver)
      throws IOException {
    return input.head().text().startsWith("{")
        ? SplitParser.read(input, receiver)
        : CaliParser.read(input, receiver);
  }
}
