package io.rankgrove.cli.web;

import static io.rankgrove.cli.web.SmallRuns.MARKUP;
import static io.rankgrove.cli.web.SmallRuns.TEMPLATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.APIResponse;
import io.rankgrove.cli.SharedService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportedPageIT extends BrowserCase {
  private static final String ROWS = ".tree-row";

  @TempDir Path directory;

  @Test
  void aJobsFileWorksWithoutANetworkAndKeepsLabelsAsText() throws IOException {
    String job = SharedService.newJob("saved");
    SharedService.send(
        SmallRuns.run(
            job, Map.of("mesh", MARKUP), Map.of("solve", 80.0, MARKUP, 15.0, TEMPLATE, 4.0)));
    Path file = directory.resolve("saved.html");
    SharedService.rankgrove("show", "job:" + job, "--format", "html", "-o", file).succeeded();
    List<String> requests = new ArrayList<>();
    page.onRequest(request -> requests.add(request.url()));
    page.context().setOffline(true);
    page.navigate(file.toUri().toString());

    expect("h1").hasText(job);
    expect(ROWS).containsText(new String[] {"main100 s", "solve80 s", MARKUP, "std::tuple<"});
    assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(1366);
    page.locator(".flame-graph").press("ArrowDown");
    page.keyboard().press("ArrowDown");
    page.keyboard().press("Enter");
    page.reload();
    expect(ROWS).containsText(new String[] {"solve"});
    expect(ROWS).hasCount(1);
    assertThat(requests).allMatch(url -> url.contains("saved.html"));

    page.context().setOffline(false);
    APIResponse overHttp =
        page.request()
            .get(SharedService.get().url() + "/api/v1/jobs/" + job + "/frame?format=html");
    assertThat(overHttp.headers()).containsEntry("content-disposition", "attachment");
    // The verdict before the profile has the job's age.
    String saved = Files.readString(file);
    assertThat(overHttp.text()).endsWith(saved.substring(saved.indexOf("id=\"profile\"")));
  }

  @Test
  void aSavedJobsFileHasTheVerdictTheRanksAndItsQuery() {
    Path saved = directory.resolve("uneven.rankgrove");
    Path file = directory.resolve("uneven.html");
    SharedService.rankgrove("jobs", "export", new UnevenJob().step().step().name, "-o", saved)
        .succeeded();
    String query = "MATCH (p)->(*) WHERE p.name = \"solve\"";
    SharedService.rankgrove(
            "show", saved, "--reduce", "max", "--query", query, "--format", "html", "-o", file)
        .succeeded();
    page.context().setOffline(true);
    page.setViewportSize(390, 800);
    page.navigate(file.toUri().toString());

    expect(".verdict.slow").containsText("Rank 11");
    expect(".load-map").isVisible();
    expect(".heat-labels").containsText("flux");
    expect(".options").hasText("Made with --reduce max --query '" + query + "'");
    expect(ROWS).containsText(new String[] {"solve18 s", "flux16 s"});
    assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(390);
  }

  @Test
  void aProfilesFileHasEveryMetricAndRunsNoOtherScript() throws IOException {
    Path file = directory.resolve("components.html");
    Path profiles = Path.of(System.getProperty("rankgrove.home"), "examples/timemory/components");
    SharedService.rankgrove("show", profiles, "--format", "html", "-o", file).succeeded();
    String added = "<script>document.body.dataset.ran = 1</script></body>";
    Files.writeString(file, Files.readString(file).replace("</body>", added));
    expectError("Content Security Policy");
    page.navigate(file.toUri().toString());

    expect("select").hasValue("wall_clock");
    page.getByLabel("Metric").selectOption("peak_rss");
    expect(page.locator(ROWS).first()).containsText("B");
    assertThat(page.locator("body").getAttribute("data-ran")).isNull();
  }
}
