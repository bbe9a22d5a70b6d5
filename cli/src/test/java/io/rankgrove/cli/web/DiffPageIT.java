package io.rankgrove.cli.web;

import static io.rankgrove.cli.web.SmallRuns.MARKUP;
import static io.rankgrove.cli.web.SmallRuns.TEMPLATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import io.rankgrove.cli.SharedService;
import io.rankgrove.model.Fragment;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DiffPageIT extends BrowserCase {
  private static final String ROWS = ".records tbody tr";

  @Test
  void ranksAndDrawsTheChangesAndKeepsThemInTheAddress() throws IOException {
    String base = SharedService.newJob("base");
    String changed = SharedService.newJob("changed");
    SharedService.send(
        SmallRuns.run(base, Map.of(), Map.of("solve", 80.0, TEMPLATE, 4.0, "write", 15.0)),
        SmallRuns.run(changed, Map.of(), Map.of("solve", 100.0, TEMPLATE, 4.0, MARKUP, 10.0)));
    open("#/diff?base=" + base);
    expect("main").containsText("Now choose the new run");
    page.locator("input[aria-label=New]").fill(changed);
    page.keyboard().press("Enter");

    expect(ROWS).containsText(new String[] {"+20 s+25.0%", "−15 svanished", MARKUP});
    expect(".totals").containsText("+15.0% +15 s");
    assertThat(page.evaluate("document.querySelector('.view').scrollWidth")).isEqualTo(1366);

    Locator flame = page.locator(".flame-graph canvas");
    flame.hover(new Locator.HoverOptions().setPosition(50, 55));
    expect(".tooltip").containsText("80 s → 100 s (+25.0%)");
    flame.dblclick(new Locator.DblclickOptions().setPosition(50, 55));
    expect(ROWS).hasCount(1);
    page.reload();
    expect(ROWS + "[aria-selected=true]").containsText("solve");
    expect(ROWS).hasCount(1);

    button("Swap").click();
    expect(ROWS).containsText("−20 s−20.0%");
    page.locator(".record-rows").press("Escape");
    expect(button("Zoom out")).isHidden();
    page.getByLabel("Fail above").fill("10");
    page.keyboard().press("Enter");
    expect(".totals").containsText("Failed 1 path");
    assertThat(downloaded("csv")).contains("write,new,").containsPattern("solve,both,100\\S*,80");
    expectToFitAPhone();

    expectRefusals(404);
    open("#/diff?base=" + base + "&new=absent");
    expect("[role=alert]").containsText("no job 'absent'");
  }

  @Test
  void theSlowestRankOfACallerIsNotTheSumOfItsCalleesSlowest() throws IOException {
    String base = SharedService.newJob("uneven");
    String changed = SharedService.newJob("even");
    SharedService.send(
        rank(base, 0, 10, 0),
        rank(base, 1, 2, 8),
        rank(changed, 0, 11, 1),
        rank(changed, 1, 11, 1));
    open("#/diff?reduce=max&base=" + base + "&new=" + changed);

    // Each rank spends a second in main itself.
    expect(".totals").containsText("Base11 s 2 ranksNew13 s 2 ranksChange+18.2%");
    page.locator(".flame-graph canvas").hover(new Locator.HoverOptions().setPosition(50, 33));
    expect(".tooltip").containsText("mainWith callees11 s → 13 s (+18.2%)");

    page.getByLabel("Metric").selectOption("time (inc)");
    expect(ROWS).containsText(new String[] {"wait", "main11 s13 s"});
    assertThat(downloaded("csv")).containsPattern("(?m)^main,both,11\\S*,13");
    page.getByLabel("Metric").selectOption("");
    expect(ROWS).containsText(new String[] {"wait", "solve", "main1 s1 s"});

    expectRefusals(404);
    SharedService.rankgrove("jobs", "delete", changed);
    expect("[role=alert]").containsText("no job '" + changed);
    expect(".totals").isHidden();
    SharedService.send(rank(changed, 0, 21, 0), rank(changed, 1, 1, 1));
    expect(".totals").containsText("New22 s");
  }

  @Test
  void comparesAStretchOfEachRun() throws IOException {
    UnevenJob base = new UnevenJob().step().step().step();
    UnevenJob changed = new UnevenJob().step().step();
    open("#/diff?base=" + base.name + "&new=" + changed.name);
    expect(".totals").containsText("Base30 s 16 ranksNew20 s 16 ranks");

    page.locator("select[aria-label=Time]").selectOption("10s");

    expect(".totals").containsText("Base10 s 16 ranksNew10 s 16 ranks");
    assertThat(downloaded("csv")).containsPattern("flux,both,2.375,2.375");
  }

  private static Fragment rank(String job, int rank, double solve, double wait) {
    return SmallRuns.run(job, Map.of(), Map.of("solve", solve, "wait", wait)).toBuilder()
        .rank(rank)
        .rankCount(2)
        .build();
  }
}
