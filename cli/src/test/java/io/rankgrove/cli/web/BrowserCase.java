package io.rankgrove.cli.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.LocatorAssertions;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import io.rankgrove.cli.SharedService;
import java.io.IOException;
import java.nio.file.Files;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * A test with a fresh page of laptop size. It fails on any error in the console, which is also
 * where the browser reports what the content security policy refused.
 */
abstract class BrowserCase {
  /** Never the server's, and off by no whole number of hours from most. */
  static final ZoneId BROWSER_ZONE =
      ZoneId.of(
          ZoneId.systemDefault().getId().startsWith("Asia/")
              ? "America/St_Johns"
              : "Asia/Kathmandu");

  private static final double PATIENCE_MS = 60_000;

  private final List<String> errors = new ArrayList<>();
  private final List<String> expectedErrors = new ArrayList<>();

  Page page;

  @BeforeEach
  void openPage() {
    page =
        Chromium.get()
            .newPage(
                new Browser.NewPageOptions()
                    .setViewportSize(1366, 768)
                    .setTimezoneId(BROWSER_ZONE.getId()));
    page.setDefaultTimeout(PATIENCE_MS);
    PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MS);
    page.onPageError(errors::add);
    page.onConsoleMessage(
        message -> {
          if (message.type().equals("error")) {
            errors.add(message.text() + " at " + message.location());
          }
        });
  }

  @AfterEach
  void closePage() {
    if (page != null) {
      page.close();
    }
    errors.removeIf(error -> expectedErrors.stream().anyMatch(error::contains));
    assertThat(errors).as("errors in the console").isEmpty();
  }

  /** Goes to an address of the shared service's page, such as {@code #/jobs/run1}. */
  void open(String address) {
    page.navigate(SharedService.get().url() + "/" + address);
  }

  /** The browser logs every refused request as an error, even one that the test provokes. */
  void expectRefusals(int status) {
    expectError("responded with a status of " + status);
  }

  void expectError(String words) {
    expectedErrors.add(words);
  }

  Locator button(String name) {
    return page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name)).first();
  }

  /** The text of a file that the view's Download menu saves. */
  String downloaded(String format) throws IOException {
    button("Download").click();
    return Files.readString(page.waitForDownload(() -> button(format).click()).path());
  }

  /** Narrows the window to a phone's, and checks that nothing scrolls the page sideways. */
  void expectToFitAPhone() {
    page.setViewportSize(390, 844);
    page.waitForFunction(
        "[...document.querySelectorAll('html, .view')].every((it) => it.scrollWidth <= 390)");
  }

  /** These assertions wait until they hold. */
  LocatorAssertions expect(String selector) {
    return expect(page.locator(selector));
  }

  static LocatorAssertions expect(Locator locator) {
    return PlaywrightAssertions.assertThat(locator);
  }
}
