package io.rankgrove.server.routes;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.rankgrove.intake.Intake;
import io.rankgrove.intake.IntakeReport;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Takes fragments from senders that do not talk to Kafka. */
public final class IntakeRoutes implements Routes {
  private final Capacity asSent = new Capacity(4 * Intake.MAX_BYTES);

  /** Taken after the other and never before, so that requests cannot wait for each other. */
  private final Capacity converted = new Capacity(4 * Intake.MAX_BYTES);

  private final Intake intake;

  public IntakeRoutes(Intake intake) {
    this.intake = intake;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.post("/api/v1/fragments", this::receive);
  }

  static HttpStatus status(IntakeReport report) {
    return report.pending() > 0 ? HttpStatus.ACCEPTED : HttpStatus.OK;
  }

  private void receive(Context request) throws IOException, InterruptedException {
    Requests.checkNames(request, List.of("wait", "timeout"));
    Duration patience = Requests.patience(request);
    Requests.checkEncoding(request);
    long declared = request.req().getContentLengthLong();
    RecordBody.checkSize(declared, "the body");
    try (Capacity.Claim claim = asSent.claim(declared < 0 ? Intake.MAX_BYTES : (int) declared)) {
      byte[] body = request.bodyInputStream().readNBytes(Intake.MAX_BYTES + 1);
      RecordBody.checkSize(body.length, "the body");
      claim.shrinkTo(body.length);
      IntakeReport report =
          RecordBody.isPlain(body) ? intake.deliver(body, patience) : convert(body, patience);
      request.status(status(report)).json(report);
    }
  }

  private IntakeReport convert(byte[] body, Duration patience) throws InterruptedException {
    // The unpacked body and its records may each be of the greatest size.
    try (Capacity.Claim claim = converted.claim(2 * Intake.MAX_BYTES)) {
      byte[] records = RecordBody.toPlain(body);
      claim.shrinkTo(records.length);
      return intake.deliver(records, patience);
    }
  }
}
