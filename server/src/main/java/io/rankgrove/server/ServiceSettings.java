package io.rankgrove.server;

import io.rankgrove.model.Limits;
import io.rankgrove.server.alerts.AlertSettings;

/** How a {@link Service} runs. It embeds a broker unless the cluster names one. */
public record ServiceSettings(
    Network network,
    KafkaCluster cluster,
    MergePolicy merging,
    Limits limits,
    AlertSettings alerts) {}
