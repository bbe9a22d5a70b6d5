package io.rankgrove.server.backend;

import io.rankgrove.intake.Intake;
import io.rankgrove.model.Limits;

/** What the routes work on. */
public record Backend(
    Jobs jobs, Intake intake, Limits limits, ClusterAccess cluster, ServerMetrics metrics) {}
