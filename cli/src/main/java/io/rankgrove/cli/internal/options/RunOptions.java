package io.rankgrove.cli.internal.options;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.ReadOptions;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin for what a user knows of a run and its files do not: its rank and parameters. */
public final class RunOptions {
  @Option(
      names = "--rank",
      paramLabel = "N",
      description = "The rank of files that hold one process.")
  private @Nullable Integer rank;

  @Option(
      names = "--param",
      paramLabel = "K=V",
      description = "What was varied between runs, such as the problem size.")
  private Map<String, String> parameters = new LinkedHashMap<>();

  public ReadOptions addTo(ReadOptions options) {
    if (parameters.containsKey("")) {
      throw new BadInputException("--param needs a name before its '=', as in size=128");
    }
    return (rank == null ? options : options.withRank(rank)).withParameters(parameters);
  }
}
