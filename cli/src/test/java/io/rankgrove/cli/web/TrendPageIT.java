package io.rankgrove.cli.web;

import static io.rankgrove.cli.web.SmallRuns.MARKUP;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.cli.SharedService;
import io.rankgrove.model.Fragment;
import java.io.IOException;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TrendPageIT extends BrowserCase {
  private static final int RUNS = 12;
  private static final int FIRST_SLOW_RUN = 7;

  private final String name = SharedService.newJob("nightly");

  @Test
  void showsTheRunAtWhichAPathSteppedAndLeadsToItsComparison() throws IOException {
    SharedService.send(IntStream.range(0, RUNS).mapToObj(this::run).toArray(Fragment[]::new));
    open("#/trend?by=build&source=" + name);

    expect(".records tr[aria-selected=true]").containsText("solve ‹ main+50.0%30 s");
    expect(".records").containsText(MARKUP);
    expect(".plot circle").hasCount(RUNS);
    expect(".trend-changes tbody tr").containsText("compiler: gcc → clang20 s → 30 s");
    assertThat(downloaded("csv").lines().filter(line -> line.contains("solve")))
        .hasSize(RUNS)
        .filteredOn(line -> line.matches(".*,30(\\.0)?,.*"))
        .hasSize(RUNS - FIRST_SLOW_RUN);

    SharedService.send(run(RUNS));
    expect(".plot circle").hasCount(RUNS + 1);
    expectToFitAPhone();

    page.locator(".trend-changes").getByText("Compare").click();
    expect("input[aria-label=New]").hasValue(name + "@" + FIRST_SLOW_RUN);
    expect(".totals").containsText("+10 s");
  }

  private Fragment run(int build) {
    boolean slow = build >= FIRST_SLOW_RUN;
    return SmallRuns.run(
        name + "@" + build,
        Map.of("build", "" + build, "compiler", slow ? "clang" : "gcc"),
        Map.of("solve", slow ? 30.0 : 20.0, MARKUP, 40.0));
  }
}
