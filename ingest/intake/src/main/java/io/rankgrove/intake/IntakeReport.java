package io.rankgrove.intake;

import io.rankgrove.client.internal.DeliveryReport;
import io.rankgrove.model.BadInputException;
import java.util.List;
import java.util.stream.Stream;

/** What became of delivered records, all of which are stored. The OpenAPI text has each field. */
public record IntakeReport(
    int applied,
    int repeated,
    int rejected,
    int pending,
    boolean removedEarlier,
    boolean outdated,
    List<Rejected> rejections) {
  public static final IntakeReport EMPTY = unanswered(0);

  /** Why one record was not merged. */
  public record Rejected(String job, int rank, String reason, String message) {}

  public static IntakeReport unanswered(int records) {
    return new IntakeReport(0, 0, 0, records, false, false, List.of());
  }

  /** For a deletion, after which nothing may be sent if it was refused. */
  public IntakeReport requireNoRejection() {
    if (!rejections.isEmpty()) {
      throw new BadInputException(rejections.get(0).message());
    }
    return this;
  }

  public IntakeReport plus(IntakeReport other) {
    return new IntakeReport(
        applied + other.applied,
        repeated + other.repeated,
        rejected + other.rejected,
        pending + other.pending,
        removedEarlier || other.removedEarlier,
        outdated || other.outdated,
        Stream.concat(rejections.stream(), other.rejections.stream())
            .limit(DeliveryReport.MAX_REJECTIONS)
            .toList());
  }
}
