/*
 * The constants of the program's MPI, and the functions by which it is asked about handles. Three
 * binary interfaces are known: Open MPI's, MPICH's, and the standard one of MPI 5.
 */
#ifndef RG_MPI_ABI_H
#define RG_MPI_ABI_H

#include <stddef.h>
#include <string.h>

#include "call.h"

/* All local, and none of them wrapped. */
// clang-format off
#define RG_QUERIES(X)                                                                              \
  X(Comm_rank) X(Comm_size) X(Comm_remote_size) X(Comm_test_inter) X(Comm_get_name) X(Comm_group)  \
  X(Comm_remote_group) X(Win_get_group) X(Group_rank) X(Group_size) X(Group_translate_ranks)       \
  X(Group_free) X(Topo_test) X(Cartdim_get) X(Cart_shift) X(Graph_neighbors_count)                 \
  X(Dist_graph_neighbors_count) X(Type_size_x) X(Get_elements_x) X(Test_cancelled)
// clang-format on

typedef int rg_query(rg_word, rg_word, rg_word, rg_word, rg_word);

/* Room for a status of any of the three. */
typedef struct {
  uint64_t words[4];
} rg_status;

typedef struct {
  bool is_known; /* Otherwise no argument may be read, and nothing below is set. */
  size_t handle_size, status_size;
  rg_word comm_world, comm_self, comm_null, byte, no_op, in_place, status_ignore;
  int proc_null, any_source, any_tag, root, cart, graph, dist_graph;
#define RG_QUERY_FIELD(Name) rg_query *Name;
  RG_QUERIES(RG_QUERY_FIELD)
  rg_query *Group_from_session_pset; /* NULL before MPI 4. */
} rg_mpi_abi;

/* Set before the first call is recorded, and constant from then on. */
extern rg_mpi_abi rg_abi;

/* The library is a dlopen handle of the MPI. */
rg_mpi_abi rg_abi_of(void *library);

/* RG_ASK(Comm_size, comm, &size) is whether the query succeeded. */
#define RG_ASK(Name, ...) RG_ASK_WITH_FIVE(rg_abi.Name, __VA_ARGS__, 0, 0, 0, 0, 0)
#define RG_ASK_WITH_FIVE(query, a, b, c, d, e, ...) \
  (query((rg_word)(a), (rg_word)(b), (rg_word)(c), (rg_word)(d), (rg_word)(e)) == RG_MPI_SUCCESS)

/* The upper half of a word that holds an int is undefined. */
RG_INLINE rg_word rg_handle_argument(const rg_call *call, rg_role role) {
  rg_word word = rg_argument(call, role);
  return rg_abi.handle_size == sizeof(uint32_t) ? (uint32_t)word : word;
}

RG_INLINE rg_word rg_handle_at(const void *handles, size_t index) {
  if (rg_abi.handle_size == sizeof(uint32_t)) {
    uint32_t handle;
    memcpy(&handle, (const uint32_t *)handles + index, sizeof handle);
    return handle;
  }
  rg_word handle;
  memcpy(&handle, (const rg_word *)handles + index, sizeof handle);
  return handle;
}

#endif
