package io.rankgrove.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.cli.internal.ApiClient;
import io.rankgrove.cli.internal.RefusedException;
import io.rankgrove.cli.internal.Reply;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.query.internal.http.IntakeReport;
import io.rankgrove.testing.Fragments;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class FragmentsRouteIT {
  private final String job = SharedService.newJob("route");
  private final Fragment fragment = Fragments.of(Fragments.TIME, "main=1").job(job).build();
  private final ApiClient api = new ApiClient(SharedService.get().url());

  @Test
  void answersOnceStoredOrOnceMerged() throws Exception {
    assertThat(post("", SharedService.encode(fragment))).isEqualTo(IntakeReport.unanswered(1));

    Fragment redeclared =
        Fragments.of(Metric.exclusive("time", "msec"), "main=1").job(job).sequence(1).build();
    IntakeReport report = post("?wait=true", SharedService.encode(fragment, redeclared));

    assertThat(List.of(report.applied(), report.repeated(), report.rejected(), report.pending()))
        .containsExactly(0, 1, 1, 0);
    assertThat(report.rejections())
        .extracting(IntakeReport.Rejected::job, IntakeReport.Rejected::reason)
        .containsExactly(tuple(job, "METRIC_REDECLARED"));
  }

  @Test
  void storesNothingOfABodyThatCannotBeFramed() {
    byte[] two = SharedService.encode(fragment, fragment);

    assertThatThrownBy(() -> post("", Arrays.copyOf(two, two.length - 3)))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("record 2 at byte " + two.length / 2);
    assertThatThrownBy(() -> post("", "{\"job\": \"json\"}".getBytes(UTF_8)))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("single-object");
    assertThat(SharedService.send(fragment).applied()).isEqualTo(1);
  }

  private IntakeReport post(String query, byte[] body) throws Exception {
    try (Reply reply =
        api.post("/api/v1/fragments" + query, "application/octet-stream", body, Duration.ZERO)) {
      return new ObjectMapper().readValue(reply.body(), IntakeReport.class);
    }
  }
}
