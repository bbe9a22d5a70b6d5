package io.rankgrove.cli.web;

import static io.rankgrove.cli.web.SmallRuns.MARKUP;
import static io.rankgrove.cli.web.SmallRuns.TEMPLATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.BoundingBox;
import io.rankgrove.cli.SharedService;
import io.rankgrove.model.Fragment;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ModelPageIT extends BrowserCase {
  private static final List<Integer> SIZES = List.of(2, 4, 8, 16, 32);
  private static final String SELECTED = ".model-plots .card:first-child ";

  @Test
  void ranksThePathThatWillNotScaleFirstAndPlotsItsPrediction() throws IOException {
    SharedService.send(SIZES.stream().map(p -> run("plotted-" + p, p, 1)).toArray(Fragment[]::new));
    SharedService.send(run("plotted-debug", 64, 1));
    open("#/model");
    button("plotted-* without plotted-debug (5 jobs)").click();
    expect(".runs-used a")
        .hasText(SIZES.stream().map(p -> "plotted-" + p + ": p = " + p).toArray(String[]::new));
    page.getByLabel("Predict at").fill("p=100");
    page.keyboard().press("Enter");

    expect(SELECTED + "svg .prediction").hasText("103 s");
    expect(SELECTED + ".figures").containsText("3 + 0.01 · p2");
    expect(SELECTED + "circle").hasCount(SIZES.size());
    assertCurveEndsAtThePrediction();
    assertThat(page.evaluate("document.querySelector('.view').scrollWidth")).isEqualTo(1366);

    page.locator(".record-rows").press("ArrowDown");
    page.reload();
    expect(SELECTED + "h2").hasText(MARKUP);
    expect(SELECTED + "svg .prediction").hasText("50 s");
    expect(SELECTED + "svg .tick").containsText(new String[] {"50 s"});
    assertThat(downloaded("json")).contains("plotted-32").doesNotContain("plotted-debug");
    assertThat(downloaded("csv")).containsPattern("repartition.*,(103|102\\.9999)");
    expectToFitAPhone();
  }

  @Test
  void drawsACurveForEachSettingOfASecondParameter() {
    SharedService.send(
        SIZES.stream()
            .flatMap(p -> Stream.of(1, 2, 3).map(n -> run("grid-" + p + "-" + n, p, n)))
            .toArray(Fragment[]::new));
    open("#/model?source=grid-*&at=p%3D100&axis=p&scale=linear");

    expect(SELECTED + ".plot-legend .legend").hasText(new String[] {"n = 3", "n = 1", "n = 2"});
    expect(SELECTED + "svg").containsText("300 s");
    assertCurveEndsAtThePrediction();
  }

  /** The curve comes from the page's own reading of the formula, and the mark from the server. */
  private void assertCurveEndsAtThePrediction() {
    Locator curve = page.locator(SELECTED + ".beyond");
    BoundingBox mark = page.locator(SELECTED + ".predicted").boundingBox();
    assertThat(curve.boundingBox().y).isBetween(mark.y, mark.y + mark.height);
  }

  private static Fragment run(String job, int p, int n) {
    return SmallRuns.run(
        job,
        Map.of("p", "" + p, "n", "" + n),
        Map.of("repartition", 3 + 0.01 * n * p * p, MARKUP, 50.0, TEMPLATE, 20.0));
  }
}
