package io.rankgrove.cli.web;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import io.rankgrove.cli.ServeProcess;
import io.rankgrove.cli.SharedService;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobsPageIT extends BrowserCase {
  private static final String TOKEN = "a-token-for-the-page";

  @Test
  void aJobIsFollowedFromItsFirstRejectionUntilItOrItsServerIsGone() {
    String job = SharedService.newJob("listed");
    open("#/jobs?search=" + job);
    Fragment good =
        SmallRuns.run(job, Map.of("mesh", "64"), Map.of()).toBuilder()
            .rankCount(4)
            .last(false)
            .build();
    MetricColumn otherUnit = MetricColumn.of(Metric.exclusive("time", "bytes"), 1);

    SharedService.send(good, good.toBuilder().sequence(1).columns(otherUnit).build());

    Locator row = page.locator(".job-list tbody tr");
    expect(row.locator("td"))
        .containsText(
            new String[] {job, "running", "ranks 1–3 missing1 of 4", "1 rejected", "mesh=64"});
    row.getByText("1 rejected").click();
    expect(".rejections").containsText("bytes");
    expect(".fact-cards").containsText("Call-tree nodes1");

    expectRefusals(404);
    SharedService.rankgrove("jobs", "delete", job);
    expect(".job-bar .badge").hasText(new String[] {"deleted"});
    SharedService.send(good);
    expect(".job-bar").containsText("running");
    expect("[role=alert]").hasCount(0);

    expectError("ERR_FAILED");
    page.route("**/*", Route::abort);
    expect(".job-bar .badge").hasText(new String[] {"not up to date"});
    page.getByText("Compare").click();
    expect("[role=alert]").containsText("The server does not answer");
  }

  @Test
  void runsAreListedApartAndANameFollowsTheLatestToItsFailure() {
    String name = SharedService.newJob("rerun");
    Fragment first = SmallRuns.run(name, Map.of(), Map.of());
    SharedService.send(first);
    open("#/jobs?search=" + name);
    page.locator(".job-list tbody a").first().click();
    expect(".job-bar h1").hasText(name);

    SharedService.send(
        first.toBuilder()
            .job(name + "@b")
            .last(false)
            .metadata(Map.of("rankgrove.failure", "signal:SIGSEGV"))
            .build());

    expect(".job-bar h1").hasText(name + "@b");
    expect(".job-bar .badge").containsText(new String[] {"rank 0: SIGSEGV", "failed"});
    open("#/jobs?search=" + name);
    expect(".job-list tbody tr").hasCount(2);
    expect(
            page.locator(".alerts tbody tr")
                .filter(new Locator.FilterOptions().setHasText(name + "@b")))
        .containsText("failedThe job failed: rank 0 was ended by SIGSEGV");
    page.getByText(name, new Page.GetByTextOptions().setExact(true)).click();
    expect(".job-bar").containsText("complete");
  }

  @Test
  void aDroppedProfileDoesNotBecomeTheLatestRunOfARecordersJob() {
    String name = SharedService.newJob("dropped");
    SharedService.send(SmallRuns.run(name + "@a", Map.of(), Map.of()));
    open("#/jobs?search=" + name);
    expect(".job-list tbody tr").hasCount(1);

    drop(name + ".folded", "main;solve 30\nmain 10\n");

    expect(".job-bar h1").hasText(name + "-2");
  }

  @Test
  void aNewServerAsksForItsTokenAndTakesADroppedProfile(@TempDir Path data) throws IOException {
    try (ServeProcess serve =
        ServeProcess.start(data, "--token", TOKEN, "--read-token", "reader")) {
      expectRefusals(401);
      page.navigate(serve.url());
      expect("dialog").containsText("The server says: the server needs its token");
      signIn("wrong");
      expect("dialog").containsText("That token is wrong");
      signIn(TOKEN);
      expect("main").containsText("No jobs yet");
      expect("main").containsText("RANKGROVE_SERVER=" + serve.url());

      expectRefusals(400);
      drop("notes.txt", "nothing of use");
      expect("[role=alert]").containsText("notes.txt");
      drop("my run.folded", "main;solve 30\nmain 10\n");
      expect(".job-bar h1").hasText("my-run");
      expect(".tree-row").containsText(new String[] {"main40", "solve30"});

      button("Sign out").click();
      expect("dialog").containsText("Sign in");
      signIn("reader");
      expect(".tree-row").containsText(new String[] {"main40", "solve30"});
      page.navigate(serve.url() + "/#/jobs");
      expect(".job-list").containsText("my-run");
      expectRefusals(403);
      drop("other.folded", "main 1\n");
      expect("[role=alert]").containsText("can only read");
      // Before the server stops, or the console would tell of it.
      page.close();
    }
  }

  private void signIn(String token) {
    page.locator("dialog input").fill(token);
    page.keyboard().press("Enter");
  }

  private void drop(String name, String content) {
    page.locator(".view")
        .evaluate(
            """
            (view, {name, content}) => {
              const dataTransfer = new DataTransfer();
              dataTransfer.items.add(new File([content], name));
              view.dispatchEvent(new DragEvent("drop", {dataTransfer}));
            }\
            """,
            Map.of("name", name, "content", content));
  }
}
