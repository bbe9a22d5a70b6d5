package io.rankgrove.query.internal.http;

import io.javalin.config.RoutesConfig;
import io.javalin.http.ContentTooLargeResponse;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.http.TooManyRequestsResponse;
import io.rankgrove.model.BadInputException;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Takes fragments from senders that do not talk to Kafka. */
final class IntakeRoutes implements Routes {
  private static final int BYTES_AT_ONCE = 4 * Intake.MAX_BYTES;
  private static final int WAIT_SECONDS = 5;

  private final Semaphore room = new Semaphore(BYTES_AT_ONCE, true);
  private final Intake intake;

  IntakeRoutes(Intake intake) {
    this.intake = intake;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.post("/api/v1/fragments", this::receive);
  }

  private void receive(Context request) throws IOException, InterruptedException {
    Duration timeout = Requests.timeout(request);
    Duration patience = Requests.flag(request, "wait", false) ? timeout : Duration.ZERO;
    long declared = request.req().getContentLengthLong();
    checkSize(declared);
    int bytes = declared < 0 ? Intake.MAX_BYTES : (int) declared;
    if (!room.tryAcquire(bytes, WAIT_SECONDS, TimeUnit.SECONDS)) {
      throw new TooManyRequestsResponse(
          "the server is taking in all it can; nothing was stored, so send it again soon");
    }
    try {
      IntakeReport report = intake.deliver(body(request), patience);
      request.status(report.pending() > 0 ? HttpStatus.ACCEPTED : HttpStatus.OK).json(report);
    } finally {
      room.release(bytes);
    }
  }

  private static void checkSize(long bytes) {
    if (bytes > Intake.MAX_BYTES) {
      throw new ContentTooLargeResponse(
          String.format(
              Locale.ROOT,
              "the body is past the limit of %,d bytes; spread the records over several requests",
              Intake.MAX_BYTES));
    }
  }

  private static byte[] body(Context request) throws IOException {
    byte[] body = request.bodyInputStream().readNBytes(Intake.MAX_BYTES + 1);
    checkSize(body.length);
    if (body.length == 0) {
      throw new BadInputException("the body is empty; send records in single-object encoding");
    }
    return body;
  }
}
