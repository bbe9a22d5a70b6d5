package io.rankgrove.intake;

import io.rankgrove.model.internal.base.OperationFailedException;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Sends records again for as long as an intake is busy, and says why if that lasts. */
public final class PatientIntake implements Intake {
  /** A sender that is faster than the merger is refused now and then, which is no news. */
  private static final Duration SILENT_FOR = Duration.ofSeconds(3);

  private final Intake intake;
  private final Consumer<String> warnings;
  private final Future<?> stop;
  private final AtomicBoolean warned = new AtomicBoolean();

  /** Once {@code stop} is done, it fails when a delivery has been refused for three seconds. */
  public PatientIntake(Intake intake, Consumer<String> warnings, Future<?> stop) {
    this.intake = intake;
    this.warnings = warnings;
    this.stop = stop;
  }

  @Override
  public IntakeReport deliver(byte[] records, Duration patience) throws InterruptedException {
    Duration paused = Duration.ZERO;
    while (true) {
      try {
        return intake.deliver(records, patience);
      } catch (IntakeBusyException busy) {
        paused = paused.plus(busy.pause());
        if (paused.compareTo(SILENT_FOR) > 0) {
          if (stop.isDone()) {
            throw new OperationFailedException(String.valueOf(busy.getMessage()), busy);
          }
          if (!warned.getAndSet(true)) {
            warnings.accept("waiting for the server, which says: " + busy.getMessage());
          }
        }
        Thread.sleep(busy.pause().toMillis());
      }
    }
  }
}
