package io.rankgrove.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.merge.internal.push.PushRegister;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limits;
import io.rankgrove.schemas.FragmentCodec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A {@link TestApi} that merges what Pyroscope's routes store, and a client of those. */
final class PushedJobs implements AutoCloseable {
  static final String PUSH = "/push.v1.PusherService/Push";

  /** Tests give times in seconds after this. */
  static final long EPOCH = 1_790_000_000;

  /** When every push arrives. */
  static final long ARRIVAL = 1_000;

  final TestApi api;

  /** What the merger has made of the pushes. */
  final List<Fragment> placed = new ArrayList<>();

  private final Map<String, Map<String, String>> registers = new HashMap<>();
  private HttpClient client = newConnection();

  PushedJobs(Limits limits) throws IOException {
    api = new TestApi(limits);
  }

  static HttpClient newConnection() {
    return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  }

  static long ns(long seconds) {
    return (EPOCH + seconds) * 1_000_000_000;
  }

  static String ingest(String name, long from, long until) {
    return "/ingest?name=%s&from=%s&until=%s"
        .formatted(URLEncoder.encode(name, UTF_8), EPOCH + from, EPOCH + until);
  }

  PushedJobs over(HttpClient connection) {
    client = connection;
    return this;
  }

  HttpResponse<String> post(String target, byte[] body, String... headers) throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + api.port() + target))
            .POST(HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)));
    for (int i = 0; i < headers.length; i += 2) {
      request.header(headers[i], headers[i + 1]);
    }
    return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  /** Posts what must be taken, and merges it. */
  HttpResponse<String> send(String target, byte[] body, String... headers) throws Exception {
    HttpResponse<String> reply = post(target, body, headers);
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    while (!api.stored.isEmpty()) {
      Fragment pushed = FragmentCodec.decode(api.stored.remove());
      Map<String, String> texts = registers.computeIfAbsent(pushed.job(), job -> new HashMap<>());
      List<Fragment> fragments =
          new PushRegister(texts::get, (key, text) -> texts.compute(key, (k, earlier) -> text))
              .place(pushed, ns(ARRIVAL) / 1_000_000);
      fragments.forEach(api::add);
      placed.add(fragments.get(fragments.size() - 1));
    }
    return reply;
  }

  /** A second of CPU time for each hundred samples. */
  void folded(String name, long from, long until, int samples, String... headers) throws Exception {
    send(ingest(name, from, until), ("main;work " + samples).getBytes(UTF_8), headers);
  }

  /** Each call has another boundary, as a retry has. */
  void form(String target, Map<String, byte[]> fields) throws Exception {
    String boundary = "cut" + placed.size();
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    fields.forEach(
        (name, content) -> {
          String head = "--%s\r\nContent-Disposition: form-data; name=\"%s\"\r\n\r\n";
          body.writeBytes(head.formatted(boundary, name).getBytes(UTF_8));
          body.writeBytes(Pprof.join(content, "\r\n".getBytes(UTF_8)));
        });
    body.writeBytes(("--" + boundary + "--\r\n").getBytes(UTF_8));
    send(target, body.toByteArray(), "Content-Type", "multipart/form-data; boundary=" + boundary);
  }

  /** A metric's sum for each rank that has it, to the thousandth. */
  Map<Integer, Double> totals(String job, String metric) throws Exception {
    Map<Integer, Double> totals = new TreeMap<>();
    for (JsonNode row : get(job + "/frame?format=json").get("rows")) {
      JsonNode value = row.get("values").path(metric);
      if (value.isNumber()) {
        totals.merge(row.get("rank").asInt(), value.asDouble(), Double::sum);
      }
    }
    totals.replaceAll((rank, total) -> Math.round(total * 1e3) / 1e3);
    return totals;
  }

  JsonNode get(String jobAndRest) throws Exception {
    HttpResponse<String> reply = api.get("/api/v1/jobs/" + jobAndRest);
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    return TestApi.json(reply);
  }

  @Override
  public void close() {
    api.close();
  }
}
