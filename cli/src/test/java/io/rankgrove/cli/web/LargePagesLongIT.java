package io.rankgrove.cli.web;

import com.microsoft.playwright.Locator;
import io.rankgrove.cli.SharedService;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * The page's benchmark. It checks what is drawn and prints how long that took, until the frame
 * after it, but fails on no time.
 */
class LargePagesLongIT extends BrowserCase {
  private static final int SAMPLES = 5;
  private static final int RANKS_PER_SEND = 1_000;
  private static final String SELECTED = ".tree-row[aria-selected=true]";

  @Test
  void aHundredThousandNodes() {
    String job = send(100_000, 4);

    timeOpening(
        "100,000 nodes, flame graph and table", job, "profile", ".found:text('100,000 paths')");
    Locator flames = page.locator(".flame-graph");
    time("  select a path", () -> flames.press("ArrowDown"), SELECTED);
    time("  zoom", () -> flames.press("ArrowDown"), () -> flames.press("Enter"), SELECTED);
    flames.press("Escape");
    button("Flat").click();
    time(
        "  sort the flat table",
        () -> button("Exclusive").click(),
        () -> page.locator(".tree-head button").last().click(),
        ".tree-row");
    Locator search = page.getByLabel("Search");
    time("  search", () -> search.fill(""), () -> search.fill("region_77"), ".found:text('found')");
  }

  @Test
  void tenThousandRanks() {
    String job = send(100, 10_000);

    timeOpening(
        "10,000 ranks, flame graph and slow rank",
        job,
        "profile",
        "main:has(.tree-row) .verdict:has-text('Rank 7777')");
    timeOpening("10,000 ranks, heat map", job, "ranks", ".heat-labels [role=option]");
    Locator map = page.locator(".heat-map");
    time(
        "  a path on every rank",
        () -> map.press("Escape"),
        () -> map.press("ArrowDown"),
        ".outliers :text('rank 7777')");
    time("  zoom to its slowest", () -> map.press("Enter"), "button:text('All ranks')");
  }

  private void timeOpening(String what, String job, String tab, String drawn) {
    time(what, () -> page.navigate("about:blank"), () -> open("#/jobs/" + job + "/" + tab), drawn);
  }

  private void time(String what, Runnable action, String drawn) {
    time(what, () -> {}, action, drawn);
  }

  private void time(String what, Runnable prepare, Runnable action, String drawn) {
    long[] ms = new long[SAMPLES];
    for (int sample = 0; sample < SAMPLES; sample++) {
      prepare.run();
      page.waitForTimeout(1_000);
      long startNs = System.nanoTime();
      action.run();
      page.locator(drawn).first().waitFor();
      page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))");
      ms[sample] = (System.nanoTime() - startNs) / 1_000_000;
    }
    long firstMs = ms[0];
    Arrays.sort(ms);
    System.out.printf("%-42s first %,6d ms, median %,6d ms%n", what, firstMs, ms[SAMPLES / 2]);
  }

  /** A random tree, the same on every rank. Rank 7777 takes three times as long. */
  private static String send(int nodes, int ranks) {
    String job = SharedService.newJob("large");
    SplittableRandom random = new SplittableRandom(1);
    Shape.Builder builder = Shape.builder();
    for (int node = 0; node < nodes; node++) {
      builder.add(node == 0 ? Shape.ROOT : random.nextInt(node), "region_" + node);
    }
    Shape shape = builder.build();
    for (int first = 0; first < ranks; first += RANKS_PER_SEND) {
      SharedService.send(
          IntStream.range(first, Math.min(ranks, first + RANKS_PER_SEND))
              .mapToObj(
                  rank -> {
                    double least = rank == 7777 ? 3 : 1;
                    double[] seconds = random.doubles(nodes, least, 1.2 * least).toArray();
                    return Fragment.builder(job, "test", 0)
                        .rank(rank)
                        .rankCount(ranks)
                        .shape(shape)
                        .columns(MetricColumn.of(Metric.exclusive("time", "sec"), seconds))
                        .build();
                  })
              .toArray(Fragment[]::new));
    }
    return job;
  }
}
