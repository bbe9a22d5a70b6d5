package io.rankgrove.cli.web;

import static org.junit.jupiter.api.Assumptions.abort;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The Chromium of the path, started once for all tests of a JVM. None is ever downloaded. */
final class Chromium {
  private static final List<String> QUIET =
      List.of(
          "--disable-background-networking",
          "--disable-component-update",
          "--disable-sync",
          "--no-first-run",
          "--disable-quic",
          "--disable-gpu");

  private static Browser browser;

  private Chromium() {}

  /**
   * Skips the test without Chromium, or without Node.js to drive it. The browser ends with the JVM.
   */
  static synchronized Browser get() {
    if (browser == null) {
      Path program = find("chromium", "chromium-browser");
      Map<String, String> environment =
          Map.of(
              "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD",
              "1",
              "PLAYWRIGHT_NODEJS_PATH",
              find("node").toString());
      Playwright playwright = Playwright.create(new Playwright.CreateOptions().setEnv(environment));
      Runtime.getRuntime().addShutdownHook(new Thread(playwright::close));
      browser =
          playwright
              .chromium()
              .launch(new BrowserType.LaunchOptions().setExecutablePath(program).setArgs(QUIET));
    }
    return browser;
  }

  private static Path find(String... names) {
    return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .flatMap(folder -> Stream.of(names).map(name -> Path.of(folder, name)))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseGet(() -> abort("needs " + names[0] + " on the PATH"));
  }
}
