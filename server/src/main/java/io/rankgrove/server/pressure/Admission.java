package io.rankgrove.server.pressure;

import io.rankgrove.server.pressure.OverloadedException.Shortage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/**
 * Decides whose records may join the merger's backlog. Thread-safe.
 *
 * <p>The backlog is held to a window of what the merger gets through in a second. What a byte costs
 * differs tenfold between jobs and machines, so the window is measured: it follows from how long
 * each slice of records took to be merged, and how much was ahead of it. Past the window only light
 * jobs are let in. Each job also has a window of its own, which starts small, so that a costly job
 * cannot fill one that was measured on cheap records.
 *
 * <p>A refusal helps only if it lets the merger catch up and the sender can fold its work. So the
 * windows hold neither while the merger is away, nor for a rank's ending.
 *
 * <p>All amounts are weights: bytes, with an allowance for each record.
 */
public final class Admission {
  private static final long TARGET_NS = Duration.ofSeconds(1).toNanos();

  /** A backlog of this age is full whatever the window, which lags a merger that slows down. */
  private static final long LATE_NS = TARGET_NS * 5 / 4;

  /** A merger that is silent for this long is away, which is no sender's doing. */
  private static final long ABSENT_NS = Duration.ofSeconds(3).toNanos();

  private static final long HALF_LIFE_NS = Duration.ofSeconds(10).toNanos();
  private static final long FORGET_AFTER_NS = Duration.ofMinutes(2).toNanos();

  static final long FIRST_WINDOW = 16 << 20;
  private static final long LEAST_WINDOW = 8 << 20;
  private static final int MOST_GROWTH = 4;
  private static final long ALWAYS_LIGHT = 64 << 10;

  /** Past either of these, light jobs are refused too. */
  static final long MOST_WEIGHT = 1L << 30;

  static final long MOST_RECORDS = 1_000_000;

  /** On a disk that is filling up, a job is light if it lately sent this part of the reserve. */
  private static final int LIGHT_PARTS_OF_RESERVE = 128;

  /** The changelog and the store each take about what the topic has taken. */
  private static final int DISK_PER_UNMERGED = 2;

  private final Disk disk;
  private final LongSupplier backlogRecords;
  private final LongSupplier clockNs;
  private final Account all = new Account();
  private final Map<String, Account> jobs = new HashMap<>();
  private final Set<Slice> unmerged = new LinkedHashSet<>();
  private final Set<Waiter> waiting = new LinkedHashSet<>();
  private Account heaviest = new Account();
  private long progressNs;
  private long sweptNs;

  private record Waiter(Permit permit, long weight, CompletableFuture<Slice> granted) {}

  /** Takes the backlog of all senders and instances, which may be a few seconds old. */
  public Admission(Disk disk, LongSupplier backlogRecords, LongSupplier clockNs) {
    this.disk = disk;
    this.backlogRecords = backlogRecords;
    this.clockNs = clockNs;
    sweptNs = clockNs.getAsLong();
  }

  /** Throws {@link OverloadedException} if the job may not send so much just now. */
  public synchronized void check(String job, long weight) {
    checkOuterBounds(job, weight);
    if (!hasRoom(jobs.getOrDefault(job, new Account()), weight, true)) {
      throw new OverloadedException(
          Shortage.BACKLOG, "job '%s' sends faster than the merger can merge".formatted(job));
    }
  }

  private void checkOuterBounds(String job, long weight) {
    Account account = jobs.getOrDefault(job, new Account());
    boolean light =
        account.recent() + weight
            <= Math.max(ALWAYS_LIGHT, disk.reserveBytes() / LIGHT_PARTS_OF_RESERVE);
    disk.requireRoomFor(
        light ? weight : disk.reserveBytes() + DISK_PER_UNMERGED * (all.load(true) + weight));
    if (all.load(true) >= MOST_WEIGHT || backlogRecords.getAsLong() >= MOST_RECORDS) {
      throw new OverloadedException(
          Shortage.BACKLOG, "the merger is too far behind to take more from any job");
    }
  }

  /** What was sent to Kafka from here and is not known to be merged. */
  public synchronized long unmergedWeight() {
    return all.sent;
  }

  public synchronized long window() {
    return all.window;
  }

  /** Lets a whole request in, or throws as {@link #check} does. */
  synchronized Permit admit(String job, long weight) {
    check(job, weight);
    return resume(job, weight);
  }

  /** Lets in a small request that ends a rank, whatever the windows. */
  synchronized Permit admitEnding(String job, long weight) {
    checkOuterBounds(job, weight);
    Permit permit = resume(job, weight);
    permit.skipsWindows = true;
    return permit;
  }

  /** Lets in a further part of a request that has passed {@link #check}, if the disk holds it. */
  synchronized Permit resume(String job, long weight) {
    disk.requireRoomFor(weight);
    long nowNs = clockNs.getAsLong();
    if (nowNs - sweptNs > HALF_LIFE_NS) {
      sweptNs = nowNs;
      jobs.values().removeIf(old -> old.load(true) == 0 && nowNs - old.usedNs > FORGET_AFTER_NS);
    }
    return new Permit(jobs.computeIfAbsent(job, name -> new Account()), weight);
  }

  /** A new request also yields to what was promised to earlier ones. */
  private boolean hasRoom(Account account, long weight, boolean isNew) {
    if (!unmerged.isEmpty() && clockNs.getAsLong() - progressNs >= ABSENT_NS) {
      return true;
    }
    if (account.load(isNew) >= account.window) {
      return false;
    }
    boolean late =
        all.sent >= LEAST_WINDOW
            && clockNs.getAsLong() - unmerged.iterator().next().sentNs > LATE_NS;
    return (!late && all.load(isNew) < all.window)
        || account.sent + weight <= ALWAYS_LIGHT
        || isLight(account.recent() + (isNew ? weight : 0));
  }

  /** Many lighter jobs can flood together, so the more they hold, the lighter each must be. */
  private boolean isLight(long recent) {
    double crowding = 1 + (double) (all.sent - heaviest().sent) / all.window;
    return 2 * crowding * crowding * recent < heaviest().recent();
  }

  /** Of the jobs in the backlog. All decay alike, so it changes only as one sends or leaves. */
  private Account heaviest() {
    if (heaviest.load(true) == 0) {
      heaviest =
          unmerged.stream()
              .map(slice -> slice.account)
              .max(Comparator.comparingLong(Account::recent))
              .orElseGet(Account::new);
    }
    return heaviest;
  }

  private void serveWaiters() {
    List<Runnable> grants = new ArrayList<>();
    synchronized (this) {
      for (Waiter waiter : List.copyOf(waiting)) {
        if (hasRoom(waiter.permit.account, waiter.weight, false)) {
          waiting.remove(waiter);
          Slice slice = new Slice(waiter.permit, waiter.weight);
          grants.add(() -> waiter.granted.complete(slice));
        }
      }
    }
    grants.forEach(Runnable::run);
  }

  private void lookAgainWhile(CompletableFuture<Slice> granted) {
    serveWaiters();
    if (!granted.isDone()) {
      Futures.after(Duration.ofNanos(TARGET_NS), () -> lookAgainWhile(granted));
    }
  }

  /** One job's, or that of all together. */
  private final class Account {
    long sent;

    /** Of admitted requests, and not yet sent. */
    long promised;

    long window = FIRST_WINDOW;
    long usedNs;
    private long recentWhenUsed;

    long load(boolean withPromised) {
      return withPromised ? sent + promised : sent;
    }

    /** What it was admitted lately. */
    long recent() {
      double halvings = (double) Math.max(0, clockNs.getAsLong() - usedNs) / HALF_LIFE_NS;
      return (long) (recentWhenUsed * Math.pow(0.5, halvings));
    }

    void promise(long weight) {
      promised += weight;
      recentWhenUsed = recent() + weight;
      usedNs = clockNs.getAsLong();
    }

    /** Returns how much is then unmerged. */
    long send(long weight) {
      promised -= weight;
      sent += weight;
      return sent;
    }

    void widenFor(long merged, long tookNs) {
      window = Math.max(window, Math.min(MOST_GROWTH * merged, perTarget(merged, tookNs)));
    }
  }

  private static long perTarget(long merged, long tookNs) {
    return (long) ((double) merged * TARGET_NS / tookNs);
  }

  /** An admitted request. When a window is full, its slices wait instead of being refused. */
  final class Permit implements Futures.Resource {
    private final Account account;
    private long left;
    private boolean skipsWindows;

    private Permit(Account account, long weight) {
      this.account = account;
      left = weight;
      account.promise(weight);
      all.promise(weight);
      if (account.recent() >= heaviest().recent()) {
        heaviest = account;
      }
    }

    CompletableFuture<Slice> next(long weight) {
      Waiter waiter = new Waiter(this, weight, new CompletableFuture<>());
      synchronized (Admission.this) {
        if (skipsWindows || hasRoom(account, weight, false)) {
          return CompletableFuture.completedFuture(new Slice(this, weight));
        }
        waiting.add(waiter);
      }
      lookAgainWhile(waiter.granted);
      return waiter.granted;
    }

    @Override
    public void close() {
      synchronized (Admission.this) {
        account.promised -= left;
        all.promised -= left;
        left = 0;
      }
    }
  }

  /** Records that count as backlog from now until they are merged or withdrawn. */
  final class Slice {
    private final Account account;
    private final long weight;
    private final long sentNs = clockNs.getAsLong();
    private final long aheadOfJob;
    private final long aheadOfAll;

    /** What was ahead of it may have been merged since then, as only commits are seen. */
    private final long countedFromNs;

    private Slice(Permit permit, long weight) {
      account = permit.account;
      this.weight = weight;
      permit.left -= weight;
      aheadOfJob = account.send(weight);
      aheadOfAll = all.send(weight);
      if (unmerged.isEmpty()) {
        progressNs = sentNs;
      }
      countedFromNs = progressNs;
      unmerged.add(this);
    }

    void merged() {
      synchronized (Admission.this) {
        progressNs = clockNs.getAsLong();
        long tookNs = Math.max(1, progressNs - countedFromNs);
        if (progressNs - sentNs <= TARGET_NS) {
          account.widenFor(aheadOfJob, tookNs);
          all.widenFor(aheadOfAll, tookNs);
        } else if (aheadOfAll >= LEAST_WINDOW) {
          // With less ahead of it, the delay says nothing of the merger's rate.
          all.window = Math.max(LEAST_WINDOW, perTarget(aheadOfAll, tookNs));
        }
      }
      withdraw();
    }

    void withdraw() {
      synchronized (Admission.this) {
        unmerged.remove(this);
        account.sent -= weight;
        all.sent -= weight;
      }
      serveWaiters();
    }
  }
}
