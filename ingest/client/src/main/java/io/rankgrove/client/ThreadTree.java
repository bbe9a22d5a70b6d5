package io.rankgrove.client;

import static java.util.Objects.requireNonNull;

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

  private static final long MAX_LEVELS = Limit.DEPTH.defaultValue();

  final int number;
  final RangeLog ranges = new RangeLog();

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

  ThreadTree(int number, LongSupplier clock, RangeChoice choice) {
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
    timer.start(clock.getAsLong());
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
  }

  /** Makes the calling thread the owner. */
  void claim() {
    owner = Thread.currentThread();
  }

  /** Lets go of an owner that has ended, and returns whether there was one. */
  boolean releaseIfEnded() {
    Thread thread = owner;
    if (thread == null || thread.isAlive()) {
      return false;
    }
    moveUnder(null);
    owner = null;
    return true;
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
    boolean room = parent.level < MAX_LEVELS && newest.index < MAX_PATHS;
    if (!room && !overflowed) {
      overflowed = true;
    }
    return room;
  }

  private PathTimer addChild(String label) {
    PathTimer timer = add(current, label);
    current.addChild(timer);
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
