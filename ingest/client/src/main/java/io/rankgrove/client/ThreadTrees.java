package io.rankgrove.client;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Hands out a recorder's trees. Once there are many, a new thread continues the tree of one that
 * has ended, so memory follows the threads alive at once even while nothing can be sent.
 * Thread-safe.
 */
final class ThreadTrees {
  static final int FIRST_CAPACITY = 256;

  private final LongSupplier clock;
  private final RangeChoice choice;
  private final List<ThreadTree> trees = new ArrayList<>();
  private final Deque<ThreadTree> ownerless = new ArrayDeque<>();
  private int capacity = FIRST_CAPACITY;

  ThreadTrees(LongSupplier clock, RangeChoice choice) {
    this.clock = clock;
    this.choice = choice;
  }

  boolean keepRanges() {
    return !choice.isEmpty();
  }

  /** A tree for the calling thread. */
  synchronized ThreadTree claim() {
    if (trees.size() == capacity && ownerless.isEmpty()) {
      releaseEnded();
      // Growing when few have ended keeps these searches rare.
      capacity *= ownerless.size() < capacity / 2 ? 2 : 1;
    }
    ThreadTree tree;
    if (trees.size() < capacity) {
      tree = new ThreadTree(trees.size(), clock, choice);
      trees.add(tree);
    } else {
      tree = ownerless.remove();
    }
    tree.claim();
    return tree;
  }

  /** Every tree by number, after stopping the regions that ended threads left open. */
  synchronized List<ThreadTree> all() {
    releaseEnded();
    return List.copyOf(trees);
  }

  private void releaseEnded() {
    for (ThreadTree tree : trees) {
      if (tree.releaseIfEnded()) {
        ownerless.add(tree);
      }
    }
  }
}
