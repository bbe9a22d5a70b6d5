package io.rankgrove.server.http;

import static io.rankgrove.server.http.TestApi.json;
import static io.rankgrove.server.http.TestApi.problem;
import static io.rankgrove.views.frame.Shows.thread;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Shape;
import io.rankgrove.testing.Fragments;
import io.rankgrove.views.Views;
import io.rankgrove.views.api.AnswerHeaders;
import io.rankgrove.views.option.Option;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FrameRoutesTest {
  private static final String FRAME = "/api/v1/jobs/a/frame?";
  private static final int MORE_THAN_SOCKETS_BUFFER = 16 << 20;
  private static TestApi api;

  @BeforeAll
  static void start() throws IOException {
    api =
        new TestApi(
            Limits.DEFAULT
                .with(Limit.FRAME_VALUES, 1_000)
                .with(Limit.REPLY_BYTES, 50_000)
                .with(Limit.UPLOAD_BYTES, 10_000));
    api.add(
        thread(0, 0, "f=1").job("a").rankCount(3).build(),
        thread(1, 0, "f=4").job("a").build(),
        thread(0, 0, "f=2").job("b").build(),
        Fragments.tree(300, node -> node - 1).job("deep").build(),
        Fragments.tree(300, node -> Shape.ROOT).job("wide").build(),
        Fragments.tree(300, node -> Shape.ROOT).job("wide").rank(1).build());
  }

  @AfterAll
  static void stop() {
    api.close();
  }

  @Test
  void stepsApplyInTheOrderOfTheQuery() throws Exception {
    assertThat(api.get(FRAME + "reduce=max&minus=job:b&format=folded").body()).isEqualTo("f 2\n");
    assertThat(api.get(FRAME + "minus=job:b&reduce=max&format=folded").body()).isEqualTo("f 4\n");
  }

  @Test
  void aFormatWithoutRoomForWarningsGetsThemInAHeader() throws Exception {
    HttpResponse<String> reply = api.get(FRAME + "format=csv");

    assertThat(reply.headers().firstValue("Content-Type").orElseThrow()).startsWith("text/csv");
    assertThat(reply.headers().allValues(AnswerHeaders.WARNING))
        .containsExactly("no data from rank 2");
  }

  @Test
  void anOperandIsNeverAPathOnTheServer(@TempDir Path directory) throws Exception {
    Path profile =
        Files.writeString(directory.resolve("p.json"), api.get(FRAME + "format=hatchet").body());
    String path = URLEncoder.encode(profile.toString(), UTF_8);

    assertThat(problem(api.get(FRAME + "minus=" + path), 400)).contains("job:NAME", "upload:PART");
    assertThat(problem(api.send("POST", "/api/v1/frame?source=" + path, new byte[0]), 400))
        .contains("upload:PART");
  }

  @Test
  void aSecondSourceIsRefusedAndNotIgnored() throws Exception {
    for (String route : List.of("frame", "ranks", "timeline")) {
      String target = "/api/v1/" + route + "?source=job:a&source=job:b";
      assertThat(problem(api.send("POST", target, new byte[0]), 400)).contains("takes one");
    }
  }

  @Test
  void mistakesAreNamed() throws Exception {
    assertThat(problem(api.get(FRAME + "colapse=all"), 400)).contains("'colapse'", "collapse");
    assertThat(problem(api.get(FRAME + "metric=%ff"), 400)).contains("UTF-8");
    assertThat(problem(api.get(FRAME + "metric=tiem"), 400)).contains("time (inc)");
    assertThat(problem(api.get(FRAME + "minus=job:c"), 404)).contains("'c'");
  }

  @Test
  void tooManyValuesAreRefusedWithAdviceThatWorks() throws Exception {
    assertThat(problem(api.get("/api/v1/jobs/wide/frame?format=csv"), 422)).contains("--collapse");
    assertThat(api.get("/api/v1/jobs/wide/frame?format=csv&collapse=all").body()).hasLineCount(301);
  }

  @Test
  void aReplyThatPathsMakeTooLargeIsRefusedAndTheServerGoesOn() throws Exception {
    assertThat(problem(api.get("/api/v1/jobs/deep/frame?format=json"), 422))
        .contains("--where", "reply-bytes");
    assertThat(api.get("/api/v1/jobs/deep/frame?format=tree&depth=5&no-header").body())
        .hasLineCount(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/api/v1/frame?source=upload:p", "/api/v1/jobs/a/profiles"})
  void anUploadPastTheLimitIsRefusedInWordsThatItsSenderGets(String target) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write("main;solve 1\n".repeat(2_000).getBytes(UTF_8));
    }

    assertThat(refusalOfUpload(target, new byte[MORE_THAN_SOCKETS_BUFFER]))
        .contains("limit of 10,000", "--limit upload-bytes");
    assertThat(refusalOfUpload(target, packed.toByteArray()))
        .contains("p.folded", "--limit upload-bytes");
  }

  @Test
  void aBrokenFormIsRefusedByName() throws IOException {
    HttpURLConnection connection = openForm("/api/v1/frame?source=upload:p");
    try (OutputStream body = connection.getOutputStream()) {
      body.write("no form".getBytes(UTF_8));
    }

    assertThat(connection.getResponseCode()).isEqualTo(400);
    assertThat(connection.getErrorStream()).asString(UTF_8).contains("no sound multipart");
  }

  @Test
  void aPartThatACommandNumberedGoesByItsFilesName() throws Exception {
    HttpURLConnection connection =
        openForm("/api/v1/diff?base=upload:1-d_p.folded&new=upload:1-d_p.folded&format=table");
    try (OutputStream body = connection.getOutputStream()) {
      String head = "--end\r\nContent-Disposition: form-data; name=1-d_p.folded; filename=p.folded";
      body.write((head + "\r\n\r\nmain 1\n\r\n--end--\r\n").getBytes(UTF_8));
    }

    assertThat(connection.getInputStream())
        .asString(UTF_8)
        .contains(" p.folded")
        .doesNotContain("upload");
  }

  private static HttpURLConnection openForm(String target) throws IOException {
    HttpURLConnection connection =
        (HttpURLConnection)
            URI.create("http://127.0.0.1:" + api.port() + target).toURL().openConnection();
    connection.setDoOutput(true);
    connection.setRequestProperty("Content-Type", "multipart/form-data; boundary=end");
    return connection;
  }

  /** As the commands do, it sends all before it reads. */
  private static String refusalOfUpload(String target, byte[] file) throws IOException {
    HttpURLConnection connection = openForm(target);
    try (OutputStream body = connection.getOutputStream()) {
      body.write(
          "--end\r\nContent-Disposition: form-data; name=p; filename=p.folded\r\n\r\n"
              .getBytes(UTF_8));
      body.write(file);
      body.write("\r\n--end--\r\n".getBytes(UTF_8));
    }
    assertThat(connection.getResponseCode()).isEqualTo(413);
    try (InputStream problem = connection.getErrorStream()) {
      return new String(problem.readAllBytes(), UTF_8);
    }
  }

  @Test
  void theOpenApiDocumentHasEveryParameterAndField() throws Exception {
    JsonNode document = json(api.get("/api/v1/openapi.json"));

    assertThat(
            document
                .path("paths")
                .path("/api/v1/jobs/{name}/frame")
                .at("/get/parameters")
                .findValuesAsText("name"))
        .containsExactlyElementsOf(Views.FRAME.options().stream().map(Option::name).toList());
    assertThat(document.at("/components/schemas/Frame/properties").fieldNames())
        .toIterable()
        .containsAll(json(api.get(FRAME)).properties().stream().map(Map.Entry::getKey).toList());
  }
}
