package io.rankgrove.client;

import static java.util.Objects.requireNonNull;

import io.rankgrove.client.internal.sampling.JvmSampler;
import io.rankgrove.client.internal.sampling.ThreadSamples;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Hands out a recorder's trees. Once there are many, a new thread continues the tree of one that
 * has ended, so memory follows the threads alive at once even while nothing can be sent.
 * Thread-safe.
 */
final class ThreadTrees implements JvmSampler.Trees {
  static final int FIRST_CAPACITY = 256;

  /** Null unless the recorder samples. */
  final @Nullable JvmSampler sampler;

  private final LongSupplier clock;
  private final RangeChoice choice;
  private final List<ThreadTree> trees = new ArrayList<>();
  private final Deque<ThreadTree> ownerless = new ArrayDeque<>();
  private final IdentityHashMap<Thread, ThreadTree> byOwner = new IdentityHashMap<>();
  private int capacity = FIRST_CAPACITY;

  ThreadTrees(LongSupplier clock, RangeChoice choice, @Nullable JvmSampler sampler) {
    this.sampler = sampler;
    this.clock = clock;
    this.choice = choice;
  }

  boolean keepRanges() {
    return !choice.isEmpty();
  }

  /** The thread's tree, which it may have got from the sampler before it recorded anything. */
  synchronized ThreadTree claim(Thread thread) {
    ThreadTree tree = byOwner.get(thread);
    if (tree == null) {
      tree = unowned();
      tree.claim(thread);
      byOwner.put(thread, tree);
      if (sampler != null) {
        sampler.follow(thread, requireNonNull(tree.samples));
      }
    }
    return tree;
  }

  @Override
  public void adopt(Thread thread) {
    claim(thread);
  }

  @Override
  public synchronized ThreadSamples addShared() {
    return requireNonNull(unowned().samples);
  }

  private ThreadTree unowned() {
    if (trees.size() == capacity && ownerless.isEmpty()) {
      releaseEnded();
      // Growing when few have ended keeps these searches rare.
      capacity *= ownerless.size() < capacity / 2 ? 2 : 1;
    }
    if (trees.size() == capacity) {
      return ownerless.remove();
    }
    ThreadSamples samples = sampler == null ? null : sampler.newThread(trees.isEmpty());
    ThreadTree tree = new ThreadTree(trees.size(), clock, choice, samples);
    trees.add(tree);
    return tree;
  }

  /** Every tree by number, after stopping the regions that ended threads left open. */
  synchronized List<ThreadTree> all() {
    releaseEnded();
    return List.copyOf(trees);
  }

  private void releaseEnded() {
    for (ThreadTree tree : trees) {
      Thread ended = tree.releaseIfEnded();
      if (ended != null) {
        byOwner.remove(ended);
        // The time below a sampled tree's root `program` is the main thread's alone.
        if (sampler == null || tree.number > 0) {
          ownerless.add(tree);
        }
      }
    }
  }
}
