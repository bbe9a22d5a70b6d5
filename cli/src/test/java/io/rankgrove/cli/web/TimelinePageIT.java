package io.rankgrove.cli.web;

import static io.rankgrove.cli.web.SmallRuns.MARKUP;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.options.BoundingBox;
import io.rankgrove.cli.SharedService;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import io.rankgrove.model.time.Window;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimelinePageIT extends BrowserCase {
  private static final long SECOND = 1_000_000_000;
  private static final String MAP = ".timeline-map";
  private static final String HEADER = ".split.timeline .card:first-child header";
  private static final String ROWS = ".records tbody tr";

  private final String job = SharedService.newJob("timed");

  @Test
  void followsAJobAndZoomsByPointerAndKeys() throws IOException {
    SharedService.send(Fragment.builder(job, "a", 0).build());
    expectRefusals(400);
    open("#/jobs/" + job + "/timeline");
    expect("main").containsText("This job has sent no time ranges");

    SharedService.sendRanges(IntStream.range(0, 4).mapToObj(this::computeThenWait).toList());
    expect(HEADER).containsText("4 ranks over 12 s");
    expect(".chips").containsText(MARKUP.substring(0, 12));
    page.locator(".records").getByText("Compute").click();
    expect(ROWS).containsText(new String[] {"9 s75%", "6 s50%"});

    page.getByLabel("Overlap").selectOption("compute,mpi");
    button(MARKUP.substring(0, 12)).click();
    page.waitForURL(address -> address.contains("overlap=") && address.contains("category="));
    open("#/jobs/" + job + "/timeline?category=compute,mpi&bins=60");
    expect(HEADER).containsText("bins of 200 ms");
    page.locator(MAP).press("ArrowDown");
    expect("footer").containsText("Rank 1, compute · 0 to 200 ms · 100.0%");
    page.locator(MAP).press("Space");
    expect(ROWS + "[aria-selected=true]").containsText("6 s");
    page.locator(MAP).press("Enter");
    expect(HEADER).containsText("over 1.6 s");
    page.locator(MAP).press("Escape");
    expect(HEADER).containsText("over 12 s");

    BoundingBox map = page.locator(MAP).boundingBox();
    page.mouse().move(map.x + 5, map.y + 60);
    page.mouse().down();
    page.mouse().move(map.x + map.width / 2, map.y + 90);
    page.mouse().up();
    page.reload();
    expect(HEADER).containsText("2 ranks over 5.");
    assertThat(page.url()).contains("rank=1-2");

    open("#/jobs/" + job + "/timeline?category=compute&bins=60&since=start%2B6s");
    expect(HEADER).containsText("4 ranks over 6 s, bins of 100 ms");
    assertThat(downloaded("csv").lines())
        .hasSize(1 + 4 * 60)
        .contains("1,compute,0,6000000000,6100000000,0", "2,compute,0,6000000000,6100000000,100");
    expectToFitAPhone();
  }

  @Test
  void joinsManyRanksIntoRowsAndSaysWhereRangesAreCoarsened() {
    Track.Builder many = Track.builder("compute");
    IntStream.range(0, 300_000).forEach(i -> many.add(1_000L * i, 1_000L * i + 500));
    SharedService.sendRanges(List.of(TimeRanges.builder(job, "b", 0).tracks(many.build()).build()));
    SharedService.sendRanges(IntStream.range(0, 512).mapToObj(this::computeThenWait).toList());
    // Time ranges alone give no verdict.
    expectRefusals(400);
    open("#/jobs/" + job + "/timeline?mark=300");

    expect(HEADER).containsText("512 ranks in 128 rows");
    expect(".pager").containsText("301–400 of 512 rows");
    expect(".view .notice").containsText("rank 0 are coarsened");
    page.setViewportSize(1100, 560);
    expect(".time-axis").isInViewport();
  }

  /** Rank 2 computes for 9 s and the others for 6, and then all communicate until 12 s. */
  private TimeRanges computeThenWait(int rank) {
    long computedNs = (rank == 2 ? 9 : 6) * SECOND;
    return TimeRanges.builder(job, "a", 0)
        .rank(rank)
        .window(new Window(0, 12 * SECOND))
        .tracks(
            Track.builder("compute").add(0, computedNs).build(),
            Track.builder("mpi").add(computedNs - SECOND, 12 * SECOND).build(),
            Track.builder(MARKUP).add(0, SECOND).build())
        .build();
  }
}
