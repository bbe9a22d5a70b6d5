package io.rankgrove.cli.internal.options;

import io.rankgrove.views.source.SourceNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The mixin for which jobs a list has, and in which order. {@link JobListQuery} reads the values.
 */
public final class JobListOptions {
  @Parameters(
      arity = "0..1",
      paramLabel = "PATTERN",
      description = "Only these jobs, such as 'solver*' or 'solver#n=20'. A name is all its runs.")
  private @Nullable String job;

  @Option(
      names = "--state",
      paramLabel = "STATE",
      description =
          "Only those that are running, complete, failed, hung or stalled; several with commas.")
  private List<String> states = new ArrayList<>();

  @Option(
      names = "--run",
      paramLabel = "KEY=VALUE",
      description = "Only those with this parameter or metadata. It can be repeated.")
  private List<String> choices = new ArrayList<>();

  @Option(names = "--pinned", description = "Only those that are pinned.")
  private @Nullable Boolean pinned;

  @Option(
      names = "--filter",
      paramLabel = "WORDS",
      description =
          "Only those for which each word holds: a part of the name or of a parameter, a state, KEY=VALUE or a PATTERN.")
  private @Nullable String filter;

  @Option(
      names = "--sort",
      paramLabel = "KEY",
      description =
          "By name (the default), started, updated, duration, ranks, state or param:NAME.")
  private @Nullable String sort;

  @Option(names = "--reverse", description = "The highest or latest first.")
  private @Nullable Boolean reverse;

  @Option(names = "--limit", paramLabel = "N", description = "How many at most (default: all).")
  private @Nullable String limit;

  @Option(
      names = "--after",
      paramLabel = "CURSOR",
      description = "Go on from the page that printed this.")
  private @Nullable String after;

  /** The parameters of the route. */
  public List<Map.Entry<String, String>> query() {
    List<Map.Entry<String, String>> query = new ArrayList<>();
    BiConsumer<String, @Nullable Object> add =
        (name, value) -> {
          if (value != null) {
            query.add(Map.entry(name, value.toString()));
          }
        };
    add.accept("job", job == null ? null : SourceNames.jobName(job).orElse(job));
    states.forEach(state -> add.accept("state", state));
    choices.forEach(choice -> add.accept("run", choice));
    add.accept("pinned", pinned);
    add.accept("filter", filter);
    add.accept("sort", sort);
    add.accept("reverse", reverse);
    add.accept("limit", limit);
    add.accept("after", after);
    return query;
  }
}
