package io.rankgrove.cli.internal.options;

import io.rankgrove.cli.internal.FromEnvironment;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.internal.alerts.AlertThresholds;
import io.rankgrove.server.alerts.AlertSettings;
import io.rankgrove.server.alerts.WebhookAddress;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The mixin of {@code serve} for when alerts are raised, and where they are posted. */
@FromEnvironment
public final class AlertOptions {

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(
      names = "--straggler-ratio",
      paramLabel = "X",
      description =
          "A straggler works so many times as long as the median rank (default: ${DEFAULT-VALUE}).")
  private double stragglerRatio = AlertThresholds.DEFAULT.stragglerRatio();

  @Option(
      names = "--straggler-after",
      paramLabel = "TIME",
      description = "For how long it must do so (default: 15s).")
  private Duration stragglerAfter = AlertThresholds.DEFAULT.stragglerAfter();

  @Option(
      names = "--held-up-after",
      paramLabel = "TIME",
      description = "The wait in one call after which a job is held up by a rank (default: 30s).")
  private Duration heldUpAfter = AlertThresholds.DEFAULT.heldUpAfter();

  @Option(
      names = "--hung-after",
      paramLabel = "TIME",
      description = "The wait of all ranks after which a job is hung (default: 30s).")
  private Duration hungAfter = AlertThresholds.DEFAULT.hungAfter();

  @Option(
      names = "--silent-after",
      paramLabel = "TIME",
      description = "The silence of a rank that raises an alert (default: half of --stall-after).")
  private @Nullable Duration silentAfter;

  @Option(
      names = "--webhook",
      paramLabel = "URL",
      description =
          "Post each alert there as JSON. If it holds a secret, prefer RANKGROVE_WEBHOOK.")
  private @Nullable String webhook;

  @Option(names = "--webhook-file", paramLabel = "FILE", description = "Read that URL from a file.")
  private @Nullable Path webhookFile;

  public AlertSettings settings(Duration stallAfter) {
    if (!(stragglerRatio > 1) || Double.isInfinite(stragglerRatio)) {
      throw new BadInputException("--straggler-ratio must be above 1, such as 1.5");
    }
    String url = Credentials.secret(command, "--webhook", webhook, webhookFile);
    return new AlertSettings(
        new AlertThresholds(
            stragglerRatio,
            aboveZero("--straggler-after", stragglerAfter),
            aboveZero("--held-up-after", heldUpAfter),
            aboveZero("--hung-after", hungAfter),
            silentAfter == null
                ? stallAfter.dividedBy(2)
                : aboveZero("--silent-after", silentAfter)),
        url == null ? null : WebhookAddress.of(url));
  }

  private static Duration aboveZero(String option, Duration given) {
    if (given.isZero()) {
      throw new BadInputException(option + " must be above 0");
    }
    return given;
  }
}
