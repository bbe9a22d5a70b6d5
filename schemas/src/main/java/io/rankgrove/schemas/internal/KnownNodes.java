package io.rankgrove.schemas.internal;

import io.rankgrove.model.Node;
import org.jspecify.annotations.Nullable;

/**
 * Recently decoded nodes, by their {@link PathDigests}. Every flush of a sampler has a new shape,
 * but nearly all its nodes have come before. Those need no decoding, and as the same instances they
 * are found in a dictionary without comparing texts. For one thread.
 */
final class KnownNodes {
  private static final int FIRST_SLOTS = 1 << 8;

  /** At most half are used. Past either bound all is forgotten, and learnt anew. */
  private static final int MOST_SLOTS = 1 << 18;

  private static final long MOST_BYTES = Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 64);

  private static final ThreadLocal<KnownNodes> OF_THREAD = ThreadLocal.withInitial(KnownNodes::new);

  /** Two numbers for each slot, of which the first is zero in an empty one. */
  private long[] digests = new long[2 * FIRST_SLOTS];

  /** Null for a digest that has come only once, which keeps one-offs out. */
  private @Nullable Node[] nodes = new Node[FIRST_SLOTS];

  private int used;
  private long heapBytes;

  /** One set serves all of a stream thread's tasks. */
  static KnownNodes ofThisThread() {
    return OF_THREAD.get();
  }

  @Nullable Node find(long high, long low) {
    return nodes[slotOf(high, low)];
  }

  void offer(long high, long low, Node node) {
    if (2 * used >= MOST_SLOTS || heapBytes > MOST_BYTES) {
      clear();
    } else if (2 * used >= nodes.length) {
      grow();
    }
    int slot = slotOf(high, low);
    if (digests[2 * slot] == 0) {
      used++;
      put(slot, high, low, null);
    } else {
      nodes[slot] = node;
      heapBytes += node.heapBytes();
    }
  }

  void clear() {
    empty(FIRST_SLOTS);
    used = 0;
    heapBytes = 0;
  }

  private void grow() {
    long[] oldDigests = digests;
    @Nullable Node[] oldNodes = nodes;
    empty(2 * oldNodes.length);
    for (int old = 0; old < oldNodes.length; old++) {
      long high = oldDigests[2 * old];
      long low = oldDigests[2 * old + 1];
      if (high != 0) {
        put(slotOf(high, low), high, low, oldNodes[old]);
      }
    }
  }

  private void empty(int slots) {
    digests = new long[2 * slots];
    nodes = new Node[slots];
  }

  private void put(int slot, long high, long low, @Nullable Node node) {
    digests[2 * slot] = high | 1;
    digests[2 * slot + 1] = low;
    nodes[slot] = node;
  }

  private int slotOf(long high, long low) {
    int mask = nodes.length - 1;
    int slot = (int) (low >>> Integer.SIZE) & mask;
    while (digests[2 * slot] != 0
        && (digests[2 * slot] != (high | 1) || digests[2 * slot + 1] != low)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
