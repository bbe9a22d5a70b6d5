package io.rankgrove.intake;

import io.rankgrove.client.internal.Delivery;
import io.rankgrove.client.internal.DeliveryReport;
import io.rankgrove.client.internal.ReceiptedProducer;
import io.rankgrove.schemas.KafkaSettings;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Delivers straight to Kafka. */
public final class KafkaIntake implements Intake, AutoCloseable {
  private final ReceiptedProducer courier;

  private KafkaIntake(ReceiptedProducer courier) {
    this.courier = courier;
  }

  public static KafkaIntake connect(KafkaSettings kafka) {
    return new KafkaIntake(ReceiptedProducer.connect(kafka));
  }

  @Override
  public IntakeReport deliver(byte[] records, Duration patience) {
    return submit(RecordBody.separate(records), patience).awaitReport();
  }

  /** Blocks only while Kafka's producer does. */
  public Submission submit(List<byte[]> records, Duration patience) {
    Delivery delivery = patience.isZero() ? courier.openWithoutReceipts() : courier.open();
    try {
      records.forEach(delivery::send);
    } catch (RuntimeException e) {
      delivery.close();
      throw e;
    }
    CompletableFuture<Void> stored = delivery.stored();
    IntakeReport unanswered = IntakeReport.unanswered(records.size());
    CompletableFuture<IntakeReport> report =
        patience.isZero()
            ? stored.thenApply(unused -> unanswered)
            : delivery.merged(patience).thenApply(KafkaIntake::report);
    return new Submission(stored, report.whenComplete((result, failure) -> delivery.close()));
  }

  @Override
  public void close() {
    courier.close();
  }

  private static IntakeReport report(DeliveryReport merged) {
    return new IntakeReport(
        merged.applied(),
        merged.repeated(),
        merged.rejected(),
        merged.pending(),
        merged.removedEarlier(),
        merged.outdated(),
        merged.rejections().stream()
            .map(r -> new IntakeReport.Rejected(r.job(), r.rank(), r.reason(), r.message()))
            .toList());
  }
}
