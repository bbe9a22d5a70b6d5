package io.rankgrove.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each public profile gives the same frame from the pipeline as it gives read directly. */
class ReadersIT {
  private static final Map<String, String> JOBS = new HashMap<>();

  static List<ReaderCase> cases() {
    return ReaderCase.all();
  }

  /** All are sent before any is waited for, so that they share the merger's commits. */
  @BeforeAll
  static void ingestAll() {
    if (Files.isDirectory(ReaderCase.REFERENCE)) {
      for (ReaderCase known : cases()) {
        String job = JOBS.computeIfAbsent(known.source(), unused -> SharedService.newJob("read"));
        SharedService.rankgrove("ingest", "--job", job, "--timeout=0", known.path()).succeeded();
      }
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void shouldGiveTheSameFrameAsAJob(ReaderCase known) throws IOException {
    JsonNode direct = frame(Run.rankgrove(known.show(known.path())));
    String job = "job:" + JOBS.get(known.source());

    Awaitility.await()
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(
            () -> {
              JsonNode merged = frame(SharedService.rankgrove(known.show(job)));
              HatchetAnswers.assertSameFrame(merged, direct);
              HatchetAnswers.assertSameFrame(direct, merged);
            });
  }

  private static JsonNode frame(Run run) throws IOException {
    return new ObjectMapper().readTree(run.succeeded().out());
  }
}
