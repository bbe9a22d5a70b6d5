package io.rankgrove.bench.part;

/**
 * One measured number.
 *
 * @param key its place in the JSON, with dots between the levels: {@code frames.reduceMs}
 * @param label what a person is told it is, without the unit
 */
public record Figure(String key, String label, double value, String unit) {}
