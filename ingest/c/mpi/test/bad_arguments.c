/* For one rank. Prints what each bad call returns, and how many errors it raises. */
#include <mpi.h>
#include <setjmp.h>
#include <stdio.h>

#define WORLD MPI_COMM_WORLD

static int raised;

static void count_error(MPI_Comm *comm, int *code, ...) {
  (void)comm, (void)code;
  raised++;
}

static jmp_buf escape;

static void jump_out(MPI_Comm *comm, int *code, ...) {
  (void)comm, (void)code;
  longjmp(escape, 1);
}

/* As a C++ handler that throws. Each call that follows is one of its own. */
static void leave_calls_by_jumps(void) {
  MPI_Errhandler handler;
  MPI_Message message;
  int value = 0;
  MPI_Comm_create_errhandler(jump_out, &handler);
  MPI_Comm_set_errhandler(WORLD, handler);
  if (setjmp(escape) == 0) {
    MPI_Ssend(&value, 1, MPI_INT, 1 << 20, 0, WORLD);
  }
  if (setjmp(escape) == 0) {
    MPI_Improbe(1 << 20, 0, WORLD, &value, &message, MPI_STATUS_IGNORE);
  }
  MPI_Scan(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, WORLD);
}

static void report(const char *call, int code) {
  int class;
  MPI_Error_class(code, &class);
  printf("%s: class %d, %d raised\n", call, class, raised);
  raised = 0;
}

#define TRY(call) report(#call, call)

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(count_error, &handler);
  MPI_Comm_set_errhandler(WORLD, handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  int out[4] = {0}, in[4], flag, index;
  MPI_Comm copy, null = MPI_COMM_NULL, world = WORLD;
  MPI_Request requests[2];
  MPI_Status status, *volatile no_statuses = MPI_STATUSES_IGNORE;
  MPI_Comm_dup(WORLD, &copy);

  TRY(MPI_Send(out, 1, MPI_INT, 0, 0, MPI_COMM_NULL));
  TRY(MPI_Send(out, 1, MPI_DATATYPE_NULL, 0, 0, WORLD));
  TRY(MPI_Send(out, -1, MPI_INT, 0, 0, WORLD));
  TRY(MPI_Send(out, 1, MPI_INT, 1 << 20, 0, copy));
  TRY(MPI_Send(out, 1, MPI_INT, -77, 0, copy));
  TRY(MPI_Send(out, 1, MPI_INT, 0, -77, copy));
  TRY(MPI_Send(out, 0, MPI_DATATYPE_NULL, MPI_PROC_NULL, 0, WORLD));
  TRY(MPI_Recv(in, 1, MPI_INT, 1, 0, copy, &status));
  TRY(MPI_Irecv(in, 1, MPI_DATATYPE_NULL, 0, 0, WORLD, requests));
  TRY(MPI_Barrier(MPI_COMM_NULL));
  TRY(MPI_Bcast(in, 1, MPI_INT, 5, WORLD));
  TRY(MPI_Allreduce(out, in, 1, MPI_INT, MPI_OP_NULL, WORLD));
  TRY(MPI_Allgather(out, 1, MPI_INT, in, 1, MPI_DATATYPE_NULL, WORLD));
  TRY(MPI_Put(out, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_WIN_NULL));
  TRY(MPI_Comm_free(&null));
  TRY(MPI_Comm_free(&world));
  TRY(MPI_Comm_set_name(MPI_COMM_NULL, "none"));
#ifndef MPI_ABI_VERSION /* MPICH's translation of that ABI crashes on these by itself. */
  TRY(MPI_File_read(MPI_FILE_NULL, in, 1, MPI_INT, &status));
  TRY(MPI_Wait(NULL, &status));
  TRY(MPI_Test(NULL, &flag, &status));
  TRY(MPI_Waitall(-1, requests, no_statuses));
  TRY(MPI_Testany(2, NULL, &index, &flag, &status));
  TRY(MPI_Request_free(NULL));
#endif
  for (int i = 0; i < 100; i++) {
    MPI_Iprobe(1 << 20, 0, copy, &flag, &status);
  }
  TRY(MPI_Iprobe(1 << 20, 0, copy, &flag, &status));

  /* A message that is too long fails when it ends. */
  MPI_Irecv(in, 1, MPI_INT, 0, 0, copy, &requests[0]);
  MPI_Isend(out, 4, MPI_INT, 0, 0, copy, &requests[1]);
  TRY(MPI_Waitall(2, requests, no_statuses));
  TRY(MPI_Barrier(WORLD));
  leave_calls_by_jumps();
  return MPI_Finalize();
}
