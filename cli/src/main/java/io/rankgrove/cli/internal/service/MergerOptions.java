package io.rankgrove.cli.internal.service;

import io.rankgrove.cli.internal.FromEnvironment;
import io.rankgrove.merge.internal.MergerSettings;
import io.rankgrove.merge.internal.Peers;
import io.rankgrove.merge.internal.topology.MergeListener;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limits;
import io.rankgrove.schemas.KafkaSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The mixin of {@code serve} for how jobs are merged and kept. Its defaults are also the demo's.
 */
@FromEnvironment
public final class MergerOptions {
  private static final int MAX_PARTITIONS = 1_024;
  private static final int LEAST_STORE_MIB = 16;

  @Option(
      names = "--partitions",
      paramLabel = "N",
      description = "Of the fragments topic, if it is new (default: ${DEFAULT-VALUE}).")
  private int partitions = 4;

  @Option(
      names = "--standbys",
      paramLabel = "N",
      description = "Warm copies of each partition on other instances (default: ${DEFAULT-VALUE}).")
  private int standbys;

  @Option(
      names = "--store-memory",
      paramLabel = "MIB",
      description = "RocksDB's memory, for all stores together (default: ${DEFAULT-VALUE}).")
  private int storeMib = 192;

  @Option(
      names = "--stall-after",
      paramLabel = "TIME",
      description = "The silence after which a job counts as stalled (default: 1m).")
  private Duration stallAfter = Duration.ofMinutes(1);

  @Option(
      names = "--expire-after",
      paramLabel = "TIME",
      description = "The silence after which a job is deleted (default: never).")
  private @Nullable Duration expireAfter;

  @Option(
      names = "--no-history",
      description = "Keep only totals, so that show --last has nothing to go by.")
  private boolean noHistory;

  public static MergerOptions withoutHistory() {
    MergerOptions options = new MergerOptions();
    options.noHistory = true;
    return options;
  }

  void check() {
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
  }

  Optional<Duration> expireAfter() {
    return Optional.ofNullable(expireAfter);
  }

  MergerSettings settings(
      KafkaSettings kafka,
      Path state,
      Limits limits,
      boolean ownBroker,
      Peers peers,
      MergeListener listener) {
    return new MergerSettings(
        kafka,
        state,
        limits,
        stallAfter,
        !noHistory,
        partitions,
        ownBroker,
        peers,
        standbys,
        (long) storeMib << 20,
        listener);
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new BadInputException(otherwise);
    }
  }
}
