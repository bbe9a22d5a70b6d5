package io.rankgrove.server.backend;

import io.rankgrove.model.Limits;
import io.rankgrove.server.pressure.PacedIntake;
import io.rankgrove.server.pressure.SpillSpace;

/** What the routes work on. */
public record Backend(
    Jobs jobs,
    PacedIntake intake,
    SpillSpace spill,
    Limits limits,
    ClusterAccess cluster,
    ServerMetrics metrics) {}
