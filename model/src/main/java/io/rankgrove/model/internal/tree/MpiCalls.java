package io.rankgrove.model.internal.tree;

import java.util.regex.Pattern;

/**
 * The functions of MPI 5.0 that can wait for another process or a disk. Programs name their own
 * routines like MPI's, such as {@code mpi_send_halo}, so a prefix does not tell.
 */
public final class MpiCalls {
  private static final String COLLECTIVES =
      "barrier|bcast|(all)?gatherv?|scatterv?|alltoall[vw]?|(all)?reduce|reduce_scatter(_block)?"
          + "|(ex)?scan|neighbor_(allgatherv?|alltoall[vw]?)";

  private static final String MESSAGES =
      "i?([bsr]?send|m?recv|m?probe|sendrecv(_replace)?)|([bsrp]?send|p?recv)_init|start(all)?"
          + "|(wait|test)(all|any|some)?|cancel|request_(free|get_status(_(all|any|some))?)"
          + "|parrived|pready(_list|_range)?"
          + "|buffer_(detach|i?flush)|(comm|session)_(detach|i?flush)_buffer";

  private static final String ONE_SIDED =
      "r?(put|get|accumulate|get_accumulate)|fetch_and_op|compare_and_swap"
          + "|win_(allocate(_shared)?|create(_dynamic)?|free|set_info|fence|post|start|complete"
          + "|wait|test|sync|(un)?lock(_all)?|flush(_local)?(_all)?)";

  private static final String FILES =
      "file_(open|close|delete|sync|preallocate|seek(_shared)?|get_(size|position_shared)"
          + "|set_(atomicity|info|size|view)"
          + "|i?(read|write)(_at|_shared|((_at)?_all|_ordered)(_begin|_end)?)?)";

  private static final String SET_UP =
      "init(_thread)?|finalize|abort|session_(init|finalize)"
          + "|comm_(accept|connect|disconnect|join|free|set_info|create(_group|_from_group)?"
          + "|i?dup(_with_info)?|spawn(_multiple)?|split(_type)?)"
          + "|intercomm_(create(_from_groups)?|merge)|cart_(create|sub)|graph_create"
          + "|dist_graph_create(_adjacent)?|(open|close)_port|(lookup|(un)?publish)_name";

  private static final Pattern ANY =
      inAnyBinding("i?(" + COLLECTIVES + ")(_init)?", MESSAGES, ONE_SIDED, FILES, SET_UP);
  private static final Pattern SET_UP_CALLS = inAnyBinding(SET_UP);

  private MpiCalls() {}

  /** Whether a region's or a frame's name is that of such a function. */
  public static boolean includes(String name) {
    return ANY.matcher(name).lookingAt();
  }

  /** Whether it starts or ends MPI or a communicator, and exchanges none of the program's data. */
  static boolean isSetUp(String name) {
    return SET_UP_CALLS.matcher(name).lookingAt();
  }

  /**
   * With the endings of large counts and of Fortran's bindings; profilers add more after those. In
   * lower case it takes Fortran's underscore, since programs are called {@code mpi_test} too.
   */
  private static Pattern inAnyBinding(String... families) {
    String name = "(" + String.join("|", families) + ")(_c)?(_f(08)?(ts)?)?(_large)?";
    return Pattern.compile("(P?MPI_(?i:" + name + ")|p?mpi_" + name + "__?)(?!\\w)");
  }
}
