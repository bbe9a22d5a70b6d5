package io.rankgrove.server.routes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.UnsupportedMediaTypeResponse;
import io.rankgrove.intake.Intake;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.intake.RecordBody;
import io.rankgrove.intake.Submission;
import io.rankgrove.intake.TooLargeException;
import io.rankgrove.intake.UploadDirectory;
import io.rankgrove.intake.pyroscope.IngestRequest;
import io.rankgrove.intake.pyroscope.PushOrigin;
import io.rankgrove.intake.pyroscope.PushRequest;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limits;
import io.rankgrove.server.access.Permission;
import io.rankgrove.server.backend.Backend;
import io.rankgrove.server.pressure.Capacity;
import io.rankgrove.server.pressure.Futures;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Takes what Pyroscope's agents send. Success is always 200, the only status that all accept. */
public final class PyroscopeRoutes implements Routes {
  /** A call in the Connect protocol, which has its own form of errors. */
  public static final String PUSH_PATH = "/push.v1.PusherService/Push";

  private static final String JSON = "application/json";
  private static final String PROTOBUF = "application/proto";
  private static final int READ_AT_ONCE = 4;

  /** Long enough to tell an agent of a rejection, and well within the 10 s that it waits. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final Capacity reading = Capacity.ofIntake(READ_AT_ONCE);
  private final Capacity heapBytes = Capacity.ofIntake(4 * Intake.MAX_BYTES);
  private final Backend backend;
  private final Limits readingLimits;

  private interface BodyReader {
    List<byte[]> records(RequestBody body, UploadDirectory directory) throws IOException;
  }

  public PyroscopeRoutes(Backend backend) {
    this.backend = backend;
    readingLimits = UploadDirectory.readingLimits(backend.limits());
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.post("/ingest", this::ingest, Permission.SEND);
    routes.post(PUSH_PATH, this::push, Permission.SEND);
  }

  private void ingest(Context request) {
    IngestRequest ingest =
        new IngestRequest(Requests.query(request), originOf(request), readingLimits);
    receive(request, (body, directory) -> ingest.records(parts(request, body, directory)));
  }

  private void push(Context request) {
    String type = header(request, Header.CONTENT_TYPE).split(";", 2)[0].strip();
    boolean isJson = type.equalsIgnoreCase(JSON);
    if (!isJson && !type.equalsIgnoreCase(PROTOBUF)) {
      throw new UnsupportedMediaTypeResponse(
          "the Content-Type is '%s'; send %s or %s, in the Connect protocol and not as gRPC"
              .formatted(type, PROTOBUF, JSON));
    }
    request.contentType(isJson ? JSON : PROTOBUF).result((isJson ? "{}" : "").getBytes(UTF_8));
    receive(
        request,
        (body, directory) -> {
          directory.store(IngestRequest.BODY, body);
          return new PushRequest(directory, originOf(request), readingLimits)
              .records(directory.latest(), isJson);
        });
  }

  /** Java's agent sends its form without a length, so the size is checked as it arrives. */
  private void receive(Context request, BodyReader reader) {
    SendingRoutes.checkEncoding(request);
    Replies.after(
        request,
        () ->
            Futures.using(
                    RequestBody.receive(
                        request,
                        backend.spill(),
                        bytes -> UploadDirectory.checkSize(bytes, backend.limits())),
                    body -> reading.run(() -> read(body, reader)))
                .thenCompose(this::store)
                .thenCompose(Submission::report)
                .thenAccept(PyroscopeRoutes::passOnRejection));
  }

  private List<byte[]> read(RequestBody body, BodyReader reader) throws IOException {
    Uploads.requireRoomFor(body.size(), backend);
    try (UploadDirectory directory = new UploadDirectory("the push")) {
      try {
        return reader.records(body, directory);
      } catch (TooLargeException e) {
        throw e;
      } catch (BadInputException e) {
        throw UploadDirectory.refusal(e, directory::reword, backend.limits());
      }
    }
  }

  /** Completes once Kafka has the records, so that the wait for the merger holds none of them. */
  private CompletableFuture<Submission> store(List<byte[]> records) {
    if (records.isEmpty()) {
      return CompletableFuture.completedFuture(Submission.EMPTY);
    }
    long bytes = records.stream().mapToLong(record -> record.length).sum();
    RecordBody.checkSize(bytes, "the profile, once it is read,");
    return Futures.using(
        heapBytes.claim((int) bytes),
        heap -> {
          Submission sent = backend.intake().submit(records, PATIENCE);
          return sent.stored().thenApply(stored -> sent);
        });
  }

  private static void passOnRejection(IntakeReport report) {
    if (!report.rejections().isEmpty()) {
      throw new BadInputException(
          "the merger rejected the profile: " + report.rejections().get(0).message());
    }
  }

  private static Map<String, Path> parts(
      Context request, RequestBody body, UploadDirectory directory) throws IOException {
    if (!request.isMultipartFormData()) {
      directory.store(IngestRequest.BODY, body);
      return Map.of(IngestRequest.BODY, directory.latest());
    }
    try (Form form = new Form(request, body)) {
      return form.storeFields(IngestRequest.FIELDS, directory);
    }
  }

  /** The forwarded address only tells senders apart, so it needs no trust. */
  private static PushOrigin originOf(Context request) {
    String program = header(request, Header.USER_AGENT);
    String forwarded = header(request, Header.X_FORWARDED_FOR).split(",", 2)[0].strip();
    String address = request.req().getRemoteAddr();
    return forwarded.isEmpty()
        ? new PushOrigin(address, address + " " + request.req().getRemotePort(), program)
        : new PushOrigin(forwarded, "", program);
  }

  private static String header(Context request, String name) {
    return Objects.toString(request.header(name), "");
  }
}
