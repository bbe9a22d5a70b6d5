package io.rankgrove.model.query;

/** On how many of a node's ranks and threads a test must hold. Only rows that exist count. */
public enum Match {
  ANY,
  ALL
}
