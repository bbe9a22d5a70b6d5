package io.rankgrove.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.Run;
import io.rankgrove.cli.SharedService;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Which server {@code run} uses, and that no failure of one loses the job. */
@Tag("programs")
class RunServersLongIT {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final String KEEPING_NO_SEGMENT =
      "RANKGROVE_JAVA_OPTS=\"$RANKGROVE_JAVA_OPTS -Drankgrove.keptSpoolBytes=0\" ";

  @Test
  void eachOfTwoRunsHasAPrivateServerThatOtherCommandsFind() throws IOException {
    RunUser user = RunUser.withoutCompiler();
    try (ChildProcess first = user.start("exec rankgrove run --job first -- $SOLVER ../first");
        ChildProcess second = user.start("exec rankgrove run --job second -- $SOLVER ../second")) {
      String page = first.awaitMessage("the page is at (\\S+)").group(1);
      first.awaitMessage("recording job first@");
      second.awaitMessage("recording job second@");

      assertThat(URI.create(page).toURL().openStream()).asString(UTF_8).contains("Rankgrove");
      assertThat(user.run("rankgrove ranks job:first").succeeded().out())
          .containsPattern("job first@\\S+ running");
      assertThat(user.run("rankgrove jobs").succeeded().out()).contains("first@", "second@");
      // What is sent to a private server would be lost with it.
      assertThat(user.run("rankgrove ingest --job kept " + Installation.PROFILE).failedWith(1))
          .contains("cannot reach");

      Files.createFile(user.root.resolve("first"));
      assertThat(first.awaitExit().succeeded().err()).contains("saved as first.rankgrove");
      assertThat(user.run("rankgrove ranks job:second").succeeded().out())
          .containsPattern("job second@\\S+ running");
      Files.createFile(user.root.resolve("second"));
      second.awaitExit().succeeded();
    }
    user.assertLeftOnly("first.rankgrove", "second.rankgrove");
    assertThat(user.run("rankgrove jobs").failedWith(1)).contains("cannot reach");
  }

  @Test
  void jobsWaitFollowsARunFromItsStartPastTheEndOfItsPrivateServer() throws IOException {
    RunUser user = RunUser.withoutCompiler();
    user.run("rankgrove run --job waited -- $SOLVER").succeeded();

    try (ChildProcess run = user.start("exec rankgrove run --job waited -- $SOLVER ../end");
        ChildProcess wait = user.start("exec rankgrove jobs wait waited")) {
      String job = run.awaitMessage("recording job (waited@\\w+)").group(1);
      wait.awaitMessage(job + "' is running");
      Files.createFile(user.root.resolve("end"));

      assertThat(wait.awaitExit().succeeded().err()).contains(job + "' is complete");
      run.awaitExit().succeeded();
    }

    String killed =
        "rankgrove run --job killed -- sh -c '$SOLVER ../never & until ls $RANKGROVE_SPOOL/*.spool;"
            + " do sleep 1; done; sleep 2; kill -9 $!' & rankgrove jobs wait killed; code=$?; wait; exit $code";
    Run stalled = user.run(killed);
    assertThat(stalled.exitCode()).isOne();
    assertThat(stalled.err()).containsPattern("job 'killed@\\w+' is stalled");
  }

  @Test
  void theUsersServerOnTheDefaultPortGetsAllOfEvenAShortJob() throws IOException {
    RunUser user = RunUser.withoutCompiler();
    String url = SharedService.get().url();
    user.variables.put("DEFAULT_PORT", Integer.toString(URI.create(url).getPort()));

    Run run = user.run("rankgrove run --job short -- $SOLVER").succeeded();

    assertThat(run.err()).contains("the page is at " + url + "/\n");
    assertThat(SharedService.rankgrove("ranks", "job:short").out())
        .contains("complete", "recorded");
    user.assertLeftOnly("short.rankgrove");
  }

  @Test
  void theSpoolOfAServerThatIsAwayIsKeptAndCanBeSentAsAdvised() throws IOException {
    RunUser user = RunUser.withoutCompiler();
    String away = "http://127.0.0.1:" + Loopback.freePort();

    Run run = user.run("rankgrove run --job late --server " + away + " -- $SOLVER").succeeded();

    assertThat(RunUser.ranksOf("recorded", user.frame("late.rankgrove"))).containsExactly(0);
    String advice = find("send it with: (.*)", run.err());
    user.run(advice.replace(away, SharedService.get().url())).succeeded();
    assertThat(SharedService.rankgrove("ranks", "job:late").out()).contains("complete", "recorded");
  }

  @Test
  void aJobWhoseSegmentsWereRemovedIsSavedFromTheServer() throws IOException {
    RunUser user = RunUser.withoutCompiler();
    user.variables.put("RANKGROVE_SERVER", SharedService.get().url());
    try (ChildProcess run = startLargeJobs(user)) {
      Path spool = user.directory.resolve(user.files().get(0));
      await().atMost(PATIENCE).until(() -> spool.toFile().list().length == 1);
      Files.createFile(user.root.resolve("end"));
      run.awaitExit().succeeded();
    }
    user.assertLeftOnly("early.rankgrove", "later.rankgrove");
    assertThat(RunUser.ranksOf("recorded", user.frame("early.rankgrove"))).containsExactly(0);
    assertThat(RunUser.ranksOf("recorded", user.frame("later.rankgrove"))).containsExactly(0);
  }

  @Test
  void theJobOutlivesItsPrivateServerAndAllOfItIsInTheSpool() throws IOException {
    RunUser user = RunUser.withoutCompiler();
    Run ended;
    try (ChildProcess run = startLargeJobs(user)) {
      ProcessHandle.of(run.pid())
          .orElseThrow()
          .children()
          .filter(child -> child.info().command().orElse("").endsWith("/java"))
          .forEach(ProcessHandle::destroyForcibly);
      Files.createFile(user.root.resolve("end"));
      ended = run.awaitExit().succeeded();
    }

    String spool = find("what it recorded is in (\\S+):", ended.err());
    for (String job : new String[] {"early", "later"}) {
      assertThat(RunUser.ranksOf("recorded", user.frame(spool + "#" + job))).containsExactly(0);
    }
  }

  @Test
  void theJobIsSavedEvenIfOurShellIsKilled() throws IOException {
    RunUser user = RunUser.withoutCompiler();
    try (ChildProcess run =
        user.start("exec rankgrove run --no-server --job orphan -- $SOLVER ../end 2>../messages")) {
      run.awaitOutput("solving");
      run.kill();
      Files.createFile(user.root.resolve("end"));
      await().atMost(PATIENCE).untilAsserted(() -> user.assertLeftOnly("orphan.rankgrove"));
    }
    assertThat(user.root.resolve("messages")).content().contains("complete, 1 of 1");
  }

  @Test
  void aCommandThatTakesOurTemporaryDirectoryAwayCostsNoData() throws IOException {
    RunUser user = RunUser.withoutCompiler();
    String record = "rankgrove run --no-server --job %s -- sh -c '$SOLVER; rm -r \"$TMPDIR\"; %s'";

    user.run(record.formatted("removed", "true")).succeeded();
    user.assertLeftOnly("removed.rankgrove");

    Run blocked = user.run(record.formatted("blocked", "touch \"$TMPDIR\"")).succeeded();
    String spool = find("what it recorded is in (\\S+):", blocked.err());
    assertThat(RunUser.ranksOf("recorded", user.frame(spool))).containsExactly(0);
  }

  /** One job has ended, and another waits for the file "end". Both count as large. */
  private static ChildProcess startLargeJobs(RunUser user) throws IOException {
    ChildProcess run =
        user.start(
            KEEPING_NO_SEGMENT
                + "exec rankgrove run -- sh -c 'RANKGROVE_JOB=early $SOLVER; RANKGROVE_JOB=later $SOLVER ../end'");
    run.awaitMessage("recording job later@");
    return run;
  }

  private static String find(String regex, String text) {
    Matcher match = Pattern.compile(regex).matcher(text);
    assertThat(match.find()).as("%s in: %s", regex, text).isTrue();
    return match.group(1);
  }
}
