package io.rankgrove.client;

import static java.util.Objects.requireNonNull;

import io.rankgrove.client.internal.sampling.JvmSampler;
import io.rankgrove.client.internal.sampling.ThreadSamples;
import io.rankgrove.model.Limit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The call tree of one thread number. Only its owner enters and leaves regions; any thread may read
 * the timers from {@link #newest}.
 *
 * <p>The path of the region that started a worker is made of stand-ins: timers that never run. They
 * are kept apart from timers with the same path, whose time does not include what is below them.
 */
final class ThreadTree {
  /** Bounds the memory of a program that puts a counter into its labels. */
  static final int MAX_PATHS = 250_000;

  final int number;
  final RangeLog ranges = new RangeLog();

  /** Null unless the recorder samples. */
  final @Nullable ThreadSamples samples;

  private final long maxLevels;
  private final LongSupplier clock;
  private final RangeChoice choice;
  private final PathTimer top;
  private final Map<StandIn, PathTimer> standIns = new HashMap<>();
  private final IdentityHashMap<PathTimer, PathTimer> standInByOrigin = new IdentityHashMap<>();
  private final Region unrecorded = this::leaveUnrecorded;
  private volatile PathTimer newest;
  private volatile boolean overflowed;
  private volatile @Nullable Thread owner;
  private PathTimer current;

  /** How many regions are open past a limit. Their time stays with the current one. */
  private int unrecordedLevels;

  private record StandIn(PathTimer parent, String label) {}

  ThreadTree(int number, LongSupplier clock, RangeChoice choice, @Nullable ThreadSamples samples) {
    this.samples = samples;
    maxLevels = Limit.DEPTH.defaultValue() - (samples == null ? 0 : JvmSampler.MOST_LEVELS);
    this.choice = choice;
    this.number = number;
    this.clock = clock;
    top = new PathTimer(this, null, "", null);
    newest = top;
    current = top;
  }

  PathTimer newest() {
    return newest;
  }

  /** Whether a region went unrecorded because the tree was too large or too deep. */
  boolean overflowed() {
    return overflowed;
  }

  PathTimer current() {
    return current;
  }

  Region enter(String label) {
    PathTimer timer = current.child(label);
    if (unrecordedLevels > 0 || (timer == null && !hasRoomUnder(current))) {
      unrecordedLevels++;
      return unrecorded;
    }
    if (timer == null) {
      timer = addChild(label);
    }
    current = timer;
    long nowNs = clock.getAsLong();
    timer.start(nowNs);
    logMove(nowNs);
    return timer;
  }

  void leave(PathTimer timer) {
    if (isOwner() && timer.isOpen()) {
      long nowNs = clock.getAsLong();
      while (timer.isOpen()) {
        current.stop(nowNs);
        current = requireNonNull(current.parent);
      }
      unrecordedLevels = 0;
      logMove(nowNs);
    }
  }

  boolean isInRegion() {
    return current.isOpen() || unrecordedLevels > 0;
  }

  /** Goes on under the path of a timer of any thread. Regions that are open are given up. */
  void moveUnder(@Nullable PathTimer origin) {
    for (; current.isOpen(); current = requireNonNull(current.parent)) {
      current.abandon(clock.getAsLong());
    }
    unrecordedLevels = 0;
    current = origin == null ? top : standInFor(origin);
    if (samples != null) {
      logMove(clock.getAsLong());
    }
  }

  void claim(Thread thread) {
    owner = thread;
  }

  /** Lets go of an owner that has ended, and returns it if there was one. */
  @Nullable Thread releaseIfEnded() {
    Thread thread = owner;
    if (thread == null || thread.isAlive()) {
      return null;
    }
    moveUnder(null);
    owner = null;
    return thread;
  }

  private void logMove(long nowNs) {
    if (samples != null) {
      samples.log.move(nowNs, current.sampled);
    }
  }

  private PathTimer standInFor(PathTimer origin) {
    Deque<PathTimer> unknown = new ArrayDeque<>();
    PathTimer at = origin;
    for (; at.parent != null && !standInByOrigin.containsKey(at); at = at.parent) {
      unknown.push(at);
    }
    PathTimer standIn = standInByOrigin.getOrDefault(at, top);
    for (PathTimer step : unknown) {
      StandIn key = new StandIn(standIn, step.label);
      if (!standIns.containsKey(key) && !hasRoomUnder(standIn)) {
        break;
      }
      standIn = standIns.computeIfAbsent(key, k -> add(k.parent, k.label));
      standInByOrigin.put(step, standIn);
    }
    return standIn;
  }

  private boolean hasRoomUnder(PathTimer parent) {
    boolean room = parent.level < maxLevels && newest.index < MAX_PATHS;
    if (!room && !overflowed) {
      overflowed = true;
    }
    return room;
  }

  private PathTimer addChild(String label) {
    PathTimer timer = add(current, label);
    current.addChild(timer);
    timer.sampled = samples == null ? null : samples.log.newRegion(Recorder.class, "region");
    String name = PathTimer.sendable(label);
    String category = choice.categoryOf(name);
    timer.calls = category == null ? null : ranges.follow(category, name);
    return timer;
  }

  private PathTimer add(PathTimer parent, String label) {
    PathTimer timer = new PathTimer(this, parent, label, newest);
    newest = timer;
    return timer;
  }

  private void leaveUnrecorded() {
    if (isOwner() && unrecordedLevels > 0) {
      unrecordedLevels--;
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean isOwner() {
    return owner == Thread.currentThread();
  }
}
