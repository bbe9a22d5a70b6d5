package io.rankgrove.server.http;

import static io.rankgrove.server.http.TestApi.json;
import static io.rankgrove.server.http.TestApi.problem;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.testing.Fragments;
import java.io.File;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobCopiesTest {
  private static final String COPIES = "/api/v1/jobs/live/copies";

  @Test
  void eachCopyKeepsItsMomentUntilItIsDroppedOrItsJobIsDeleted() throws Exception {
    try (TestApi api = new TestApi()) {
      long startMs = System.currentTimeMillis();
      List<String> ids = new ArrayList<>();
      for (int step = 0; step < 8; step++) {
        api.add(Fragments.of(Fragments.TIME, "main=1").job("live").sequence(step).build());
        ids.add(json(post(api, COPIES)).get("id").asText());
        assertThat(stacks(api, ids.get(0)).body()).isEqualTo("main 1\n");
      }

      assertThat(stacks(api, ids.get(2)).body()).isEqualTo("main 3\n");
      assertThat(problem(post(api, COPIES), 429)).contains("all in use");
      assertThat(stacks(api, ids.get(1)).body()).isEqualTo("main 2\n");
      assertThat(new File(System.getProperty("java.io.tmpdir")).listFiles())
          .noneMatch(f -> f.getName().startsWith("rankgrove-copy-") && f.lastModified() >= startMs);
      api.send("DELETE", "/api/v1/copies/" + ids.get(2), new byte[0]);
      assertThat(problem(stacks(api, ids.get(2)), 404)).contains("no longer has");
      api.send("DELETE", "/api/v1/jobs/live", new byte[0]);
      problem(stacks(api, ids.get(0)), 404);
    }
  }

  @Test
  void aCopyHasTheLimitOfAnUpload() throws Exception {
    try (TestApi api = new TestApi(Limits.DEFAULT.with(Limit.UPLOAD_BYTES, 50))) {
      api.add(Fragments.of(Fragments.TIME, "main=1").job("live").build());

      assertThat(problem(post(api, COPIES), 400)).contains("50 bytes", "upload-bytes");
    }
  }

  private static HttpResponse<String> stacks(TestApi api, String id) throws Exception {
    return post(api, "/api/v1/frame?format=folded&source=copy:" + id);
  }

  private static HttpResponse<String> post(TestApi api, String target) throws Exception {
    return api.send("POST", target, new byte[0]);
  }
}
