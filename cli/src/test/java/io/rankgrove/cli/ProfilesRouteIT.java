package io.rankgrove.cli;

import static io.rankgrove.cli.SharedService.rankgrove;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.internal.files.FileNotice;
import io.rankgrove.schemas.internal.FileNoticeCodec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfilesRouteIT {
  private static final Path COMPONENTS = ChildProcess.HOME.resolve("examples/timemory/components");

  private final String job = SharedService.newJob("upload");
  private final String route = "/jobs/" + job + "/profiles?wait";

  @Test
  void countsARetryOnceButTheSameContentOfAnotherRankAgain() throws Exception {
    assertThat(Post.to(route + "&rank=0&param=n=20", profile(2)).applied()).isEqualTo(1);
    assertThat(Post.to(route + "&rank=0", Post.gzip(profile(2))).applied()).isZero();
    assertThat(Post.to(route + "&rank=1&format=literal", profile(2)).applied()).isEqualTo(1);
    assertThat(Post.to(route + "&rank=1", profile(3)).applied()).isEqualTo(1);

    assertThat(Totals.byRank(job, "time")).isEqualTo(Map.of(0, 2.0, 1, 5.0));
    assertThat(rankgrove("jobs").out()).containsPattern(job + " .*n=20");
  }

  @Test
  void knowsAnUploadByItsKeyRatherThanItsContent() throws Exception {
    assertThat(Post.to(route, profile(2), "Idempotency-Key", "a").applied()).isEqualTo(1);
    assertThat(Post.to(route, Post.gzip(profile(2)), "Idempotency-Key", "a").applied()).isZero();
    for (String target : List.of(route, route.replace("?wait", ""), route + "&source=s")) {
      assertThat(Post.to(target, profile(7), "Idempotency-Key", "a").refusedWith(422))
          .contains("nothing was stored");
    }
    Post.to(route + "&param=n=1", profile(2), "Idempotency-Key", "a").refusedWith(422);
    Post.to(route, new byte[0], "Idempotency-Key", "b").refusedWith(400);
    assertThat(SharedService.get().merger().status(job).orElseThrow().counters().received())
        .isEqualTo(2);
    assertThat(Post.to(route, profile(2), "Idempotency-Key", "b").applied()).isEqualTo(1);

    assertThat(Totals.byRank(job, "time")).isEqualTo(Map.of(0, 4.0));
  }

  @Test
  void replacesTheEarlierUploadOfASourceOnItsRankOnly() throws Exception {
    Post.to(route + "&source=dump&rank=0", profile(1), "Idempotency-Key", "a").applied();
    Post.to(route + "&source=dump&rank=0", profile(2), "Idempotency-Key", "b").applied();
    Post.to(route + "&source=dump&rank=1&sequence=5", profile(5)).applied();
    assertThat(Post.to(route + "&source=dump&rank=1&sequence=4", profile(4)).applied()).isZero();

    assertThat(Totals.byRank(job, "time")).isEqualTo(Map.of(0, 2.0, 1, 5.0));
  }

  @Test
  void readsAFormAsOneRunAndReplacesItWhole(@TempDir Path both) throws Exception {
    Files.write(both.resolve("wall.json"), component("wall"));
    Files.write(both.resolve("peak_rss.json"), component("peak_rss"));
    Post first =
        Post.form(
            route + "&source=s",
            Map.of(
                "wall.json.gz", Post.gzip(component("wall")), "rss.json", component("peak_rss")));
    assertThat(first.applied()).isPositive();
    assertThat(first.json().get("notes").toString()).contains("2 timemory files as one run");
    assertThat(Totals.rows("job:" + job)).isEqualTo(Totals.rows(both));
    assertThat(rankgrove("jobs").out()).containsPattern(job + " +complete");

    Post.to(route + "&source=s", component("peak_rss")).applied();
    assertThat(Totals.rows("job:" + job)).isEqualTo(Totals.rows(both.resolve("peak_rss.json")));
  }

  @Test
  void storesNothingOfABadUpload() throws Exception {
    byte[] wall = component("wall");
    byte[] cut = Arrays.copyOf(wall, wall.length - 20);

    assertThat(Post.to(route + "&file=wall.json", cut).refusedWith(400))
        .matches("wall.json: line \\d+.*cut short.*");
    assertThat(Post.form(route, Map.of("a.json", wall, "b.json", cut)).refusedWith(400))
        .startsWith("b.json: ");
    assertThat(Post.form(route, Map.of("a.json", wall, "b.json", new byte[0])).refusedWith(400))
        .startsWith("b.json: it is empty");
    assertThat(Post.to(route, new byte[0]).refusedWith(400)).contains("empty");
    assertThat(
            Post.to(route, wall, "Content-Type", "multipart/form-data; boundary=x")
                .refusedWith(400))
        .contains("multipart");
    byte[] withField =
        """
        --x\r
        Content-Disposition: form-data; name=rank\r
        \r
        3\r
        --x\r
        Content-Disposition: form-data; name=file; filename=a\r
        \r
        []\r
        --x--\r
        """
            .getBytes(UTF_8);
    assertThat(
            Post.to(route, withField, "Content-Type", "multipart/form-data; boundary=x")
                .refusedWith(400))
        .contains("'rank' is no file");
    assertThat(Post.to(route + "&rnak=1", wall).refusedWith(400)).contains("'rnak'");
    assertThat(Post.to(route + "&rank=-1", wall).refusedWith(400)).contains("'rank' needs");
    assertThat(Post.to(route + "&format=tau&from=cube", wall).refusedWith(400))
        .contains("give one");
    assertThat(Post.to(route + "&component=wall", profile(1)).refusedWith(400))
        .contains("timemory");
    assertThat(Post.to(route.replace("wait", "timeout=5"), wall).refusedWith(400)).contains("wait");
    assertThat(Post.form(route + "&file=b.json", Map.of("a.json", wall)).refusedWith(400))
        .contains("leave file out");
    assertThat(Post.to(route + "&format=nope", wall).refusedWith(400)).contains("timemory");

    assertThat(Post.to(route, profile(1)).applied()).isEqualTo(1);
    assertThat(Totals.rows("job:" + job)).hasSize(1);
  }

  @Test
  void answersOnceStoredUnlessAskedToWait() throws Exception {
    assertThat(Post.to("/jobs/" + job + "/profiles", profile(1)).status()).isEqualTo(202);
    assertThat(Post.to(route, profile(1)).json().get("repeated").asInt()).isEqualTo(1);
  }

  @Test
  void givesEachOfRivalUploadsANewJobOfItsOwn() throws Exception {
    Post.to(route.replace(job, job + "-2@run"), profile(9)).applied();
    Post.to(route + "&new", new byte[0]).refusedWith(400);
    List<Callable<Post>> rivals = new ArrayList<>();
    for (int time : List.of(110, 205, 205, 7)) {
      rivals.add(() -> Post.to(route + "&new", profile(time)));
    }
    ExecutorService senders = Executors.newCachedThreadPool();
    Map<String, Double> totals = new LinkedHashMap<>();
    for (Future<Post> answer : senders.invokeAll(rivals)) {
      String name = answer.get().json().get("job").asText();
      totals.put(name, Totals.byRank(name, "time").get(0));
    }
    senders.shutdown();

    assertThat(totals).containsOnlyKeys(job, job + "-3", job + "-4", job + "-5");
    assertThat(totals.values()).containsExactly(110.0, 205.0, 205.0, 7.0);
    rankgrove("jobs", "delete", job + "-3");
    rankgrove("jobs", "rename", job, job + "-kept");
    assertThat(Post.to(route + "&new", profile(1)).json().get("job").asText())
        .isEqualTo(job + "-3");
    assertThat(Post.to(route + "&new&source=s", profile(1)).refusedWith(400)).contains("source");
    assertThat(Post.to("/jobs/a*/profiles?new", profile(1)).refusedWith(400)).contains("choice");
  }

  @Test
  void aNameIsFreeAgainOnceItsOwnClaimIsReleased() throws Exception {
    FileNotice.KeyUse claim = new FileNotice.KeyUse("upload:new", "refused");
    FileNotice.KeyUse rival = new FileNotice.KeyUse("upload:new", "rival");
    Post.to("/fragments?wait", FileNoticeCodec.encode(job, claim));
    Post.to("/fragments?wait", FileNoticeCodec.encode(job, new FileNotice.KeyRelease(rival)));
    assertThat(Post.to(route + "&new", profile(1)).json().get("job").asText())
        .isEqualTo(job + "-2");

    Post.to("/fragments?wait", FileNoticeCodec.encode(job, new FileNotice.KeyRelease(claim)));
    assertThat(Post.to(route + "&new", profile(1)).json().get("job").asText()).isEqualTo(job);
  }

  @Test
  void aNewJobHasTheParametersInTheNameOfItsFileOrFolder() throws Exception {
    Post.to(route + "&new&file=app.p8.n20.r1.json", profile(1)).applied();
    Post.form(
            route + "&new&folder=app.p16",
            Map.of("wall.json", component("wall"), "README", "notes".getBytes(UTF_8)))
        .applied();
    Post.to(route + "&new&file=app.p8.json&param=size=3", profile(1)).applied();
    Post.to(route + "&new&file=app.a1b2a3.json", profile(1)).applied();

    assertThat(Stream.of("", "-2", "-3", "-4"))
        .map(end -> SharedService.get().merger().status(job + end).orElseThrow().parameters())
        .containsExactly(
            Map.of("p", "8", "n", "20"), Map.of("p", "16"), Map.of("size", "3"), Map.of());
  }

  static byte[] profile(int time) {
    return "[{\"frame\": {\"name\": \"main\"}, \"metrics\": {\"time\": %d}}]"
        .formatted(time)
        .getBytes(UTF_8);
  }

  private static byte[] component(String name) throws IOException {
    return Files.readAllBytes(COMPONENTS.resolve(name + ".json"));
  }
}
