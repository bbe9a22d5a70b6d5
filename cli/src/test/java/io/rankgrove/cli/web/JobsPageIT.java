package io.rankgrove.cli.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.microsoft.playwright.CDPSession;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import io.rankgrove.cli.ServeProcess;
import io.rankgrove.cli.SharedService;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobsPageIT extends BrowserCase {
  private static final String TOKEN = "a-token-for-the-page";
  private static final String LITERAL =
      "[{\"frame\": {\"name\": \"main\"}, \"metrics\": {\"time\": 7}}]";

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
    expect(".rank-states tbody tr").containsText(" s ago");
    expectToFitAPhone();

    expectRefusals(404);
    SharedService.rankgrove("jobs", "delete", job);
    expect(".job-bar .badge").hasText(new String[] {"deleted"});
    SharedService.send(good);
    expect(".job-bar").containsText("running");
    expect("[role=alert]").hasCount(0);
    expect(".rejections").isHidden();

    expectError("ERR_FAILED");
    page.route("**/*", Route::abort);
    expect(".job-bar .badge").hasText(new String[] {"not up to date"});
    page.locator(".top-bar").getByText("Compare").click();
    expect("[role=alert]").containsText("The server does not answer");
  }

  @Test
  void runsAreListedApartAndANameFollowsTheLatestToItsFailure() {
    String name = SharedService.newJob("rerun");
    Fragment first = SmallRuns.run(name, Map.of(), Map.of());
    SharedService.send(first);
    open("#/jobs/" + name + "/details");
    expect(".job-bar h1").hasText(name);

    SharedService.send(
        first.toBuilder()
            .job(name + "@b")
            .last(false)
            .metadata(Map.of("rankgrove.failure", "signal:SIGSEGV"))
            .build());

    expect(".job-bar h1").hasText(name + "@b");
    expect(".job-bar .badge").containsText(new String[] {"rank 0: SIGSEGV", "failed"});
    expect(".runs-of-name tbody tr").containsText(new String[] {name + "@b", name});
    page.locator(".runs-of-name").getByText("Compare with the previous run").click();
    expect("input[aria-label=Base]").hasValue(name + "@");
    expect("input[aria-label=New]").hasValue(name + "@b");
    open("#/alerts?job=" + name);
    expect(".alerts tbody tr").containsText("failedThe job failed: rank 0 was ended by SIGSEGV");
    open("#/jobs?search=failed+" + name);
    expect(".job-list tbody tr").hasCount(1);
    expect(".job-list tbody tr").containsText("failedrank 0: SIGSEGV");
    expectToFitAPhone();
    open("#/jobs?name=" + name);
    expect(".job-list tbody tr").hasCount(2);
    page.getByText(name, new Page.GetByTextOptions().setExact(true)).click();
    expect(".job-bar").containsText("complete");
  }

  @Test
  void anAlertOpensItsJobAtItsStretchAndPathOnAPhone() {
    UnevenJob job = new UnevenJob().step().step().step().step();
    open("#/alerts?job=" + job.name);
    Locator alert = page.locator(".alerts tbody tr:has-text('straggler') .evidence");
    expect(alert).containsText("11");
    expectToFitAPhone();

    alert.click();

    page.waitForURL(url -> url.matches(".*/ranks\\?since=2.*Z&node=\\p{XDigit}{16}"));
    expect(".job-bar h1").hasText(job.name);
    expect("aside").containsText("flux");
    expectToFitAPhone();
  }

  @Test
  void theServerFiltersSortsAndPagesTheList() {
    String name = SharedService.newJob("paged");
    SharedService.send(
        IntStream.rangeClosed(100, 201)
            .mapToObj(n -> SmallRuns.run(name + "-" + n, Map.of("odd", "" + n % 2), Map.of()))
            .toArray(Fragment[]::new));
    Locator names = page.locator(".job-list tbody td:first-child");
    open("#/jobs?search=" + name + "-*");
    page.locator(".job-list th").getByText("Job").click();
    expect(names.first()).hasText(name + "-100");
    expect(names).hasCount(100);

    page.getByText("Next ›").click();
    expect(names).hasText(new String[] {name + "-200", name + "-201"});
    page.getByLabel("Search").fill("odd=1 " + name + "-10?");
    expect(names).containsText(new String[] {"-101", "-103", "-105", "-107", "-109"});
    expect(names).hasCount(5);
    SharedService.rankgrove("jobs", "delete", name + "-*@*");
  }

  @Test
  void aFolderIsUploadedUnderANameAndThenPinnedRenamedExportedAndDeleted(@TempDir Path home)
      throws IOException {
    String name = SharedService.newJob("named");
    Path folder = Files.createDirectory(home.resolve("app.p8.n20"));
    Files.write(folder.resolve("tree.json"), List.of(LITERAL));
    Files.writeString(folder.resolve("README"), "no profile");
    SharedService.send(SmallRuns.run(name + "-other", Map.of(), Map.of()));
    open("#/jobs");
    button("Add a profile").click();
    page.getByLabel("Name of the job").fill(name);
    page.locator("input[webkitdirectory]").setInputFiles(folder);
    expect(".job-bar h1").hasText(name);

    page.locator(".job-bar").getByText("Job ▾").click();
    button("Rename").click();
    page.getByLabel("New name").fill(name + "-other");
    expectRefusals(409);
    page.keyboard().press("Enter");
    expect("dialog [role=alert]").containsText("already a job");
    page.getByLabel("New name").fill(name + "-kept");
    page.keyboard().press("Enter");
    expectRefusals(404);
    expect(".job-bar h1").hasText(name + "-kept");

    open("#/jobs?search=" + name + "-kept");
    Locator row = page.locator(".job-list tbody tr");
    Locator actions = button("Actions for " + name + "-kept");
    actions.click();
    button("Pin").click();
    expect(row.locator(".badge")).containsText(new String[] {"pinned", "n=20", "p=8"});
    actions.click();
    Path saved = home.resolve("saved.rankgrove");
    page.waitForDownload(() -> button("Export").click()).saveAs(saved);
    actions.click();
    button("Delete").click();
    expect("dialog").containsText("It is pinned");
    button("Cancel").click();
    assertThat(SharedService.rankgrove("jobs").out()).contains(name + "-kept");
    actions.click();
    button("Delete").click();
    page.locator("dialog .destructive").click();
    expect("main").containsText("No job matches");

    button("Add a profile").click();
    page.getByLabel("Name of the job").fill(name + "-other");
    page.locator("input[multiple]").setInputFiles(saved);
    expect(".job-bar h1").hasText(name + "-other-2");
    expect(".tree-row").containsText(new String[] {"main7"});
  }

  @Test
  void quickDropsOfOneNameBecomeJobsOfTheirOwnAndNoRunOfARecordersJob() {
    String name = SharedService.newJob("dropped");
    SharedService.send(SmallRuns.run(name + "@a", Map.of(), Map.of()));
    open("#/jobs?search=" + name);
    expect(".job-list tbody tr").hasCount(1);

    drop(name + ".folded", "main 110\n", "main 205\n");

    expect(".uploads a").hasCount(2);
    assertThat(page.locator(".uploads a").allTextContents())
        .containsExactlyInAnyOrder(name + "-2", name + "-3");
    page.locator(".uploads a").last().click();
    expect(".tree-row").containsText(new String[] {"main205"});
  }

  @Test
  void aDroppedFolderIsOneJobWithTheParametersInItsName(@TempDir Path home) throws IOException {
    String name = SharedService.newJob("folder");
    Path folder = Files.createDirectory(home.resolve(name + ".p8"));
    Files.writeString(folder.resolve("tree.json"), LITERAL);
    Files.writeString(folder.resolve("README"), "no profile");
    open("#/jobs?search=" + name);
    expect(button("Add a profile")).isVisible();

    // Only the browser itself can put a folder into a drop.
    CDPSession browser = page.context().newCDPSession(page);
    for (String type : List.of("dragEnter", "dragOver", "drop")) {
      Map<String, Object> data =
          Map.of("items", List.of(), "files", List.of(folder.toString()), "dragOperationsMask", 1);
      browser.send(
          "Input.dispatchDragEvent",
          new Gson()
              .toJsonTree(Map.of("type", type, "x", 600, "y", 400, "data", data))
              .getAsJsonObject());
    }

    expect(".job-bar h1").hasText(name + "-p8");
    expect(".tree-row").containsText(new String[] {"main7"});
    page.locator(".job-bar").getByText("Details").click();
    expect(".fact-cards").containsText("p8");
  }

  @Test
  void aNewServerAsksForItsTokenAndTakesADroppedProfile(@TempDir Path data) throws IOException {
    try (ServeProcess serve =
        ServeProcess.start(data, "--token", TOKEN, "--read-token", "reader")) {
      expectRefusals(401);
      page.clock().install();
      page.navigate(serve.url());
      expect("dialog").containsText("The server says: the server needs its token");
      signIn("wrong");
      expect("dialog").containsText("That token is wrong");
      page.clock().fastForward("01:00:00");
      signIn(TOKEN);
      expect("main").containsText("No jobs yet");
      // The hour in the dialog must not count as a slow answer, after which the list rests.
      page.waitForRequest(request -> request.url().contains("/api/v1/jobs?"), () -> {});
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
      button("Actions for my-run").click();
      expect(".menu:popover-open .clip").hasText(new String[] {"Compare with…", "Export"});
      expect(page.getByText("Add a profile")).isHidden();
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

  /** Drops a file of each content, one right after the other. */
  private void drop(String name, String... contents) {
    page.locator(".view")
        .evaluate(
            """
            (view, {name, contents}) => contents.forEach((content) => {
              const dataTransfer = new DataTransfer();
              dataTransfer.items.add(new File([content], name));
              view.dispatchEvent(new DragEvent("drop", {dataTransfer}));
            })\
            """,
            Map.of("name", name, "contents", List.of(contents)));
  }
}
