package io.rankgrove.cli.internal.watch;

import io.rankgrove.cli.internal.CommandFailedException;
import io.rankgrove.cli.internal.Failures;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.client.UnreachableException;
import io.rankgrove.query.internal.http.Intake;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends what is new in a directory, pass by pass. Used by one thread. */
public final class Watch {
  private final Settings settings;
  private final Intake intake;
  private final InstantSource clock;
  private final Journal journal;
  private final Segments segments;

  /**
   * What to follow.
   *
   * @param job where everything goes; null leaves that to each file
   * @param patience how long a request waits for the merger
   */
  public record Settings(Path directory, @Nullable String job, Duration patience) {}

  public Watch(Settings settings, Intake intake, InstantSource clock, Terminal terminal) {
    this.settings = settings;
    this.intake = intake;
    this.clock = clock;
    journal = new Journal(terminal);
    segments = new Segments(settings.job(), journal);
  }

  /** A pass that leaves to the next whatever an absent server or directory prevents. */
  public void pass() throws InterruptedException {
    try {
      pass(false);
      journal.passed();
    } catch (IOException | CommandFailedException | UnreachableException e) {
      journal.waiting(Failures.describe(e));
    }
  }

  /** A pass that leaves nothing for later. Sums up all passes, and returns the exit code. */
  public int lastPass() throws IOException, InterruptedException {
    pass(true);
    return journal.conclude();
  }

  private void pass(boolean last) throws IOException, InterruptedException {
    Instant now = clock.instant();
    List<Listing.Entry> files =
        Listing.of(
            settings.directory(),
            failure -> journal.problem(String.valueOf(failure), Failures.describe(failure)));
    Batch batch = new Batch(intake, settings.patience(), journal::add);
    segments.forward(files.stream().filter(Segments::isSegment).toList(), batch, now, last);
  }
}
