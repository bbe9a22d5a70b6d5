package io.rankgrove.intake;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Records on their way to the merger. Both futures complete on threads that must not be blocked.
 *
 * @param stored completes when Kafka has them all
 * @param report completes after that, once they are merged or the sender's patience has run out
 */
public record Submission(CompletableFuture<?> stored, CompletableFuture<IntakeReport> report) {
  public static final Submission EMPTY = done(IntakeReport.EMPTY);

  public static Submission done(IntakeReport report) {
    return new Submission(completedFuture(report), completedFuture(report));
  }

  public Submission plus(Submission later) {
    return new Submission(
        CompletableFuture.allOf(stored, later.stored),
        report.thenCombine(later.report, IntakeReport::plus));
  }

  /** Waits for the report, and throws what kept the records from being stored. */
  public IntakeReport awaitReport() {
    try {
      return report.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
