package io.rankgrove.model.scaling.internal;

import io.rankgrove.model.internal.read.JobData;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A run that is yet to be read.
 *
 * @param name what to call it in messages
 * @param named the parameters that its name gives, in that order; they overrule its own
 * @param metadata what is known of it besides its own
 * @param data may be asked more than once
 */
public record ScalingRun(
    String name, Map<String, String> named, Map<String, String> metadata, Supplier<JobData> data) {

  /** A run with nothing but the parameters that it has itself. */
  public ScalingRun(String name, Supplier<JobData> data) {
    this(name, Map.of(), Map.of(), data);
  }
}
