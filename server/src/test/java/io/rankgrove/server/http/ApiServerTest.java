package io.rankgrove.server.http;

import static io.rankgrove.server.http.TestApi.json;
import static io.rankgrove.server.http.TestApi.problem;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.intake.Intake;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limits;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.server.routes.Routes;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApiServerTest {
  private static TestApi api;

  @BeforeAll
  static void start() throws IOException {
    Routes failing =
        routes ->
            routes.get(
                "/fail/{kind}/{bytes}",
                request -> {
                  request
                      .outputStream()
                      .write(new byte[Integer.parseInt(request.pathParam("bytes"))]);
                  switch (request.pathParam("kind")) {
                    case "input" -> throw new BadInputException("no metric 'x'");
                    case "memory" -> throw new OutOfMemoryError();
                    default -> throw new IllegalStateException("secret");
                  }
                });
    api = new TestApi(HttpSettings.loopback(0), Limits.DEFAULT, List.of(failing));
  }

  @AfterAll
  static void stop() {
    api.close();
  }

  @Test
  void describesAJobWithItsMissingRanksAndCounters() throws Exception {
    Fragment fragment = Fragment.builder("run", "a", 0).rank(1).rankCount(3).host("n7").build();
    api.add(fragment, fragment);

    JsonNode job = json(api.get("/api/v1/jobs/run"));
    assertThat(job.path("state").asText()).isEqualTo("running");
    assertThat(job.path("missingRanks")).hasToString("[0,2]");
    assertThat(job.path("counters"))
        .hasToString("{\"received\":2,\"applied\":1,\"repeated\":1,\"rejected\":0}");
    assertThat(job.at("/ranks/0/host").asText()).isEqualTo("n7");
    assertThat(json(api.get("/api/v1/jobs")).findValuesAsText("job")).contains("run");
    assertThat(json(api.get("/api/v1/jobs/run?ranks=false")).has("ranks")).isFalse();
    assertThat(problem(api.get("/api/v1/jobs/rum"), 404)).contains("no job 'rum'", "run");

    JsonNode described =
        json(api.get("/api/v1/openapi.json")).at("/components/schemas/Job/properties");
    assertThat(job.fieldNames()).toIterable().containsExactlyElementsOf(described::fieldNames);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a b+c", "100%", "%2F", "a;b?c#d&e=f", "größe", "...", "{x}*"})
  void anyAllowedNameCanBeAskedForAndDeleted(String name) throws Exception {
    api.add(Fragment.builder(name, "a", 0).build());
    String path = "/api/v1/jobs/" + URLEncoder.encode(name, UTF_8).replace("+", "%20");

    assertThat(json(api.get(path)).path("job").asText()).isEqualTo(name);
    assertThat(api.send("DELETE", path, new byte[0]).statusCode()).isEqualTo(204);
    assertThat(problem(api.send("DELETE", path, new byte[0]), 404)).contains(name);
  }

  @Test
  void isLiveButNotReadyWhileTheMergerStarts() throws Exception {
    api.setReady(false);
    HttpResponse<String> starting = api.get("/health/ready");
    int live = api.get("/health/live").statusCode();
    int headReady = api.send("HEAD", "/health/ready", new byte[0]).statusCode();
    api.setReady(true);

    assertThat(headReady).isEqualTo(503);
    assertThat(live).isEqualTo(200);
    assertThat(problem(starting, 503)).contains("starting");
    assertThat(starting.headers().firstValue("Retry-After")).hasValue("1");
    assertThat(api.get("/health/ready").statusCode()).isEqualTo(200);
  }

  @Test
  void everyRefusalComesAsProblemDetails() throws Exception {
    assertThat(problem(api.get("/nowhere"), 404)).contains("/nowhere");
    assertThat(problem(api.get("/api/v1/jobs?q=" + "x".repeat(66_000)), 414)).contains("Long");
    assertThat(problem(api.get("/fail/input/10"), 400)).isEqualTo("no metric 'x'");
    assertThat(problem(api.get("/fail/memory/10"), 500)).contains("out of memory");
    assertThat(problem(api.get("/fail/bug/0"), 500)).contains("log").doesNotContain("secret");
    HttpResponse<String> wrongMethod = api.get("/api/v1/fragments");
    problem(wrongMethod, 405);
    assertThat(wrongMethod.headers().firstValue("Allow")).hasValue("POST");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/",
        "/web/lib/d3.min.js",
        "/health/live",
        "/health/ready",
        "/metrics",
        "/api/v1/kafka",
        "/api/v1/openapi.json",
        "/api/v1/alerts",
        "/api/v1/rejections",
        "/api/v1/jobs",
        "/api/v1/jobs/headed",
        "/api/v1/jobs/headed/export",
        "/api/v1/jobs/headed/frame?format=csv",
        "/api/v1/jobs/headed/frame?metric=absent",
        "/api/v1/jobs/headed/ranks",
        "/api/v1/diff?base=job:headed&new=job:headed",
        "/api/v1/jobs/absent/frame",
        "/api/v1/fragments"
      })
  void headAnswersAsGetDoesWithoutTheBody(String target) throws Exception {
    api.add(Fragments.of(Fragments.TIME, "main=1").job("headed").source("a").build());
    HttpResponse<String> get = api.get(target);
    HttpResponse<String> head = api.send("HEAD", target, new byte[0]);

    assertThat(head.statusCode()).isEqualTo(get.statusCode());
    assertThat(head.headers().allValues("Content-Type"))
        .isEqualTo(get.headers().allValues("Content-Type"));
    assertThat(head.headers().allValues("Content-Length")).doesNotContain("0");
    assertThat(head.body()).isEmpty();
  }

  @Test
  void aFailureInMidReplyBreaksTheConnectionInsteadOfEndingTheReply() {
    assertThatThrownBy(() -> api.get("/fail/bug/1000000")).isInstanceOf(IOException.class);
    assertThatThrownBy(() -> api.get("/fail/memory/1000000")).isInstanceOf(IOException.class);
  }

  @Test
  void intakeRefusesABodyThatIsEmptyOrTooLargeAndAWrongParameter() throws Exception {
    String path = "/api/v1/fragments";
    byte[] large = InputRecords.revision("job", "a".repeat(2_000_000), 0);
    assertThat(api.send("POST", path, large).statusCode()).isEqualTo(202);
    assertThat(problem(api.send("POST", path, new byte[0]), 400)).contains("empty");
    assertThat(problem(api.send("POST", path, new byte[Intake.MAX_BYTES + 1]), 413))
        .contains("33,554,432");
    assertThat(problem(api.send("POST", path + "?wait=yes", new byte[1]), 400)).contains("'yes'");
    assertThat(problem(api.send("POST", path + "?timeout=-1", new byte[1]), 400)).contains("'-1'");
  }

  @Test
  void theOpenApiDocumentDescribesExactlyTheRoutesAndHasNoLooseReference() throws Exception {
    JsonNode document = json(api.get("/api/v1/openapi.json"));
    List<String> described = new ArrayList<>();
    for (Map.Entry<String, JsonNode> path : document.path("paths").properties()) {
      path.getValue()
          .fieldNames()
          .forEachRemaining(verb -> described.add(verb + " " + path.getKey()));
    }

    assertThat(
            ApiServer.create(
                    HttpSettings.loopback(0),
                    api.backend(),
                    ApiServer.routes(HttpSettings.loopback(0), api.backend()))
                .unsafe
                .internalRouter
                .allHttpHandlers())
        .map(parsed -> parsed.endpoint)
        .filteredOn(route -> route.method.isHttpMethod())
        .map(route -> route.method.name().toLowerCase(Locale.ROOT) + " " + route.path)
        .map(route -> route.replace('<', '{').replace('>', '}'))
        .containsExactlyInAnyOrderElementsOf(described);
    assertThat(document.findValuesAsText("$ref"))
        .isNotEmpty()
        .noneMatch(reference -> document.at(reference.substring(1)).isMissingNode());
  }

  @Test
  void aPortInUseIsNamed() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      HttpSettings address = HttpSettings.loopback(taken.getLocalPort());
      assertThatThrownBy(() -> ApiServer.start(address, api.backend()))
          .isInstanceOf(BindException.class)
          .hasMessageContaining("cannot listen on")
          .hasMessageContaining(":" + taken.getLocalPort());
    }
  }
}
