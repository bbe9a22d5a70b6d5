package io.rankgrove.run;

import io.rankgrove.intake.watch.WatchListener;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.remote.PrivateServers;
import io.rankgrove.remote.RefusedException;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * Runs beside the command that run.sh starts: it prepares the recorders, feeds a server and saves
 * the job. The spool is removed only when all that it holds is safe elsewhere.
 */
public final class Supervisor {
  private static final String NOTHING_RECORDED =
      "nothing was recorded: either the program did not start, or it is a shell, a launcher or a small tool, is linked statically, or had its LD_PRELOAD or PYTHONPATH replaced; docs/run.md has all the cases";

  private final RunRequest request;
  private final ShellChannel shell;
  private final Messages messages;
  private final Path spoolPath;
  private final PrivateServer privateServer;
  private final JobFiles files;
  private @Nullable LiveFeed feed;

  private Supervisor(
      RunRequest request,
      ShellChannel shell,
      Messages messages,
      Path spoolPath,
      PrivateServer privateServer) {
    this.request = request;
    this.shell = shell;
    this.messages = messages;
    this.spoolPath = spoolPath;
    this.privateServer = privateServer;
    files = new JobFiles(request.output(), messages);
  }

  /** If it throws an {@link OperationFailedException} at the start, the command runs unrecorded. */
  public static void supervise(RunRequest request, WatchListener terminal)
      throws IOException, InterruptedException {
    ShellChannel shell = ShellChannel.open();
    Messages messages = new Messages(terminal);
    PrivateServer privateServer =
        new PrivateServer(shell.serverData(), PrivateServers.ofThisUser());
    if (request.server() == null) {
      privateServer.withdraw();
    } else {
      privateServer.announce();
    }
    Path spool = null;
    try {
      Locations locations = new Locations(shell.userEnvironment(), shell.directory(), messages);
      spool = locations.createSpool(Path.of("").toAbsolutePath());
      JobEnvironment environment =
          new Preparation(request, shell, locations, messages).environmentFor(spool);
      if (shell.hasEnded()) {
        throw new InterruptedException();
      }
      shell.startCommand(environment, spool);
    } catch (IOException | InterruptedException | RuntimeException e) {
      FileUtils.deleteQuietly(spool == null ? null : spool.toFile());
      // The exit code of bad input would keep the command from running.
      throw new OperationFailedException(messages.describe(e), e);
    }
    new Supervisor(request, shell, messages, spool, privateServer).follow();
    shell.finish();
  }

  private void follow() throws InterruptedException {
    startFeed();
    shell.awaitEnd();
    try {
      conclude();
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      keepSpool("the job was not saved: " + messages.describe(e));
    }
    privateServer.publishSaved(files.saved());
  }

  private void startFeed() {
    if (request.server() == null) {
      messages.say("recording into " + spoolPath);
      return;
    }
    try {
      LiveFeed started = new LiveFeed(spoolPath, privateServer, messages);
      started.start(request.server().get());
      feed = started;
    } catch (RuntimeException e) {
      privateServer.withdraw();
      messages.warn("the job is recorded but not shown live: " + messages.describe(e));
    }
  }

  private void conclude() throws IOException, InterruptedException {
    boolean hasAllSegments = feed == null || feed.freezeSpool();
    Spool spool = Spool.onceSettled(spoolPath);
    boolean isAllSent = true;
    if (feed != null && (!hasAllSegments || spool.hasSegmentsAside())) {
      isAllSent = feed.finish();
      files.save(feed.savedJobs());
    } else if (spool.isEmpty()) {
      messages.say(NOTHING_RECORDED);
    } else if (!isSavedFromServer()) {
      files.save(spool.savedJobs());
      try {
        isAllSent = feed == null || !feed.isToUsersServer() || feed.finish();
      } catch (OperationFailedException e) {
        keepSpool("the server lacks some of the job: " + e.getMessage());
        return;
      }
    }
    if (!isAllSent) {
      keepSpool("the server could not use every record");
    } else if (spool.isStillWritten()) {
      keepSpool("processes of the command are still recording");
    } else {
      spool.remove();
    }
  }

  /** Spares a large job its second merge, if the server has all of it. */
  private boolean isSavedFromServer() throws IOException, InterruptedException {
    try {
      if (feed == null || !feed.isSpoolLarge() || !feed.finish()) {
        return false;
      }
      files.save(feed.savedJobs());
      return true;
    } catch (OperationFailedException | RefusedException e) {
      return false;
    }
  }

  private void keepSpool(String why) throws InterruptedException {
    messages.warn(why);
    String server = feed != null && feed.isToUsersServer() ? "--server " + feed.url() + " " : "";
    messages.say(
        "the spool is kept; send it with: rankgrove watch --once "
            + server
            + JobEnvironment.quote(spoolPath.toString()));
  }
}
