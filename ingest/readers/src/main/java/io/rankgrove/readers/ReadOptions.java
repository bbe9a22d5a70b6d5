package io.rankgrove.readers;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Internal;
import io.rankgrove.model.Limits;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** How to read profiles. Immutable. */
public final class ReadOptions {
  /** Formats by content, ranks as the files give them, every component and the default limits. */
  public static final ReadOptions DEFAULT =
      new ReadOptions(
          Optional.empty(),
          OptionalInt.empty(),
          List.of(),
          List.of(),
          Map.of(),
          Limits.DEFAULT,
          ReadProgress.NONE);

  private final Optional<String> format;
  private final OptionalInt rank;
  private final List<String> components;
  private final List<String> runs;
  private final Map<String, String> parameters;
  private final Limits limits;
  private final ReadProgress progress;

  private ReadOptions(
      Optional<String> format,
      OptionalInt rank,
      List<String> components,
      List<String> runs,
      Map<String, String> parameters,
      Limits limits,
      ReadProgress progress) {
    this.format = format;
    this.rank = rank;
    this.components = components;
    this.runs = runs;
    this.parameters = parameters;
    this.limits = limits;
    this.progress = progress;
  }

  /** Reads files as one of {@link Profiles#formats}, whatever their content suggests. */
  public ReadOptions withFormat(String name) {
    return new ReadOptions(Optional.of(name), rank, components, runs, parameters, limits, progress);
  }

  /** Gives the rank of files that hold one process. */
  public ReadOptions withRank(int only) {
    if (only < 0) {
      throw new BadInputException("the rank " + only + " is impossible; ranks count from 0");
    }
    return new ReadOptions(
        format, OptionalInt.of(only), components, runs, parameters, limits, progress);
  }

  /** Reads only these timemory components, such as {@code wall_clock}; none means all. */
  public ReadOptions withComponents(Collection<String> names) {
    return new ReadOptions(format, rank, List.copyOf(names), runs, parameters, limits, progress);
  }

  /**
   * Reads only the runs that these choose; none means all. A choice is a run's name or {@code
   * KEY=VALUE} of its metadata, where {@code *} stands for anything. A run must match one of the
   * names and one of the values of each key.
   */
  public ReadOptions withRuns(Collection<String> choices) {
    return new ReadOptions(
        format, rank, components, List.copyOf(choices), parameters, limits, progress);
  }

  /** Gives what was varied between runs, such as the problem size. */
  public ReadOptions withParameters(Map<String, String> values) {
    return new ReadOptions(format, rank, components, runs, Map.copyOf(values), limits, progress);
  }

  public ReadOptions withLimits(Limits changed) {
    return new ReadOptions(format, rank, components, runs, parameters, changed, progress);
  }

  @Internal
  public ReadOptions withProgress(ReadProgress listener) {
    return new ReadOptions(format, rank, components, runs, parameters, limits, listener);
  }

  @Internal
  public ReadProgress progress() {
    return progress;
  }

  @Internal
  public Optional<String> format() {
    return format;
  }

  @Internal
  public OptionalInt rank() {
    return rank;
  }

  @Internal
  public List<String> components() {
    return components;
  }

  @Internal
  public List<String> runs() {
    return runs;
  }

  @Internal
  public Map<String, String> parameters() {
    return parameters;
  }

  @Internal
  public Limits limits() {
    return limits;
  }
}
