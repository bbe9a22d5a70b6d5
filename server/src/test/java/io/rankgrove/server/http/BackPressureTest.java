package io.rankgrove.server.http;

import static io.rankgrove.server.http.TestApi.json;
import static io.rankgrove.server.http.TestApi.problem;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rankgrove.intake.IntakeReport;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.internal.files.FileNotice;
import io.rankgrove.schemas.FragmentCodec;
import io.rankgrove.schemas.internal.FileNoticeCodec;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.RecordAddress;
import io.rankgrove.server.pressure.OverloadedException;
import io.rankgrove.testing.Fragments;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class BackPressureTest {
  private static final int MIB = 1 << 20;

  private TestApi api;

  @BeforeEach
  void start() throws IOException {
    api = new TestApi();
  }

  @AfterEach
  void stop() {
    api.close();
  }

  @Test
  void behindABacklogTheHeavyJobIsRefusedAndOthersAreServed() throws Exception {
    api.merging = new CompletableFuture<>();
    for (int i = 0; i < 16; i++) {
      assertThat(post(records("heavy", 1, MIB)).statusCode()).isEqualTo(202);
    }

    assertRefused(post(records("heavy", 1, MIB)), "backlog", "job 'heavy' sends faster");
    assertRefused(upload("heavy", 1), "backlog", "job 'heavy' sends faster");
    assertThat(api.stored).hasSize(16);
    assertThat(post(records("light", 1, MIB)).statusCode()).isEqualTo(202);
    assertThat(upload("light", 1).statusCode()).isEqualTo(202);
    assertThat(post(InputRecords.deletion("heavy")).statusCode()).isEqualTo(202);
    assertThat(api.get("/metrics").body())
        .contains("rankgrove_http_refusals_total{cause=\"backlog\"} 2.0");

    api.merging.complete(true);
    assertThat(post(records("heavy", 1, MIB)).statusCode()).isEqualTo(202);
  }

  @Test
  void aRanksEndingIsTakenBehindABacklogUnlessItIsLarge() throws Exception {
    api.merging = new CompletableFuture<>();
    assertThat(post(records("heavy", 16, MIB)).statusCode()).isEqualTo(202);
    Fragment.Builder rank = Fragments.of(Fragments.TIME, "main=1").job("heavy").openNode(0);
    byte[] plain = FragmentCodec.encode(rank.build());
    byte[] last = FragmentCodec.encode(rank.last(true).build());
    byte[] failure =
        FragmentCodec.encode(rank.last(false).metadata(Map.of(Fragment.FAILURE, "exit:1")).build());
    ByteArrayOutputStream large = new ByteArrayOutputStream();
    large.writeBytes(records("heavy", 1, MIB));
    large.writeBytes(last);

    assertRefused(post(plain), "backlog", "sends faster");
    assertRefused(post(large.toByteArray()), "backlog", "sends faster");
    assertThat(post(last).statusCode()).isEqualTo(202);
    assertThat(post(failure).statusCode()).isEqualTo(202);
    assertThat(api.stored).hasSize(18).endsWith(last, failure);
  }

  @Test
  void anUploadThatIsStoppedHalfWayDoesNotGet429() throws Exception {
    api.afterStoring = () -> api.freeDataBytes.set(0);

    assertThat(problem(upload("job", 1), 503)).contains("only a part", "nearly full");
    assertThat(api.stored).isNotEmpty();
  }

  @Test
  void anUploadThatIsRefusedAfterItsClaimGivesTheNameBackThoughTheDiskIsFull() throws Exception {
    api.afterStoring = () -> api.freeDataBytes.set(0);

    problem(api.send("POST", "/api/v1/jobs/job/profiles?new", "a;b 3\n".getBytes(UTF_8)), 503);

    List<FileNotice> notices =
        api.stored.stream()
            .map(
                record ->
                    FileNoticeCodec.decode(InputRecords.Revision.decode(record)).orElseThrow())
            .toList();
    assertThat(notices.subList(1, notices.size()))
        .containsExactly(new FileNotice.KeyRelease((FileNotice.KeyUse) notices.get(0)));
  }

  @Test
  void aRequestWhoseLaterSliceIsRefusedDoesNotGet429() throws Exception {
    api.afterStoring =
        () -> {
          if (api.stored.size() > 4) {
            throw new OverloadedException(OverloadedException.Shortage.BUSY, "Kafka is slow");
          }
        };

    assertThat(problem(post(records("job", 5, MIB)), 503)).contains("only a part", "is slow");
    assertRefused(post(records("job", 1, 10)), "busy", "Kafka is slow");
  }

  @Test
  void oneJobsWaitingUploadsLeavePlacesForOthers() throws Exception {
    api.merging = new CompletableFuture<>();
    byte[] folded = "main;solve 3\n".getBytes(UTF_8);
    List<FutureTask<HttpResponse<String>>> waiting = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      waiting.add(
          new FutureTask<>(() -> api.send("POST", "/api/v1/jobs/many/profiles?wait=true", folded)));
      new Thread(waiting.get(i)).start();
    }
    await().atMost(Duration.ofSeconds(30)).until(() -> api.stored.size() >= 8);

    assertThat(upload("other", 1).statusCode()).isEqualTo(202);
    assertThat(api.stored)
        .filteredOn(record -> RecordAddress.of(record).job().equals("many"))
        .hasSize(8);
    api.merging.complete(true);
    for (FutureTask<HttpResponse<String>> upload : waiting) {
      assertThat(upload.get().statusCode()).isEqualTo(202);
    }
  }

  @Test
  void aMergedRunIsDeletedWithoutReadingTheBacklog() throws Exception {
    api.add(Fragment.builder("old@1", "a", 0).build());
    api.backlog.add(Fragment.builder("new@1", "a", 0).build());
    api.setReady(false);
    api.backlogIsTooLong = true;

    assertThat(api.send("DELETE", "/api/v1/jobs/old@1", new byte[0]).statusCode()).isEqualTo(204);
    assertThat(problem(api.send("DELETE", "/api/v1/jobs/new@1", new byte[0]), 503))
        .contains("nothing was deleted");
  }

  @Test
  void theReportsOfSlicesAddUpToAHundredDescribedRejections() {
    IntakeReport.Rejected why = new IntakeReport.Rejected("job", 0, "BAD_FIELD", "bad");
    IntakeReport slice = new IntakeReport(0, 0, 70, 0, false, false, Collections.nCopies(70, why));

    assertThat(slice.plus(slice).rejected()).isEqualTo(140);
    assertThat(slice.plus(slice).rejections()).hasSize(100);
  }

  @Test
  void aLargeRequestGoesInSlicesBetweenWhichOthersGetIn() throws Exception {
    api.merging = new CompletableFuture<>();
    byte[] body = records("large", 10_000, 10);
    FutureTask<HttpResponse<String>> large = new FutureTask<>(() -> post(body));
    new Thread(large).start();
    await().until(() -> api.stored.size() >= 2_000);

    assertThat(post(records("light", 1, 10)).statusCode()).isEqualTo(202);
    assertThat(api.stored).hasSizeLessThan(3_000);

    api.merging.complete(true);
    assertThat(json(large.get()).path("pending").asInt()).isEqualTo(10_000);
    assertThat(api.stored.stream().filter(record -> RecordAddress.of(record).job().equals("large")))
        .map(record -> InputRecords.Revision.decode(record).sequence())
        .hasSize(10_000)
        .isSorted();
  }

  @Test
  void aDiskThatFillsUpRefusesHeavyJobsFirstAndDeletionsNever() throws Exception {
    api.add(Fragment.builder("old", "a", 0).build());
    api.freeDataBytes.set(TestApi.RESERVE_BYTES * 3 / 2);
    assertRefused(post(records("heavy", 8, MIB)), "disk", "the data");
    assertThat(post(records("light", 1, 10)).statusCode()).isEqualTo(202);

    api.freeDataBytes.set(TestApi.RESERVE_BYTES / 2);
    api.freeUploadBytes.set(0);
    assertRefused(post(records("light", 1, 10)), "disk", "256 MiB free");
    assertRefused(upload("light", 1), "disk", "the data");
    assertThat(post(InputRecords.deletion("light")).statusCode()).isEqualTo(202);
    assertThat(api.send("DELETE", "/api/v1/jobs/old", new byte[0]).statusCode()).isEqualTo(204);
  }

  @Test
  void uploadsDoNotFillTheDiskWhereTheyAreStaged() throws Exception {
    api.freeUploadBytes.set(TestApi.RESERVE_BYTES + MIB / 2);

    assertRefused(upload("job", 100_000), "disk", "the uploads");
    assertRefused(post(records("job", 12, MIB)), "disk", "the uploads");
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      for (int i = 0; i < 10_000; i++) {
        out.write(("main;" + "f".repeat(100) + i + " 1\n").getBytes(UTF_8));
      }
    }
    assertRefused(
        api.send("POST", "/api/v1/jobs/job/profiles", packed.toByteArray()), "disk", "the uploads");
    assertThat(api.stored).isEmpty();
    assertThat(upload("job", 1).statusCode()).isEqualTo(202);
  }

  private static void assertRefused(HttpResponse<String> reply, String cause, String detail)
      throws IOException {
    assertThat(problem(reply, 429)).contains(detail);
    assertThat(json(reply).path("cause").asText()).isEqualTo(cause);
    assertThat(reply.headers().firstValueAsLong("Retry-After").orElseThrow()).isPositive();
  }

  private HttpResponse<String> post(byte[] body) throws Exception {
    return api.send("POST", "/api/v1/fragments", body);
  }

  private HttpResponse<String> upload(String job, int lines) throws Exception {
    byte[] folded = "main;solve 3\n".repeat(lines).getBytes(UTF_8);
    return api.send("POST", "/api/v1/jobs/" + job + "/profiles", folded);
  }

  private static byte[] records(String job, int count, int bytesEach) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    for (int i = 0; i < count; i++) {
      body.writeBytes(InputRecords.revision(job, "x".repeat(bytesEach), i));
    }
    return body.toByteArray();
  }
}
