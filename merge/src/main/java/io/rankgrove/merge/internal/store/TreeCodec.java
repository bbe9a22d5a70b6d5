package io.rankgrove.merge.internal.store;

import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;
import io.rankgrove.schemas.internal.ModelCodec;

/** The nodes of a call tree, each after its parent's id. */
public final class TreeCodec {
  private TreeCodec() {}

  /** Writes nodes from an id on until the writer holds about this much. Returns the next id. */
  static int write(AvroWriter out, CallTree tree, int firstId, int targetBytes) {
    int id = firstId;
    for (; id < tree.size() && out.size() < targetBytes; id++) {
      // Each node is an array block of its own, since their number is not known beforehand.
      ModelCodec.writeNode(out.writeInt(1).writeInt(tree.parent(id)), tree.node(id));
    }
    out.writeInt(0);
    return id;
  }

  public static void write(AvroWriter out, CallTree tree) {
    write(out, tree, 0, Integer.MAX_VALUE);
  }

  /** Appends nodes to a tree that holds exactly those before them. */
  public static CallTree read(AvroReader in, CallTree tree) {
    in.forEachItem(() -> tree.intern(in.readInt(), ModelCodec.readNode(in)));
    return tree;
  }
}
