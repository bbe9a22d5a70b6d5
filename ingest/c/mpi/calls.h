/*
 * The timed calls: name in C, name in Fortran, and the types of the arguments in C. The file that
 * includes this defines TIMED, and TIMED_WITH_TEXT for calls that take a text.
 */

// clang-format off
#define SEND const void *, int, MPI_Datatype
#define RECEIVE void *, int, MPI_Datatype
#define SEND_V const void *, const int *, const int *, MPI_Datatype
#define RECEIVE_V void *, const int *, const int *, MPI_Datatype
#define REDUCE const void *, void *, int, MPI_Datatype, MPI_Op

TIMED(Send, send, SEND, int, int, MPI_Comm)
TIMED(Bsend, bsend, SEND, int, int, MPI_Comm)
TIMED(Rsend, rsend, SEND, int, int, MPI_Comm)
TIMED(Ssend, ssend, SEND, int, int, MPI_Comm)
TIMED(Isend, isend, SEND, int, int, MPI_Comm, MPI_Request *)
TIMED(Issend, issend, SEND, int, int, MPI_Comm, MPI_Request *)
TIMED(Recv, recv, RECEIVE, int, int, MPI_Comm, MPI_Status *)
TIMED(Irecv, irecv, RECEIVE, int, int, MPI_Comm, MPI_Request *)
TIMED(Mrecv, mrecv, RECEIVE, MPI_Message *, MPI_Status *)
TIMED(Sendrecv, sendrecv, SEND, int, int, RECEIVE, int, int, MPI_Comm, MPI_Status *)
TIMED(Sendrecv_replace, sendrecv_replace, RECEIVE, int, int, int, int, MPI_Comm, MPI_Status *)
TIMED(Probe, probe, int, int, MPI_Comm, MPI_Status *)
TIMED(Iprobe, iprobe, int, int, MPI_Comm, int *, MPI_Status *)
TIMED(Mprobe, mprobe, int, int, MPI_Comm, MPI_Message *, MPI_Status *)
TIMED(Start, start, MPI_Request *)
TIMED(Startall, startall, int, MPI_Request *)

TIMED(Wait, wait, MPI_Request *, MPI_Status *)
TIMED(Waitall, waitall, int, MPI_Request *, MPI_Status *)
TIMED(Waitany, waitany, int, MPI_Request *, int *, MPI_Status *)
TIMED(Waitsome, waitsome, int, MPI_Request *, int *, int *, MPI_Status *)
TIMED(Test, test, MPI_Request *, int *, MPI_Status *)
TIMED(Testall, testall, int, MPI_Request *, int *, MPI_Status *)
TIMED(Testany, testany, int, MPI_Request *, int *, int *, MPI_Status *)
TIMED(Testsome, testsome, int, MPI_Request *, int *, int *, MPI_Status *)

TIMED(Barrier, barrier, MPI_Comm)
TIMED(Bcast, bcast, RECEIVE, int, MPI_Comm)
TIMED(Reduce, reduce, REDUCE, int, MPI_Comm)
TIMED(Allreduce, allreduce, REDUCE, MPI_Comm)
TIMED(Scan, scan, REDUCE, MPI_Comm)
TIMED(Exscan, exscan, REDUCE, MPI_Comm)
TIMED(Reduce_scatter, reduce_scatter, const void *, void *, const int *, MPI_Datatype, MPI_Op,
      MPI_Comm)
TIMED(Reduce_scatter_block, reduce_scatter_block, REDUCE, MPI_Comm)
TIMED(Gather, gather, SEND, RECEIVE, int, MPI_Comm)
TIMED(Gatherv, gatherv, SEND, RECEIVE_V, int, MPI_Comm)
TIMED(Scatter, scatter, SEND, RECEIVE, int, MPI_Comm)
TIMED(Scatterv, scatterv, SEND_V, RECEIVE, int, MPI_Comm)
TIMED(Allgather, allgather, SEND, RECEIVE, MPI_Comm)
TIMED(Allgatherv, allgatherv, SEND, RECEIVE_V, MPI_Comm)
TIMED(Alltoall, alltoall, SEND, RECEIVE, MPI_Comm)
TIMED(Alltoallv, alltoallv, SEND_V, RECEIVE_V, MPI_Comm)
TIMED(Alltoallw, alltoallw, const void *, const int *, const int *, const MPI_Datatype *, void *,
      const int *, const int *, const MPI_Datatype *, MPI_Comm)
TIMED(Neighbor_allgather, neighbor_allgather, SEND, RECEIVE, MPI_Comm)
TIMED(Neighbor_alltoall, neighbor_alltoall, SEND, RECEIVE, MPI_Comm)
TIMED(Neighbor_alltoallv, neighbor_alltoallv, SEND_V, RECEIVE_V, MPI_Comm)
TIMED(Ibarrier, ibarrier, MPI_Comm, MPI_Request *)
TIMED(Ibcast, ibcast, RECEIVE, int, MPI_Comm, MPI_Request *)
TIMED(Ireduce, ireduce, REDUCE, int, MPI_Comm, MPI_Request *)
TIMED(Iallreduce, iallreduce, REDUCE, MPI_Comm, MPI_Request *)
TIMED(Iallgather, iallgather, SEND, RECEIVE, MPI_Comm, MPI_Request *)
TIMED(Ialltoall, ialltoall, SEND, RECEIVE, MPI_Comm, MPI_Request *)
TIMED(Ialltoallv, ialltoallv, SEND_V, RECEIVE_V, MPI_Comm, MPI_Request *)

TIMED(Comm_dup, comm_dup, MPI_Comm, MPI_Comm *)
TIMED(Comm_split, comm_split, MPI_Comm, int, int, MPI_Comm *)
TIMED(Comm_split_type, comm_split_type, MPI_Comm, int, int, MPI_Info, MPI_Comm *)
TIMED(Comm_create, comm_create, MPI_Comm, MPI_Group, MPI_Comm *)
TIMED(Cart_create, cart_create, MPI_Comm, int, const int *, const int *, int, MPI_Comm *)

TIMED(Put, put, SEND, int, MPI_Aint, int, MPI_Datatype, MPI_Win)
TIMED(Get, get, RECEIVE, int, MPI_Aint, int, MPI_Datatype, MPI_Win)
TIMED(Accumulate, accumulate, SEND, int, MPI_Aint, int, MPI_Datatype, MPI_Op, MPI_Win)
TIMED(Win_fence, win_fence, int, MPI_Win)
TIMED(Win_lock, win_lock, int, int, int, MPI_Win)
TIMED(Win_unlock, win_unlock, int, MPI_Win)
TIMED(Win_flush, win_flush, int, MPI_Win)
TIMED(Win_complete, win_complete, MPI_Win)
TIMED(Win_wait, win_wait, MPI_Win)

TIMED_WITH_TEXT(File_open, file_open, MPI_Comm, const char *, int, MPI_Info, MPI_File *)
TIMED_WITH_TEXT(File_set_view, file_set_view, MPI_File, MPI_Offset, MPI_Datatype, MPI_Datatype,
                const char *, MPI_Info)
TIMED(File_close, file_close, MPI_File *)
TIMED(File_sync, file_sync, MPI_File)
TIMED(File_read, file_read, MPI_File, RECEIVE, MPI_Status *)
TIMED(File_read_all, file_read_all, MPI_File, RECEIVE, MPI_Status *)
TIMED(File_read_at, file_read_at, MPI_File, MPI_Offset, RECEIVE, MPI_Status *)
TIMED(File_read_at_all, file_read_at_all, MPI_File, MPI_Offset, RECEIVE, MPI_Status *)
TIMED(File_write, file_write, MPI_File, SEND, MPI_Status *)
TIMED(File_write_all, file_write_all, MPI_File, SEND, MPI_Status *)
TIMED(File_write_at, file_write_at, MPI_File, MPI_Offset, SEND, MPI_Status *)
TIMED(File_write_at_all, file_write_at_all, MPI_File, MPI_Offset, SEND, MPI_Status *)
// clang-format on
