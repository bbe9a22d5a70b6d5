package io.rankgrove.cli.internal.service;

import io.rankgrove.cli.internal.ClusterOptions;
import io.rankgrove.model.Limits;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.Topics;

/** How a {@link Service} runs. It embeds a broker unless the cluster's options name one. */
public record ServiceSettings(
    Network network, ClusterOptions cluster, MergerOptions merging, Limits limits) {
  /** Refuses wrong options before anything has started. */
  public ServiceSettings {
    merging.check();
    KafkaSettings unused = cluster.settings("", Topics.DEFAULT);
  }

  /** The embedded broker and the defaults, on free loopback ports. */
  static ServiceSettings onFreePorts(MergerOptions merging) {
    return new ServiceSettings(
        Network.onFreePorts(), new ClusterOptions(), merging, Limits.DEFAULT);
  }
}
