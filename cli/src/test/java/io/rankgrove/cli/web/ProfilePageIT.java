package io.rankgrove.cli.web;

import static io.rankgrove.cli.web.SmallRuns.MARKUP;
import static io.rankgrove.cli.web.SmallRuns.TEMPLATE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.assertions.LocatorAssertions.IsInViewportOptions;
import io.rankgrove.cli.SharedService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProfilePageIT extends BrowserCase {
  private static final String ROWS = ".tree-row";
  private static final String SELECTED = ROWS + "[aria-selected=true]";
  private static final String FLAMES = ".flame-graph canvas";
  private static final int LEVEL_PX = 22;

  @Test
  void aLiveUpdateAndALinkKeepTheZoomAndTheSelection() {
    UnevenJob job = new UnevenJob().step();
    open(job.address("profile"));
    expect(ROWS)
        .containsText(new String[] {"main160 s", "MPI_Barrier90 s", "solve54 s", "flux38 s"});

    // Siblings are in the order of their names, so solve is on the right.
    Locator flames = page.locator(FLAMES);
    flames.dblclick(new Locator.DblclickOptions().setPosition(700, 2.5 * LEVEL_PX));
    expect(ROWS).hasCount(2);
    flames.click(new Locator.ClickOptions().setPosition(20, 3.5 * LEVEL_PX));
    expect(SELECTED).containsText("flux38 s");

    job.step();
    expect(SELECTED).containsText("flux76 s");
    expect(ROWS).hasCount(2);
    flames.hover(new Locator.HoverOptions().setPosition(30, 3.5 * LEVEL_PX));
    expect(".tooltip").containsText("76 s");

    page.reload();
    expect(SELECTED).containsText("flux76 s");
    expect(ROWS).hasCount(2);
    page.locator(".flame-graph").press("Escape");
    expect(ROWS).hasCount(5);
  }

  @Test
  void showsAStatisticARankOrAStretchOfTimeAndDownloadsIt() throws IOException {
    UnevenJob job = new UnevenJob().step().step().step();
    open(job.address("profile"));
    expect(row("flux")).containsText("114 s");

    page.locator("select[aria-label=Ranks]").selectOption("max");
    expect(row("flux")).containsText("24 s");
    // The maxima of its callees add up to 45 s, but no rank took more than 30.
    expect(ROWS)
        .containsText(new String[] {"main30 s100.0%", "solve27 s90.0%", "MPI_Barrier18 s60.0%"});
    page.getByLabel("Rank", new Page.GetByLabelOptions().setExact(true)).fill("3");
    page.keyboard().press("Enter");
    expect(row("flux")).containsText("flux6 s");
    page.setViewportSize(800, 768);
    button("Download").press("Enter");
    expect(button("html")).isInViewport(new IsInViewportOptions().setRatio(1));
    page.keyboard().press("ArrowUp");
    expect(button("timemory-tree")).isFocused();
    assertThat(Files.readString(page.waitForDownload(() -> button("folded").click()).path()))
        .contains("main;solve;flux 6");

    page.locator("select[aria-label=Time]").selectOption("10s");
    expect(row("flux")).containsText("flux2 s");
    page.getByLabel("Rank", new Page.GetByLabelOptions().setExact(true)).fill("");
    page.keyboard().press("Enter");
    page.locator("select[aria-label=Ranks]").selectOption("");
    expect(row("flux")).containsText("38 s");
    button("Exclusive").click();
    button("Flat").click();
    expect(ROWS).containsText(new String[] {"MPI_Barrier", "flux", "main"});
    button("Call path").click();
    expect(ROWS).containsText(new String[] {"adapt", "flux", "main", "solve"});
  }

  @Test
  void searchesAndQueriesAndShowsAMistakeInPlace() {
    open(new UnevenJob().step().address("profile"));
    expect(ROWS).hasCount(4);

    page.keyboard().press("/");
    page.keyboard().type("FLUX");
    expect(".found").hasText("1 path found, covering 23.8%");
    row("solve").dblclick();
    page.getByLabel("Search").fill("l");
    expect(".found").hasText("2 paths found, covering 33.8%");
    page.getByLabel("Search").fill("barrier");
    expect(".found").hasText("0 paths found; 1 more outside the zoom");
    button("Zoom out").click();
    page.getByLabel("Search").fill("");

    Locator query = page.getByLabel("Call-path query");
    expectRefusals(400);
    query.fill("MATCH (p WHERE");
    query.press("Enter");
    expect("#query-error").containsText("column 10");
    query.fill("MATCH (p) WHERE p.name = \"absent\"");
    query.press("Enter");
    expect(".with-side .state h2").hasText("No call path matches the query");
    expect(query).hasAttribute("aria-invalid", "false");
    query.fill("MATCH (p) WHERE p.tiem > 1");
    query.press("Enter");
    expect("#query-error").containsText("tiem");
    expect(query).hasAttribute("aria-invalid", "true");
    query.fill("match (p)->(*) where p.name = \"solve\"");
    query.press("Enter");
    page.getByLabel("Squash").check();
    expect(ROWS).containsText(new String[] {"solve54 s", "flux38 s"});
    expect(ROWS).hasCount(2);
    expect("#query-error").isHidden();
    button("Imbalance").click();
    expect(".panel.aside .notice").containsText("only the exclusive ones have a known imbalance");
    page.waitForResponse("**/ranks?*imbalance*", () -> button("Exclusive").click());
    expect(".panel.aside .notice").hasCount(0);

    for (String example :
        List.of("A subtree", "All but MPI", "Who calls MPI", "Costly leaves", "Object dialect")) {
      button("Examples").click();
      assertThat(page.waitForResponse("**/frame?*", () -> button(example).click()).status())
          .as(example)
          .isEqualTo(200);
    }
  }

  @Test
  void aPausedViewDownloadsTheNumbersOnTheScreen() throws IOException {
    UnevenJob job = new UnevenJob().step();
    open(job.address("profile?metric=time&form=exclusive"));
    expect(row("flux")).containsText("flux38 s");
    page.waitForResponse("**/api/v1/frame?*", () -> button("Pause").click());
    job.step();

    assertThat(downloaded("csv").lines())
        .anyMatch(header -> header.endsWith(",time,time (inc)"))
        .anyMatch(line -> line.endsWith("main > solve,1,16,54"));
    assertThat(downloaded("tree As")).contains("54.000 16.000 solve");
    page.locator("select[aria-label=Ranks]").selectOption("max");
    expect(row("flux")).containsText("flux8 s");
    button("Resume").click();
    expect(row("flux")).containsText("flux16 s");
    assertThat(downloaded("folded")).contains("main;solve;flux 16");

    // A job that the browser cannot keep, as a large one, is copied on the server.
    expectRefusals(500);
    page.route("**/export", route -> route.fulfill(new Route.FulfillOptions().setStatus(500)));
    page.waitForResponse("**/api/v1/frame?*source=copy*", () -> button("Pause").click());
    job.step();
    assertThat(downloaded("folded")).contains("main;solve;flux 16");
    assertThat(page.waitForResponse("**/copies/*", () -> button("Resume").click()).status())
        .isEqualTo(204);
    expect(row("flux")).containsText("flux24 s");

    page.route("**/copies", route -> route.fulfill(new Route.FulfillOptions().setStatus(500)));
    button("Pause").click();
    expect(".job-trouble .notice").containsText("could not be copied");
    button("Download").click();
    button("csv").click();
    expect("dialog").containsText("newer numbers than the screen");
  }

  @Test
  void foldsLibrariesAndShowsCallersAndBytesAlsoOnAPhone() throws IOException {
    String job = SharedService.newJob("sampled");
    SharedService.send(SmallRuns.sampled(job));
    expectRefusals(400);
    open("#/jobs/" + job + "/profile?metric=of+another+job");
    page.locator("select[aria-label=Metric]").selectOption("");

    expect(row("exp")).containsText("exp7 s35.0%7 s");
    expect(row("MPI_Send")).containsText("4 s20.0%2.5 MB");
    expect(ROWS).hasCount(5);
    row("MPI_Send").click();
    expect(".path-details .tiles").containsText("4 s");
    page.getByLabel("Fold libraries").uncheck();
    expect(row("__exp_fma")).containsText("5 s");
    row("__exp_fma").click();
    page.getByLabel("Fold libraries").check();
    expect(ROWS).hasCount(5);
    // The address now links to a path that folding hides, as a verdict can.
    page.reload();
    expect(SELECTED).containsText("__exp_fma5 s");

    button("Callers").click();
    expect(ROWS)
        .containsText(new String[] {"refine8 s40.0%19 s95.0%", "__exp_fma5 s", "MPI_Send4 s"});
    row("refine").locator(".twisty").click();
    expect(ROWS)
        .containsText(new String[] {"refine8 s", "refine6 s30.0%17 s", "program2 s10.0%19 s"});
    assertThat(downloaded("tree As")).contains("~8.000 19.000", "~6.000 17.000");
    assertThat(downloaded("speedscope")).contains("\"refine\"");
    assertThat(saved("parquet")).content(ISO_8859_1).startsWith("PAR1");
    assertThat(saved("pprof")).content(ISO_8859_1).startsWith("\u001f\u008b");

    expectToFitAPhone();
    assertNothingSticksOut(".toolbar, .filter-bar, .explorer .card, .tree-head");
    assertThat(page.getByLabel("Call-path query").boundingBox().width).isGreaterThan(200);
    button("Examples").click();
    expect(button("Object dialect")).isInViewport(new IsInViewportOptions().setRatio(1));
  }

  @Test
  void markupAndHugeNamesStayTextAndInsideTheWindow() {
    String job = SharedService.newJob("<b>&#?%");
    SharedService.send(
        SmallRuns.run(
            job, Map.of(MARKUP, TEMPLATE.substring(0, 900)), Map.of(MARKUP, 15.0, TEMPLATE, 40.0)));
    assertThat(page.navigate(SharedService.get().url()).headerValue("content-security-policy"))
        .contains("default-src 'none'", "script-src 'self';");
    page.getByTitle(job).click();
    expect(".job-bar h1").hasText(job);
    expect(ROWS).containsText(new String[] {"main", "std::tuple<", MARKUP});

    row("std::tuple<").click();
    expect(".path-details .tiles").containsText("40 s");
    page.locator(FLAMES).hover(new Locator.HoverOptions().setPosition(700, 2.5 * LEVEL_PX));
    expect(".tooltip").containsText("std::tuple<");
    assertNothingSticksOut();
    page.locator(".job-bar")
        .getByText("Ranks", new Locator.GetByTextOptions().setExact(true))
        .click();
    expect(".heat-labels").containsText(MARKUP);
    assertNothingSticksOut();
    page.locator(".job-bar").getByText("Details").click();
    expect(".fact-cards").containsText(MARKUP.substring(0, 12));
    assertNothingSticksOut();
  }

  private Locator row(String name) {
    return page.locator(ROWS).filter(new Locator.FilterOptions().setHasText(name));
  }

  private Path saved(String format) {
    button("Download").click();
    return page.waitForDownload(() -> button(format).click()).path();
  }

  private void assertNothingSticksOut() {
    expect("main script, main img, main b").hasCount(0);
    assertNothingSticksOut("html, .view, .card, .tooltip");
  }

  private void assertNothingSticksOut(String selector) {
    assertThat(
            page.evaluate(
                "selector => [...document.querySelectorAll(selector)]"
                    + ".filter(e => e.scrollWidth > e.clientWidth + 1 || e.getBoundingClientRect().right > innerWidth)"
                    + ".map(e => e.className).join()",
                selector))
        .isEqualTo("");
  }
}
