package io.rankgrove.cli.internal.options;

/** The formats of a command whose result is no frame. */
public enum TextOrJson {
  TEXT,
  JSON
}
