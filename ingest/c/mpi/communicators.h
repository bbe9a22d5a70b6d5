/*
 * What is known of communicators, and of the windows and files made from them. Any thread may call.
 *
 * A call is described before MPI has checked it, and a question about a bad handle would raise an
 * error. So MPI is asked only about handles that it has made or accepted, and that are not freed.
 */
#ifndef RG_MPI_COMMUNICATORS_H
#define RG_MPI_COMMUNICATORS_H

#include "call.h"

/* Whose ranks a peer is given in: unknown, MPI_COMM_WORLD's, or else a session's, by its handle. */
typedef rg_word rg_rank_origin;
enum { RG_UNKNOWN_ORIGIN, RG_WORLD_ORIGIN };

/* All zeros if the handle is unknown. */
typedef struct {
  const char *name; /* Never freed. */
  rg_rank_origin origin;
  bool is_inter;
  int rank, size;
  int peer_count; /* The size of the remote group, if there is one. */
  int source_count, destination_count;
  uint64_t null_neighbors; /* A bit for each neighbour past the edge of a Cartesian grid. */
} rg_communicator;

/* After MPI_Init or MPI_Session_init. The first is the only one that has started. */
void rg_communicators_start(rg_rank_origin origin, bool is_first);

/* Before a call: its communicator. Forgets a handle that the call frees. */
rg_communicator rg_communicator_of(const rg_call *call);

/* A rank of the call's communicator or window as a rank of the world, or RG_UNKNOWN. */
int rg_world_rank(const rg_call *call, const rg_communicator *communicator, int rank);

/* After a call that has succeeded. Learns its communicator if that is unknown, and what it made. */
void rg_communicators_learn(const rg_call *call, rg_communicator *communicator);

/* After MPI_Comm_set_name. */
void rg_communicator_renamed(const rg_call *call);

#endif
