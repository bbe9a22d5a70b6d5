package io.rankgrove.cli.internal.options;

import io.rankgrove.model.Limits;
import io.rankgrove.readers.Profiles;
import io.rankgrove.readers.ReadOptions;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The mixin of every command that reads profiles: {@code --from}, {@code --component}, {@code
 * --run} and {@code --limit}. It leaves {@code --rank} to the command, as in {@code show} that
 * selects a rank.
 */
public final class ProfileOptions {
  @Option(
      names = "--from",
      paramLabel = "FORMAT",
      completionCandidates = FormatNames.class,
      description = "Read files as this format, not by their content: ${COMPLETION-CANDIDATES}.")
  private @Nullable String format;

  @Option(
      names = "--component",
      paramLabel = "NAME",
      split = ",",
      description = "Read only these timemory components, such as wall_clock.")
  private List<String> components = new ArrayList<>();

  @Option(
      names = "--run",
      paramLabel = "RUN",
      description =
          "Of several runs, read those with this name or KEY=VALUE; * and ? are wildcards.")
  private List<String> runs = new ArrayList<>();

  @Mixin private LimitOptions limitOptions;

  public Limits limits() {
    return limitOptions.limits();
  }

  public ReadOptions readOptions() {
    ReadOptions options =
        ReadOptions.DEFAULT.withLimits(limits()).withComponents(components).withRuns(runs);
    return format == null ? options : options.withFormat(format);
  }

  static final class FormatNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Profiles.formats().iterator();
    }
  }
}
