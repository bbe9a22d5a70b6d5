package io.rankgrove.model.ranks;

import io.rankgrove.model.internal.tree.CallTree;
import java.util.BitSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Classifies the nodes of a growing tree as waiting, with all below them, or as work. */
final class WaitingCalls {
  /** Fortran's MPI names are in small letters and end in an underscore; a user's own do not. */
  private static final Pattern KNOWN =
      Pattern.compile(
          "P?MPI_[A-Z]|p?mpi_\\w+_$|nccl[A-Z:]|(GOMP|__kmpc?|pthread|shmem)_barrier"
              + "|!\\$omp (implicit )?barrier|(?i:barrier|wait)$"
              + "|(gloo:)?(?i:all[_ ]?(reduce|gather|to[_ ]?all)|reduce[_ ]?scatter)$");

  private final CallTree tree;
  private final Predicate<String> names;
  private final BitSet waiting = new BitSet();
  private int known;

  WaitingCalls(CallTree tree, Predicate<String> names) {
    this.tree = tree;
    this.names = names;
  }

  static boolean isKnown(String name) {
    return KNOWN.matcher(name).lookingAt();
  }

  /** By tree id, for the tree as it is now. */
  BitSet nodes() {
    for (; known < tree.size(); known++) {
      int parent = tree.parent(known);
      waiting.set(
          known, (parent >= 0 && waiting.get(parent)) || names.test(tree.node(known).name()));
    }
    return waiting;
  }
}
