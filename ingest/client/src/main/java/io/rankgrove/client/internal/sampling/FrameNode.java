package io.rankgrove.client.internal.sampling;

import io.rankgrove.model.internal.tree.SampledNodes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A path of frames below a region. The one without a parent stands for the region itself. */
final class FrameNode {
  final SampledRegion region;
  final @Nullable FrameNode parent;
  final String label;

  private @Nullable Map<String, FrameNode> children;

  FrameNode(SampledRegion region, @Nullable FrameNode parent, String label) {
    this.region = region;
    this.parent = parent;
    this.label = label;
  }

  /** The node of these frames, or the deepest that exists once no room is left for more. */
  FrameNode descend(List<String> frames, AtomicInteger room) {
    FrameNode at = this;
    for (String frame : frames) {
      boolean known = at.children != null && at.children.containsKey(frame);
      if (!known && room.getAndUpdate(left -> Math.max(0, left - 1)) == 0) {
        break;
      }
      at = at.child(frame);
    }
    return at;
  }

  /** Needs no room, since it at most doubles the tree. */
  FrameNode blocked() {
    return child(SampledNodes.BLOCKED);
  }

  private FrameNode child(String name) {
    if (children == null) {
      children = new HashMap<>(2);
    }
    return children.computeIfAbsent(name, unused -> new FrameNode(region, this, name.intern()));
  }
}
