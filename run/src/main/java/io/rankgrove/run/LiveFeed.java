package io.rankgrove.run;

import static java.util.Objects.requireNonNull;

import io.rankgrove.intake.Intake;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.intake.PatientIntake;
import io.rankgrove.intake.watch.Watch;
import io.rankgrove.intake.watch.WatchListener;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.remote.RefusedException;
import io.rankgrove.remote.Reply;
import io.rankgrove.views.api.Answer;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Follows the spool on a thread of its own, and sends it to the user's server or a private one.
 *
 * <p>A private server keeps nothing, so every segment stays in place. For the user's server the
 * first ones do: most jobs can be saved without it, while a long one cannot fill the disk.
 */
final class LiveFeed implements WatchListener {
  private static final long KEPT_BYTES = Long.getLong("rankgrove.keptSpoolBytes", 128L << 20);
  private static final int JOBS_NAMED = 3;
  private static final Duration INTERVAL = Duration.ofSeconds(1);
  private static final Duration MERGER_PATIENCE = Duration.ofSeconds(10);
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);

  private final Path spool;
  private final PrivateServer privateServer;
  private final Messages messages;
  private final List<String> jobs = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Void> stop = new CompletableFuture<>();

  /** Done after the last pass, with whether the server could use every record. */
  private final CompletableFuture<Boolean> sent = new CompletableFuture<>();

  private volatile @Nullable ApiClient server;
  private volatile boolean isPrivate;
  private volatile boolean isCommandOver;
  private volatile long lastProgressNs;
  private long finishedBytes;
  private boolean hasRemoved;

  LiveFeed(Path spool, PrivateServer privateServer, Messages messages) {
    this.spool = spool;
    this.privateServer = privateServer;
    this.messages = messages;
  }

  void start(ApiClient usual) {
    Thread thread = new Thread(() -> run(usual), "rankgrove-feed");
    thread.setDaemon(true);
    thread.start();
  }

  /** From now on no segment is removed. Returns whether the spool still has them all. */
  synchronized boolean freezeSpool() {
    isCommandOver = true;
    privateServer.publishEnd();
    return !hasRemoved;
  }

  /** Whether merging the spool once more would take long. */
  synchronized boolean isSpoolLarge() {
    return finishedBytes > KEPT_BYTES;
  }

  /** Whether the server outlives this run. That is known within moments of the start. */
  boolean isToUsersServer() throws InterruptedException {
    long giveUpNs = System.nanoTime() + MERGER_PATIENCE.toNanos();
    while (server == null && !isPrivate && !sent.isDone() && System.nanoTime() - giveUpNs < 0) {
      Thread.sleep(10);
    }
    return server != null && !isPrivate;
  }

  String url() {
    return requireNonNull(server).target().url();
  }

  /**
   * Sends the rest, for as long as that makes progress.
   *
   * @return whether the server could use every record
   * @throws OperationFailedException if it has not got them all
   */
  boolean finish() throws InterruptedException {
    lastProgressNs = System.nanoTime();
    stop.complete(null);
    while (true) {
      try {
        return sent.get(1, TimeUnit.SECONDS);
      } catch (ExecutionException e) {
        throw new OperationFailedException(messages.describe(e), e);
      } catch (TimeoutException e) {
        if (System.nanoTime() - lastProgressNs > LONGEST_SILENCE.toNanos()) {
          throw new OperationFailedException(
              "the server has not answered for " + LONGEST_SILENCE.toSeconds() + " s", e);
        }
      }
    }
  }

  /** The file of each job that was sent, as the server exports it. */
  List<Answer.Body> savedJobs() {
    JobsClient client = new JobsClient(requireNonNull(server));
    return jobs.stream()
        .<Answer.Body>map(
            job ->
                out -> {
                  try (Reply reply = client.export(JobSelector.exactly(job))) {
                    reply.copyTo(out);
                  } catch (InterruptedException e) {
                    throw new InterruptedIOException();
                  }
                })
        .toList();
  }

  @Override
  public void sendingSegmentsTo(String job) {
    jobs.add(job);
    if (jobs.size() <= JOBS_NAMED && !isCommandOver) {
      messages.say(
          "recording job "
              + job
              + "; ask 'rankgrove ranks job:"
              + JobSelector.nameOf(job)
              + "' while it runs");
    }
  }

  @Override
  public synchronized boolean keepsSegmentOf(long bytes) {
    finishedBytes += bytes;
    boolean keeps = isPrivate || isCommandOver || finishedBytes <= KEPT_BYTES;
    hasRemoved |= !keeps;
    return keeps;
  }

  /** The counts of fragments are no news among a job's own output. */
  @Override
  public void say(String message) {}

  @Override
  public void warn(String message) {
    if (!isCommandOver || !isPrivate) {
      messages.warn(message);
    }
  }

  @Override
  public String describe(Throwable failure) {
    return messages.describe(failure);
  }

  private void run(ApiClient usual) {
    try {
      isPrivate = !usual.target().isNamed() && !answers(usual);
      if (!isPrivate) {
        privateServer.withdraw();
      }
      ApiClient chosen = isPrivate ? privateServer.start() : usual;
      server = chosen;
      Watch watch =
          new Watch(
              new Watch.Settings(spool, null, ReadOptions.DEFAULT, MERGER_PATIENCE),
              new PatientIntake(notingProgress(new JobsClient(chosen)), this::warn, stop),
              InstantSource.system(),
              this);
      if (!isCommandOver) {
        messages.say(
            "the page is at " + url() + "/" + (isPrivate ? " until the command ends" : ""));
      }
      // Commands that wait for this server must find the job there.
      watch.pass();
      if (isPrivate && !privateServer.publish(url())) {
        warn("the cache cannot be written to, so other commands need --server " + url());
      }
      new AlertFeed(chosen, jobs, () -> isCommandOver, messages).start();
      sent.complete(watch.follow(INTERVAL, stop));
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      privateServer.publishFailure();
      if (!isCommandOver) {
        warn("the job is recorded but not shown live: " + describe(e));
      }
      sent.completeExceptionally(e);
    }
  }

  private Intake notingProgress(Intake intake) {
    return (records, patience) -> {
      IntakeReport report = intake.deliver(records, patience);
      lastProgressNs = System.nanoTime();
      return report;
    };
  }

  private static boolean answers(ApiClient server) throws InterruptedException {
    try {
      new JobsClient(server).kafka();
      return true;
    } catch (OperationFailedException | RefusedException e) {
      return false;
    }
  }
}
