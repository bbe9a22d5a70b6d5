package io.rankgrove.server.routes;

import io.javalin.http.Context;
import io.rankgrove.intake.Intake;
import io.rankgrove.intake.RecordBody;
import io.rankgrove.intake.Submission;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.server.access.Caller;
import io.rankgrove.server.access.DeletionLog;
import io.rankgrove.server.access.Permission;
import io.rankgrove.server.backend.Backend;
import io.rankgrove.server.pressure.Capacity;
import io.rankgrove.server.pressure.Futures;
import io.rankgrove.views.option.Arguments;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Takes fragments from senders that do not talk to Kafka. */
public final class IntakeRoutes extends SendingRoutes {
  /** A plain body of up to this size claims no heap. It still needs a place to be decoded. */
  private static final int SMALL_BYTES = 256 << 10;

  private static final int MARKER_BYTES = 16;
  private static final int DECODED_AT_ONCE = 16;

  private final Capacity heapBytes = Capacity.ofIntake(8 * Intake.MAX_BYTES);
  private final Capacity decoding = Capacity.ofIntake(DECODED_AT_ONCE);
  private final Backend backend;

  public IntakeRoutes(Backend backend) {
    super("/api/v1/fragments", List.of());
    this.backend = backend;
  }

  @Override
  CompletableFuture<?> receive(Context request, Arguments given, Duration patience) {
    return Futures.using(
            RequestBody.receive(
                request, backend.spill(), bytes -> RecordBody.checkSize(bytes, "the body")),
            body -> store(request, body, patience))
        .thenCompose(Submission::report)
        .thenAccept(report -> request.status(status(report)).json(report));
  }

  /** Completes once Kafka has the records, so that a wait for the merger holds none of them. */
  private CompletableFuture<Submission> store(
      Context request, RequestBody body, Duration patience) {
    return Futures.using(
        heapBytes.claim(heapToDecode(body)),
        heap ->
            decoding
                .run(() -> backend.intake().submit(decode(request, body, heap), patience))
                .thenCompose(sent -> sent.stored().thenApply(stored -> sent)));
  }

  private static int heapToDecode(RequestBody body) {
    try {
      // Once unpacked and once encoded as Avro, it may each time be of the greatest size.
      int converted = RecordBody.isPlain(body.peek(MARKER_BYTES)) ? 0 : 2 * Intake.MAX_BYTES;
      return heapFor((int) body.size() + converted);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int heapFor(int bytes) {
    return bytes <= SMALL_BYTES ? 0 : bytes;
  }

  /** A deletion is a record like any other, but takes more than the permission to send. */
  private static List<byte[]> decode(Context request, RequestBody body, Capacity.Claim heap)
      throws IOException {
    byte[] plain = RecordBody.toPlain(body.readAllBytes());
    List<byte[]> records = RecordBody.separate(plain);
    heap.shrinkTo(heapFor(plain.length));
    records.stream()
        .flatMap(record -> InputRecords.jobDeletedBy(record).stream())
        .distinct()
        .forEach(
            job -> {
              Caller.of(request).requireAny(Set.of(Permission.MANAGE));
              DeletionLog.requested(job, request);
            });
    return records;
  }
}
