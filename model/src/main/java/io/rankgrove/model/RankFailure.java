package io.rankgrove.model;

/**
 * How a rank died, as it said itself.
 *
 * @param detail the exit code, the signal's name, the error code or the exception's type
 * @param timeMs when, since the epoch and by the clock of the rank's host
 */
public record RankFailure(int rank, Kind kind, String detail, long timeMs) {
  /** The way in which a rank died. */
  public enum Kind {
    EXIT,
    SIGNAL,
    /** It called {@code MPI_Abort}. */
    ABORT,
    EXCEPTION,
    /** This release does not know the form of the report, which is the detail. */
    OTHER,
    /** The MPI library aborted it, for an error in a call or in its own runtime. */
    MPI_ERROR
  }

  @Internal
  public RankFailure {}

  /** Such as "rank 2 was ended by SIGSEGV". */
  public String describe() {
    String how =
        switch (kind) {
          case EXIT -> "exited with code ";
          case SIGNAL -> "was ended by ";
          case ABORT -> "called MPI_Abort with code ";
          case MPI_ERROR -> "was aborted by the MPI library with error ";
          case EXCEPTION -> "ended with an uncaught ";
          case OTHER -> "reported: ";
        };
    return "rank " + rank + " " + how + detail;
  }

  /** Whether it is the signal by which launchers end the other ranks once one has died. */
  boolean isTermination() {
    return kind == Kind.SIGNAL && detail.equals("SIGTERM");
  }
}
