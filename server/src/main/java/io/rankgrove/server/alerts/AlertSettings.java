package io.rankgrove.server.alerts;

import io.rankgrove.model.internal.alerts.AlertThresholds;
import org.jspecify.annotations.Nullable;

/** When a server raises alerts, and where it posts them. */
public record AlertSettings(AlertThresholds thresholds, @Nullable WebhookAddress webhook) {

  public static final AlertSettings DEFAULT = new AlertSettings(AlertThresholds.DEFAULT, null);
}
