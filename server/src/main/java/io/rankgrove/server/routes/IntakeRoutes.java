package io.rankgrove.server.routes;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.rankgrove.intake.Intake;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.intake.RecordBody;
import io.rankgrove.server.access.Caller;
import io.rankgrove.server.access.DeletionLog;
import io.rankgrove.server.access.Permission;
import io.rankgrove.views.option.Option;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Takes fragments from senders that do not talk to Kafka. */
public final class IntakeRoutes implements Routes {
  private static final String PATH = "/api/v1/fragments";
  private static final List<Option<?>> OPTIONS = List.of(Requests.WAIT, Requests.TIMEOUT);

  private final Capacity asSent = Capacity.ofIntake(4 * Intake.MAX_BYTES);

  /** Taken after the other and never before, so that requests cannot wait for each other. */
  private final Capacity converted = Capacity.ofIntake(4 * Intake.MAX_BYTES);

  private final Intake intake;

  public IntakeRoutes(Intake intake) {
    this.intake = intake;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.post(PATH, this::receive, Permission.SEND);
  }

  @Override
  public void describe(OpenApiDocument document) throws IOException {
    Routes.super.describe(document);
    document.addOptions(PATH, "post", OPTIONS);
  }

  static HttpStatus status(IntakeReport report) {
    return report.pending() > 0 ? HttpStatus.ACCEPTED : HttpStatus.OK;
  }

  private void receive(Context request) throws IOException, InterruptedException {
    Duration patience = Requests.patience(Requests.arguments(request, OPTIONS));
    Requests.checkEncoding(request);
    long declared = request.req().getContentLengthLong();
    RecordBody.checkSize(declared, "the body");
    try (Capacity.Claim claim = asSent.claim(declared < 0 ? Intake.MAX_BYTES : (int) declared)) {
      byte[] body = request.bodyInputStream().readNBytes(Intake.MAX_BYTES + 1);
      RecordBody.checkSize(body.length, "the body");
      claim.shrinkTo(body.length);
      IntakeReport report =
          RecordBody.isPlain(body)
              ? deliver(request, body, patience)
              : convert(request, body, patience);
      request.status(status(report)).json(report);
    }
  }

  private IntakeReport convert(Context request, byte[] body, Duration patience)
      throws InterruptedException {
    // The unpacked body and its records may each be of the greatest size.
    try (Capacity.Claim claim = converted.claim(2 * Intake.MAX_BYTES)) {
      byte[] records = RecordBody.toPlain(body);
      claim.shrinkTo(records.length);
      return deliver(request, records, patience);
    }
  }

  /** A deletion is a record like any other, but takes more than the permission to send. */
  private IntakeReport deliver(Context request, byte[] records, Duration patience)
      throws InterruptedException {
    for (String job : RecordBody.jobsDeletedBy(records)) {
      Caller.of(request).requireAny(Set.of(Permission.MANAGE));
      DeletionLog.requested(job, request);
    }
    return intake.deliver(records, patience);
  }
}
