package io.rankgrove.cli.web;

import io.rankgrove.cli.SharedService;
import io.rankgrove.model.Fragment;
import org.junit.jupiter.api.Test;

class JobsPageIT extends BrowserCase {
  @Test
  void aNewJobAppearsInTheList() {
    String job = SharedService.newJob("listed");
    open("");

    SharedService.send(Fragment.builder(job, "a", 0).build());

    expect("main").containsText(job);
  }
}
