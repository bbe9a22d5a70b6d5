package io.rankgrove.cli.web;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ApiPageIT extends BrowserCase {
  @Test
  void showsEveryOperationAndFindsOneByItsParameter() {
    open("#/api");
    expect("article h1").hasText("/api/v1/jobs");
    page.locator("article summary").first().click();
    expect("article").containsText("missingRanks");

    Object unfinished =
        page.evaluate(
            """
            async () => {
              const unfinished = [];
              for (const route of document.querySelectorAll(".routes a")) {
                await new Promise((shown) => {
                  addEventListener("hashchange", shown, { once: true });
                  route.click();
                });
                const text = document.querySelector("article").textContent;
                if (!text.includes("Status ") || /undefined|\\[object/.test(text)) unfinished.push(route.hash);
              }
              return unfinished.join();
            }""");
    assertThat(unfinished).isEqualTo("");

    page.keyboard().press("/");
    page.keyboard().insertText("bin-width");
    expect(".routes a:visible").hasCount(2);
    page.locator(".routes a:visible").first().click();
    page.reload();
    expect("article").containsText("/api/v1/jobs/NAME/timeline");
  }
}
