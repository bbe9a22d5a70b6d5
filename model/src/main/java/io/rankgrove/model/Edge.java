package io.rankgrove.model;

/**
 * A call from one node of a call graph to another.
 *
 * @param caller a node's position, or {@link Shape#ROOT} to mark the callee as a root
 */
public record Edge(int caller, int callee) {}
