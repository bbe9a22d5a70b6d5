package io.rankgrove.cli.internal.service;

import io.rankgrove.merge.internal.MergerSettings;
import io.rankgrove.model.Limits;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link Service} runs. A port of 0 is any free one.
 *
 * @param kafkaPort the embedded broker's
 * @param outsideBootstrap a cluster to use instead of the embedded broker
 * @param stallAfter the silence after which an incomplete job counts as stalled
 * @param partitions of the fragments topic, if it has to be created
 */
public record ServiceSettings(
    InetSocketAddress http,
    int kafkaPort,
    @Nullable String outsideBootstrap,
    Limits limits,
    Duration stallAfter,
    int partitions) {

  /** The embedded broker and the defaults, on free loopback ports. */
  public static ServiceSettings onFreePorts() {
    return new ServiceSettings(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
        0,
        null,
        Limits.DEFAULT,
        MergerSettings.DEFAULT_STALL_AFTER,
        MergerSettings.DEFAULT_PARTITIONS);
  }
}
