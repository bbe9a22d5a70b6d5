package io.rankgrove.query.internal.http;

import io.rankgrove.model.Limits;

/** What the routes work on. */
public record Backend(
    Jobs jobs, Intake intake, Limits limits, ClusterAccess installation, ServerMetrics metrics) {}
