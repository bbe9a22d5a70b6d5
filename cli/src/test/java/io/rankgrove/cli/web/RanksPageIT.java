package io.rankgrove.cli.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.BoundingBox;
import io.rankgrove.cli.SharedService;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.tree.ToolStatistics;
import io.rankgrove.model.internal.tree.ToolStatistics.Role;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RanksPageIT extends BrowserCase {
  private static final String DETAILS = ".path-details";

  private final UnevenJob job = new UnevenJob();

  @Test
  void leadsFromTheJobToItsSlowRankAndThePathThatMakesItSo() {
    open(job.step().step().address("profile?color=imbalance"));
    expect(".verdict").containsText("Rank 11 on node2 is slow");
    expect(".whereabouts").containsText(new String[] {"Rank 11main › solve › flux", "MPI_Barrier"});

    page.locator(".verdict").getByText("main › solve › flux").click();
    expect(".tree-row[aria-selected=true]").containsText("3.37×");
    expect(DETAILS + " .tiles").containsText("Max, rank 1116 s");
    page.getByLabel("Histogram over ranks").hover(new Locator.HoverOptions().setPosition(60, 30));
    expect(".tooltip").containsText("15");
    page.getByLabel("Course over time").hover();
    expect(".tooltip").containsText("In this window19 s");

    page.locator(".outliers").getByText("rank 11").click();
    expect(".tree-row[aria-selected=true]").containsText("flux16 s");
    assertThat(page.url()).contains("rank=11");
  }

  @Test
  void theHeatMapMarksTheSlowRankInEitherTheme() {
    open(job.step().address("ranks"));
    expect(".heat-labels [role=option]").containsText(new String[] {"flux"});
    Locator cells = page.locator(".heat-cells canvas");
    BoundingBox box = cells.boundingBox();
    double slowX = box.width * (UnevenJob.SLOW_RANK + 0.5) / UnevenJob.RANKS;
    String colour = "(canvas, x) => canvas.getContext('2d').getImageData(x, 10, 1, 1).data.join()";

    assertThat(cells.evaluate(colour, slowX))
        .isEqualTo("196,78,10,255")
        .isNotEqualTo(cells.evaluate(colour, 10));
    button("Dark theme").click();
    assertThat(cells.evaluate(colour, slowX)).isEqualTo("255,171,82,255");
    cells.hover(new Locator.HoverOptions().setPosition(slowX, 10));
    expect(".tooltip").containsText("11 on node28 s");
    page.locator(".heat-map").press("ArrowDown");
    expect(DETAILS + " h2").hasText("flux");
  }

  @Test
  void theDownloadedCsvHasTheCellsOfTheHeatMap() throws IOException {
    open(job.step().step().address("ranks?last=10s&top=10"));
    expect(".heat-labels .name").hasText(new String[] {"flux", "main", "solve", "MPI_Barrier"});
    Locator cells = page.locator(".heat-cells canvas");
    cells.hover(new Locator.HoverOptions().setPosition(cells.boundingBox().width * 11.5 / 16, 10));
    expect(".tooltip").containsText("11 on node28 s");

    List<String> lines = downloaded("csv").lines().toList();

    assertThat(lines).hasSize(5);
    assertThat(lines.get(0)).endsWith("rank 11,rank 12,rank 13,rank 14,rank 15");
    assertThat(lines.get(1)).startsWith("main > solve > flux,").endsWith(",8,2,2,2,2");
  }

  @Test
  void theSelectedPathFollowsThreadAndSquash() {
    for (int rank = 0; rank < 2; rank++) {
      SharedService.send(
          Fragments.of(
                  Fragments.TIME, "main/a/copy=1", "main/b/copy=2", "main/b/pack=" + (3 + rank))
              .job(job.name)
              .rank(rank)
              .build(),
          Fragments.of(Fragments.TIME, "main/b/pack=20")
              .job(job.name)
              .rank(rank)
              .thread(1)
              .build());
    }
    String leaves = URLEncoder.encode("MATCH (p) WHERE p IS LEAF", UTF_8);
    open(job.address("profile?thread=0&squash=true&query=" + leaves));

    page.locator(".tree-row").getByText("pack").click();
    expect(DETAILS).containsText("thread 0, whole run, as recorded: without the query and Squash");
    expect(DETAILS + " .tiles").containsText("Max, rank 14 s");

    page.locator(".tree-row").getByText("copy").click();
    expect(".side .notices").containsText("stands for several paths");
    button("Show them without Squash").click();
    expect(".tree-row:has-text('copy')").hasCount(2);
    page.locator(".tree-row").getByText("copy").first().click();
    expect(DETAILS + " .tiles").containsText("Mean2 s");
  }

  @Test
  void twoRanksOfManyFillTheHeatMapAndMemoryIsNotCalledSlow() {
    SharedService.send(
        mainAlone(column("heap", "MB", 10), column("busy", "%", 30)).rankCount(128).build(),
        mainAlone(column("heap", "MB", 30), column("busy", "%", 50))
            .rank(1)
            .rankCount(128)
            .build());
    open(job.address("ranks?metric=heap"));

    expect(".balance .verdict").containsText("Rank 1 uses the most");
    page.locator(".heat-cells canvas").hover(new Locator.HoverOptions().setPosition(500, 10));
    expect(".tooltip").containsText("Rank 130 MB");
    expect(".where-now").isHidden();
    expect(".headline").containsText("No data from ranks 2-127");

    open(job.address("profile?metric=busy&rank=1"));
    expect(".tree-row").hasText("main50 %50 %");
  }

  @Test
  void aProfileThatItsProfilerReducedIsNotTakenForOneRank() {
    Map<String, String> summary =
        Map.ofEntries(
            Map.entry(ToolStatistics.REDUCED_RANKS, "64"),
            ToolStatistics.entry("total", Role.SUM, "time"),
            ToolStatistics.entry("least", Role.MIN, "time"),
            ToolStatistics.entry("average", Role.MEAN, "time"),
            ToolStatistics.entry("most", Role.MAX, "time"));
    SharedService.send(
        mainAlone(
                column("total", "sec", 128),
                column("least", "sec", 1),
                column("average", "sec", 2),
                column("most", "sec", 3))
            .rankCount(1)
            .metadata(summary)
            .build());
    open(job.address("profile?metric=total"));

    expect(".job-bar").containsText("64 ranks, reduced by the profiler");
    expect(".path-choice:visible").hasText("main1.50×1 s");
  }

  private Fragment.Builder mainAlone(MetricColumn... columns) {
    Shape.Builder shape = Shape.builder();
    shape.add(Shape.ROOT, "main");
    return Fragment.builder(job.name, "test", 0).shape(shape.build()).columns(columns).last(true);
  }

  private static MetricColumn column(String metric, String unit, double value) {
    return MetricColumn.of(Metric.inclusive(metric, unit), value);
  }
}
