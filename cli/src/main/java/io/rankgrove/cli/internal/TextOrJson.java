package io.rankgrove.cli.internal;

/** The formats of a command whose result is no frame. */
public enum TextOrJson {
  TEXT,
  JSON
}
