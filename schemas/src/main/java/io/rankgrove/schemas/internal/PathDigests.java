package io.rankgrove.schemas.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.security.SecureRandom;

/**
 * 128 bits for each node of an encoded shape, of all that decides the node. They stand for those
 * bytes unchecked, so they are keyed with a secret of this process, and no sender can aim at a
 * collision.
 */
final class PathDigests {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final long[] SECRET = new SecureRandom().longs(4).toArray();
  private static final long HIGH_MASK = SECRET[0];
  private static final long LOW_MASK = SECRET[1];
  private static final long HIGH_FACTOR = SECRET[2] | 1;
  private static final long LOW_FACTOR = SECRET[3] | 1;

  private final long[] highs;
  private final long[] lows;

  PathDigests(int nodes) {
    highs = new long[nodes];
    lows = new long[nodes];
  }

  long high(int node) {
    return highs[node];
  }

  long low(int node) {
    return lows[node];
  }

  void add(int node, long number) {
    highs[node] = nextHigh(highs[node], number);
    lows[node] = nextLow(lows[node], number);
  }

  /** The kind keeps equal bytes apart that mean different things. */
  void add(int node, int kind, byte[] bytes, int start, int end) {
    long head = (long) kind << Integer.SIZE | (end - start);
    long high = nextHigh(highs[node], head);
    long low = nextLow(lows[node], head);
    for (int at = start; at < end; at += Long.BYTES) {
      long word = wordAt(bytes, at, end);
      high = nextHigh(high, word);
      low = nextLow(low, word);
    }
    highs[node] = high;
    lows[node] = low;
  }

  /** The parent's digest must be whole. */
  void addParent(int node, int parent) {
    highs[node] = nextHigh(nextHigh(highs[node], 0), highs[parent]);
    lows[node] = nextLow(nextLow(lows[node], 0), lows[parent]);
  }

  /** Has zeros in place of the bytes from the end on. */
  private static long wordAt(byte[] bytes, int at, int end) {
    int length = Math.min(Long.BYTES, end - at);
    if (at + Long.BYTES <= bytes.length) {
      return (long) WORDS.get(bytes, at) & (-1L >>> (Long.SIZE - Byte.SIZE * length));
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= Byte.toUnsignedLong(bytes[at + i]) << (Byte.SIZE * i);
    }
    return word;
  }

  private static long nextHigh(long state, long word) {
    return fold(state ^ word ^ HIGH_MASK, HIGH_FACTOR);
  }

  private static long nextLow(long state, long word) {
    return fold(state ^ word ^ LOW_MASK, LOW_FACTOR);
  }

  private static long fold(long a, long b) {
    return Math.multiplyHigh(a, b) ^ (a * b);
  }
}
