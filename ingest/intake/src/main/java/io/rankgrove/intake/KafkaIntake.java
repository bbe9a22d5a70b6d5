package io.rankgrove.intake;

import io.rankgrove.client.internal.Delivery;
import io.rankgrove.client.internal.DeliveryReport;
import io.rankgrove.client.internal.ReceiptedProducer;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.internal.InputRecords;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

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
    List<byte[]> separate = separate(records);
    try (Delivery delivery = patience.isZero() ? courier.openWithoutReceipts() : courier.open()) {
      separate.forEach(delivery::send);
      delivery.awaitStored();
      return patience.isZero()
          ? IntakeReport.unanswered(separate.size())
          : report(delivery.awaitMerged(patience));
    }
  }

  @Override
  public void close() {
    courier.close();
  }

  private static List<byte[]> separate(byte[] records) {
    List<byte[]> separate = new ArrayList<>();
    ByteBuffer rest = ByteBuffer.wrap(records);
    while (rest.hasRemaining()) {
      int start = rest.position();
      try {
        byte[] record = InputRecords.next(rest);
        InputRecords.checkSize(record);
        separate.add(record);
      } catch (InvalidFragmentException e) {
        throw new BadInputException(
            "nothing was stored, because of record %s at byte %s: %s"
                .formatted(separate.size() + 1, start, e.getMessage()),
            e);
      }
    }
    return separate;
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
