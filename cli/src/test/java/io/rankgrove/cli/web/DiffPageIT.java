package io.rankgrove.cli.web;

import static io.rankgrove.cli.web.SmallRuns.MARKUP;
import static io.rankgrove.cli.web.SmallRuns.TEMPLATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import io.rankgrove.cli.SharedService;
import java.io.IOException;
import java.nio.file.Files;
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
    button("Download").click();
    assertThat(Files.readString(page.waitForDownload(() -> button("csv").click()).path()))
        .contains("write,new,");

    expectRefusals(404);
    open("#/diff?base=" + base + "&new=absent");
    expect("[role=alert]").containsText("no job 'absent'");
  }
}
