package io.rankgrove.client;

import org.jspecify.annotations.Nullable;

/** Where one thread is in the job's call tree. Used by that thread only. */
final class ThreadPosition {
  private final ThreadTrees trees;
  private final @Nullable PathTimer origin;
  private @Nullable ThreadTree tree;

  private ThreadPosition(ThreadTrees trees, @Nullable PathTimer origin) {
    this.trees = trees;
    this.origin = origin;
  }

  /** A place per thread. A new thread's starts where its creator is at that moment. */
  static ThreadLocal<ThreadPosition> perThread(ThreadTrees trees) {
    return new InheritableThreadLocal<>() {
      @Override
      protected ThreadPosition initialValue() {
        return new ThreadPosition(trees, null);
      }

      @Override
      protected ThreadPosition childValue(ThreadPosition creator) {
        return new ThreadPosition(trees, creator.path());
      }
    };
  }

  /** The timer under which the thread's next region would go; null at the top. */
  @Nullable PathTimer path() {
    return tree == null ? origin : tree.current();
  }

  /** The thread's tree. A thread that records nothing never takes one. */
  ThreadTree tree() {
    if (tree == null) {
      tree = trees.claim(Thread.currentThread());
      tree.moveUnder(origin);
    }
    return tree;
  }

  /**
   * Puts the thread under a path until the result is closed. Inside a region of its own it stays
   * there, or that time would count in two places.
   */
  Region visit(@Nullable PathTimer path) {
    ThreadTree own = tree();
    if (own.isInRegion()) {
      return () -> {};
    }
    PathTimer before = own.current();
    own.moveUnder(path);
    return () -> own.moveUnder(before);
  }
}
