package io.rankgrove.bench;

import java.util.stream.DoubleStream;

/** The middle and the tail of some measurements. */
record Percentiles(double median, double p99) {
  static Percentiles of(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return new Percentiles(sorted[sorted.length / 2], sorted[sorted.length * 99 / 100]);
  }
}
