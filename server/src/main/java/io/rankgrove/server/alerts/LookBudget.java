package io.rankgrove.server.alerts;

import java.util.Arrays;

/** How often a job is looked at, given what a look costs. Shares are of one core. */
final class LookBudget {

  static final long LEAST_REST_MS = 2_000;

  private static final double SHARE_OF_ALL = 0.05;
  private static final double SHARE_OF_ONE = 0.015;

  private final double share;

  /**
   * Takes the CPU time of a look at each job. If they want too much together, the costliest are
   * looked at less often, and the cheaper ones lose nothing to them.
   *
   * @param mergerIsBehind if so, looks see old data, and all together get only the share of one
   */
  LookBudget(double[] costsMs, boolean mergerIsBehind) {
    double[] wanted = Arrays.stream(costsMs).map(ms -> ms / LEAST_REST_MS).sorted().toArray();
    double left = mergerIsBehind ? SHARE_OF_ONE : SHARE_OF_ALL;
    int served = 0;
    while (served < wanted.length && wanted[served] < left / (wanted.length - served)) {
      left -= wanted[served++];
    }
    share = Math.min(SHARE_OF_ONE, served == wanted.length ? 1 : left / (wanted.length - served));
  }

  long restMs(double costMs) {
    return Math.max(LEAST_REST_MS, Math.round(costMs / share));
  }
}
