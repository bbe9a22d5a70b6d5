package io.rankgrove.cli.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.microsoft.playwright.CDPSession;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.BoundingBox;
import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.SharedService;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What stands above a job's tabs: the verdict, the ranks over time, and the stretch. */
class VerdictPageIT extends BrowserCase {
  private static final String MAP = ".load-map";
  private static final String HEADLINE = ".headline-verdict";
  private static final String SAVING = ".path-choice:has-text('flux') .saving";

  /** The room of the map's labels. */
  private static final int MAP_LEFT = 56;

  private final UnevenJob job = new UnevenJob();

  @Test
  void followsARecordedProgramToTheVerdictThatTheCommandGives(@TempDir Path signals)
      throws IOException {
    ProcessBuilder command = ChildProcess.commandOfMain(StragglingMain.class, signals);
    command.environment().clear();
    command.environment().put("RANKGROVE_SERVER", SharedService.get().url());
    command.environment().put("RANKGROVE_JOB", job.name);
    command.environment().put("RANKGROVE_INTERVAL", "0.25");
    try (ChildProcess program = new ChildProcess(command)) {
      // Ranks announce themselves before they have anything to be judged by.
      expectRefusals(400);
      open("#/jobs");
      page.locator("tbody").getByText(job.name + "@").first().click();
      expect(".job-bar").containsText(Pattern.compile("4 ranks.*running"));
      expect(MAP).isVisible();

      Files.createFile(signals.resolve("straggle"));
      expect(HEADLINE).containsText(Pattern.compile("Rank 2 .*is slow.*main › solve"));
      Files.createFile(signals.resolve("stop"));
      program.awaitExit().succeeded();
    }
    expect(".job-bar").containsText("complete");

    String json =
        SharedService.rankgrove("ranks", "job:" + job.name, "--format=json").succeeded().out();
    JsonNode slow = new ObjectMapper().readTree(json).path("slowRank");
    BigDecimal imbalance = slow.path("imbalance").decimalValue().setScale(2, RoundingMode.HALF_UP);
    expect(HEADLINE).containsText(imbalance + "× the mean. It waits");
  }

  @Test
  void aStretchChosenByMouseKeysOrClockHoldsInEveryTab() {
    open(job.step().step().step().step().address("ranks"));
    expect(HEADLINE)
        .containsText(
            clock(job.startOfStep(0)) + " it has worked 2.29× the mean, in main › solve › flux");
    expect(SAVING).hasText("22.5 s");

    page.mouse().move(middleOfWindow(5, 8), middleOfMap());
    expect(".tooltip").containsText("Work of the median rank2 s");
    page.mouse().down();
    page.mouse().move(middleOfWindow(2, 8), middleOfMap());
    page.mouse().up();
    expect(SAVING).hasText("11.3 s");
    assertThat(address())
        .endsWith("since=%s&until=%s".formatted(job.startOfStep(1), job.startOfStep(3)));
    page.locator(".job-bar .tabs").getByText("Profile").click();
    expect(".tree-row:has-text('flux')").containsText("flux76 s");

    List.of("Home", "Shift+ArrowRight", "Enter").forEach(page.locator(MAP)::press);
    expect(".tree-row:has-text('flux')").containsText("flux38 s");
    assertThat(address()).endsWith("until=" + job.startOfStep(1));

    Locator until = page.getByPlaceholder("the end");
    expect(until).hasValue(Pattern.compile(clock(job.startOfStep(1)) + "$"));
    until.fill(clock(job.startOfStep(3)));
    until.press("Enter");
    expect(".tree-row:has-text('flux')").containsText("flux114 s");
    assertThat(address()).endsWith("until=" + job.startOfStep(3));

    page.locator(MAP).press("Escape");
    page.locator("select[aria-label=Time]").selectOption("between");
    expect(until).isVisible();
    assertThat(address()).doesNotContain("since");
    expect(SAVING).hasText("22.5 s");
  }

  @Test
  void onAPhoneAFingerChoosesTheStretchAndNothingScrollsSideways() {
    page.setViewportSize(390, 800);
    open(job.step().step().address("ranks"));
    expect(SAVING).hasText("11.3 s");
    expect(MAP).isVisible();

    CDPSession browser = page.context().newCDPSession(page);
    browser.send("Input.dispatchTouchEvent", touch("touchStart", middleOfWindow(2, 4)));
    browser.send("Input.dispatchTouchEvent", touch("touchMove", middleOfWindow(3, 4)));
    browser.send("Input.dispatchTouchEvent", touch("touchEnd", middleOfWindow(3, 4)));

    expect(SAVING).hasText("5.63 s");
    assertThat(address()).endsWith("ranks?since=" + job.startOfStep(1));
    expectToFitAPhone();
    page.locator(".path-choice").first().click();
    expect(".path-details .tiles").isVisible();
    expectToFitAPhone();
  }

  @Test
  void saysWhoWaitsForWhomAndThenWhichRankDiedHow() {
    SharedService.send(
        IntStream.range(0, 16).mapToObj(i -> waiting(i % 4, i / 4)).toArray(Fragment[]::new));
    open("#/jobs?search=" + job.name);
    expect(".job-list tr.hung").containsText("■ hung");
    page.getByText("who waits for whom").click();
    expect("aside .whereabouts")
        .containsText(
            new Pattern[] {
              Pattern.compile("Rank 1in one call for .*main › MPI_Recv.*peer 2"),
              Pattern.compile("Ranks 0, 2.3in one call for .*3 ranksmain › MPI_Barrier")
            });
    expectToFitAPhone();
    open(job.address("details"));
    expect(".verdict.hung")
        .containsText(
            Pattern.compile(
                "at least \\d+ s.*Ranks 0, 2-3 wait in MPI_Barrier for rank 1.*Rank 1: main › MPI_Recv.*peer 2"));

    SharedService.send(
        Fragment.builder(job.name, "source", 4)
            .rank(1)
            .host("node1")
            .metadata(Map.of(Fragment.FAILURE, "signal:SIGSEGV"))
            .build());
    expect(".verdict.failed")
        .containsText(Pattern.compile("Rank 1 on node1 failed.*ended by SIGSEGV"));
    expect(HEADLINE + " .notice:has-text('SIGSEGV')").hasCount(0);

    expectRefusals(400);
    open(job.address("details?last=never"));
    expect(HEADLINE).containsText("No verdict");
    expect(".verdict.failed").containsText(Pattern.compile("Rank 1 failed.*last seen in main"));
  }

  /** Ten seconds in a call that does not return. */
  private Fragment waiting(int rank, int step) {
    return Fragments.of(Fragments.TIME, rank == 1 ? "main/MPI_Recv=10" : "main/MPI_Barrier=10")
        .columns(MetricColumn.of(Fragments.TIME, 0, 10).with(Field.LAPS, new double[2]))
        .job(job.name)
        .rank(rank)
        .host("node" + rank)
        .sequence(step)
        .span(epochNs(job.startOfStep(step)), epochNs(job.startOfStep(step + 1)))
        .openNode(1)
        .metadata(
            Map.of(
                Fragment.OPEN_CALL, (rank == 1 ? "peer=2;" : "") + "communicator=MPI_COMM_WORLD"))
        .build();
  }

  private static long epochNs(Instant time) {
    return Instant.EPOCH.until(time, ChronoUnit.NANOS);
  }

  private String address() {
    return URLDecoder.decode(page.url(), StandardCharsets.UTF_8);
  }

  private static String clock(Instant time) {
    return DateTimeFormatter.ofPattern("HH:mm:ss").format(time.atZone(BROWSER_ZONE));
  }

  private double middleOfWindow(int window, int windows) {
    BoundingBox map = page.locator(MAP).boundingBox();
    return map.x + MAP_LEFT + (map.width - MAP_LEFT) * (window + 0.5) / windows;
  }

  private double middleOfMap() {
    BoundingBox map = page.locator(MAP).boundingBox();
    return map.y + map.height / 2;
  }

  private JsonObject touch(String type, double x) {
    return JsonParser.parseString(
            "{type: %s, touchPoints: [{x: %s, y: %s}]}".formatted(type, x, middleOfMap()))
        .getAsJsonObject();
  }
}
