package io.rankgrove.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.zip.GZIPOutputStream;

/** The shared service's answer to a POST, which by default has the Content-Type that curl gives. */
record Post(int status, JsonNode json) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  static Post to(String target, byte[] body, String... headers) throws Exception {
    return toUrl(SharedService.get().url() + "/api/v1" + target, body, headers);
  }

  /** The same for any server. */
  static Post toUrl(String url, byte[] body, String... headers) throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(HttpRequest.BodyPublishers.ofByteArray(body));
    for (int i = 0; i < headers.length; i += 2) {
      request.setHeader(headers[i], headers[i + 1]);
    }
    HttpResponse<byte[]> reply =
        HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    // Other tests share the service, and may have filled its backlog.
    if (reply.statusCode() == 429) {
      Thread.sleep(250);
      return toUrl(url, body, headers);
    }
    return new Post(reply.statusCode(), new ObjectMapper().readTree(reply.body()));
  }

  /** Sends each file under the last part of its name, as curl does. */
  static Post form(String target, Map<String, byte[]> files) throws Exception {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    files.forEach(
        (name, content) -> {
          body.writeBytes(
              "--cut\r\nContent-Disposition: form-data; name=\"file\"; filename=\"%s\"\r\n\r\n"
                  .formatted(name.substring(name.lastIndexOf('/') + 1))
                  .getBytes(UTF_8));
          body.writeBytes(content);
          body.writeBytes("\r\n".getBytes(UTF_8));
        });
    body.writeBytes("--cut--\r\n".getBytes(UTF_8));
    return to(target, body.toByteArray(), "Content-Type", "multipart/form-data; boundary=cut");
  }

  static byte[] gzip(byte[] content) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(content);
    }
    return packed.toByteArray();
  }

  /** Asserts that the merger dealt with it all and rejected nothing. */
  int applied() {
    assertThat(status).as("%s", json).isEqualTo(200);
    assertThat(json.get("rejections")).isEmpty();
    return json.get("applied").asInt();
  }

  String refusedWith(int expected) {
    assertThat(status).as("%s", json).isEqualTo(expected);
    return json.get("detail").asText();
  }
}
