package io.rankgrove.readers.internal.trace;

/**
 * What a range was spent on.
 *
 * @param canCall false for a kernel, and for any other range that holds others only by chance
 */
record RangeKind(String category, String name, boolean canCall) {}
