package io.rankgrove.readers.internal.trace;

/** What a range was spent on. */
record Activity(String category, String name) {}
