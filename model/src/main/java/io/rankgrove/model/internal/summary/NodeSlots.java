package io.rankgrove.model.internal.summary;

import java.util.Arrays;

/** Numbers the node ids that it is given densely, in the order in which they first come. */
final class NodeSlots {
  private static final int[] NONE = {};

  private int[] nodes = NONE;
  private int size;

  /** Open addressing over slot + 1. It is made only once two sets of nodes differ. */
  private int[] table = NONE;

  private int[] lastNodes = NONE;
  private int[] lastSlots = NONE;
  private boolean inOrder = true;

  int size() {
    return size;
  }

  int node(int slot) {
    return nodes[slot];
  }

  /** The slot of each of these distinct nodes. Neither array may be changed. */
  int[] slotsOf(int[] wanted) {
    if (Arrays.equals(wanted, lastNodes)) {
      return lastSlots;
    }
    int[] slots = new int[wanted.length];
    inOrder = true;
    if (size == 0) {
      nodes = wanted;
      size = wanted.length;
      Arrays.setAll(slots, slot -> slot);
    } else {
      for (int i = 0; i < slots.length; i++) {
        slots[i] = slotOf(wanted[i]);
        inOrder &= slots[i] == i;
      }
    }
    lastNodes = wanted;
    lastSlots = slots;
    return slots;
  }

  /** Whether the last nodes' slots are their positions, as when all ranks run the same paths. */
  boolean areInOrder() {
    return inOrder;
  }

  private int slotOf(int node) {
    if (2 * size >= table.length) {
      table = new int[4 * Integer.highestOneBit(size)];
      for (int slot = 0; slot < size; slot++) {
        table[find(nodes[slot])] = slot + 1;
      }
    }
    int at = find(node);
    if (table[at] == 0) {
      if (size == nodes.length) {
        nodes = Arrays.copyOf(nodes, size + size / 2 + 1);
      }
      nodes[size] = node;
      table[at] = ++size;
    }
    return table[at] - 1;
  }

  private int find(int node) {
    int mask = table.length - 1;
    int at = (node * 0x9e3779b9) >>> Integer.numberOfLeadingZeros(mask);
    while (table[at] != 0 && nodes[table[at] - 1] != node) {
      at = (at + 1) & mask;
    }
    return at;
  }
}
