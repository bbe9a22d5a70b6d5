package io.rankgrove.cli.internal.options;

import io.rankgrove.cli.internal.FromEnvironment;
import io.rankgrove.model.BadInputException;
import io.rankgrove.server.MergePolicy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin of {@code serve} for how jobs are merged and kept. */
@FromEnvironment
public final class MergerOptions {
  private static final int MAX_PARTITIONS = 1_024;
  private static final int LEAST_STORE_MIB = 16;

  @Option(
      names = "--partitions",
      paramLabel = "N",
      description = "Of the fragments topic, if it is new (default: ${DEFAULT-VALUE}).")
  private int partitions = MergePolicy.DEFAULT.partitions();

  @Option(
      names = "--standbys",
      paramLabel = "N",
      description = "Warm copies of each partition on other instances (default: ${DEFAULT-VALUE}).")
  private int standbys;

  @Option(
      names = "--store-memory",
      paramLabel = "MIB",
      description = "RocksDB's memory, for all stores together (default: ${DEFAULT-VALUE}).")
  private int storeMib = MergePolicy.DEFAULT.storeMib();

  @Option(
      names = "--stall-after",
      paramLabel = "TIME",
      description = "The silence after which a job counts as stalled (default: 1m).")
  private Duration stallAfter = MergePolicy.DEFAULT.stallAfter();

  @Option(
      names = "--expire-after",
      paramLabel = "TIME",
      description = "The silence after which a job is deleted (default: never).")
  private @Nullable Duration expireAfter;

  @Option(
      names = "--no-history",
      description = "Keep only totals, so that show --last has nothing to go by.")
  private boolean noHistory;

  @Option(
      names = "--publish-paths",
      description = "Keep a JSON record for each job, path and metric in the topic PREFIX.paths.")
  private boolean publishPaths;

  public MergePolicy policy() {
    require(
        partitions >= 1 && partitions <= MAX_PARTITIONS,
        "--partitions must be above 0 and at most " + MAX_PARTITIONS);
    require(standbys >= 0, "--standbys must be 0 or more");
    require(
        storeMib >= LEAST_STORE_MIB,
        "--store-memory must be at least " + LEAST_STORE_MIB + " (MiB)");
    require(!stallAfter.isZero(), "--stall-after must be above 0");
    require(
        expireAfter == null || !expireAfter.isZero(),
        "--expire-after must be above 0; leave it out to keep jobs");
    return new MergePolicy(
        partitions,
        standbys,
        storeMib,
        stallAfter,
        expireAfter,
        !noHistory,
        publishPaths,
        MergePolicy.DEFAULT.checkpointWithin());
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new BadInputException(otherwise);
    }
  }
}
