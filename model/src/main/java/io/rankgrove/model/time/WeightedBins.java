package io.rankgrove.model.time;

import java.util.List;

/**
 * Adds up weighted ranges per bin in integers, so that order changes nothing and an idle bin is
 * exactly 0. Weights are scaled by the power of two at which their sum still fits 62 bits, which
 * keeps whole weights exact, and weights times lengths are summed in 128.
 *
 * <p>A range raises the level at its start and lowers it at its end. Each such step counts for the
 * rest of its own bin at once, and for all later bins in one pass at the end.
 */
final class WeightedBins {
  private static final int LEVEL_BITS = 62;

  private final Bins bins;
  private final double binsPerNs;
  private final int scaleBits;

  /** By bin, with one more for steps at the very end. */
  private final long[] steps;

  private final long[] sumsHigh;
  private final long[] sumsLow;

  private WeightedBins(Bins bins, int scaleBits) {
    this.bins = bins;
    this.scaleBits = scaleBits;
    binsPerNs = 1.0 / bins.widthNs();
    steps = new long[bins.count() + 1];
    sumsHigh = new long[steps.length];
    sumsLow = new long[steps.length];
  }

  static double[] of(List<Track> tracks, RangeSet window, Bins bins) {
    long count = tracks.stream().mapToLong(Track::size).sum();
    double heaviest = tracks.stream().mapToDouble(Track::heaviest).max().orElse(1);
    int countBits = Long.SIZE - Long.numberOfLeadingZeros(count);
    int scaleBits = LEVEL_BITS - countBits - (Math.getExponent(heaviest) + 1);
    WeightedBins load = new WeightedBins(bins, Math.min(scaleBits, Double.MAX_EXPONENT));
    tracks.forEach(track -> load.add(track, window));
    return load.totals();
  }

  private void add(Track track, RangeSet window) {
    double scale = Math.scalb(1.0, scaleBits);
    for (int i = 0; i < track.size(); i++) {
      long weight = (long) Math.rint(track.weight(i) * scale);
      long start = track.startNs(i);
      long end = track.endNs(i);
      for (int piece = window.firstEndingAfter(start);
          piece < window.size() && window.startNs(piece) < end;
          piece++) {
        step(Math.max(start, window.startNs(piece)), weight);
        step(Math.min(end, window.endNs(piece)), -weight);
      }
    }
  }

  private void step(long timeNs, long change) {
    long offset = bins.offset(timeNs);
    // An estimate and its correction take a fraction of the time of a division.
    int bin = (int) (offset * binsPerNs);
    long into = offset - bin * bins.widthNs();
    if (into < 0 || into >= bins.widthNs()) {
      bin = (int) (offset / bins.widthNs());
      into = offset % bins.widthNs();
    }
    steps[bin] += change;
    addProduct(bin, change, bins.widthNs() - into);
  }

  private void addProduct(int bin, long level, long lengthNs) {
    long before = sumsLow[bin];
    long added = level * lengthNs;
    long sum = before + added;
    long carry = ((before & added) | ((before | added) & ~sum)) >>> (Long.SIZE - 1);
    sumsLow[bin] = sum;
    sumsHigh[bin] += Math.multiplyHigh(level, lengthNs) + carry;
  }

  private double[] totals() {
    double[] totals = new double[bins.count()];
    long level = 0;
    for (int bin = 0; bin < totals.length; bin++) {
      addProduct(bin, level, bins.widthNs());
      level += steps[bin];
      double low = 2.0 * (double) (sumsLow[bin] >>> 1) + (double) (sumsLow[bin] & 1);
      totals[bin] = Math.scalb(Math.scalb((double) sumsHigh[bin], Long.SIZE) + low, -scaleBits);
    }
    return totals;
  }
}
