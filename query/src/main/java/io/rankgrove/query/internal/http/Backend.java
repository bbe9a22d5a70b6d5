package io.rankgrove.query.internal.http;

import io.rankgrove.model.Limits;
import java.util.function.Supplier;

/**
 * What the routes work on.
 *
 * @param bootstrap gives the address of Kafka, which may be known only after the start
 */
public record Backend(Jobs jobs, Intake intake, Limits limits, Supplier<String> bootstrap) {}
