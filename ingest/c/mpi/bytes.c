#include "bytes.h"

#include "abi.h"

/* The roles that describe one side of a call. A function has either the one or the array. */
typedef struct {
  rg_role count, counts, type, types;
} side;

static const side SENT = {SEND_COUNT, SEND_COUNTS, SEND_TYPE, SEND_TYPES};
static const side RECEIVED = {RECEIVE_COUNT, RECEIVE_COUNTS, RECEIVE_TYPE, RECEIVE_TYPES};

static int64_t count_at(const rg_call *call, side side, int index) {
  bool is_large = call->function->has_large_counts;
  if (rg_has(call, side.counts)) {
    const void *counts = rg_pointer_argument(call, side.counts);
    return is_large ? ((const int64_t *)counts)[index] : ((const int *)counts)[index];
  }
  return is_large ? (int64_t)rg_argument(call, side.count) : rg_int_argument(call, side.count);
}

/* With a count of 0, the datatype may be MPI_DATATYPE_NULL. */
static int64_t bytes_of(int64_t count, rg_word type) {
  int64_t size, bytes;
  return count > 0 && RG_ASK(Type_size_x, type, &size) && size > 0 &&
                 !__builtin_mul_overflow(count, size, &bytes)
             ? bytes
             : 0;
}

static int64_t block(const rg_call *call, side side, int index) {
  return bytes_of(count_at(call, side, index),
                  rg_has(call, side.types)
                      ? rg_handle_at(rg_pointer_argument(call, side.types), (size_t)index)
                      : rg_handle_argument(call, side.type));
}

/* The first blocks, but for those of the first 64 whose bit is set. */
static int64_t blocks(const rg_call *call, side side, int block_count, uint64_t left_out) {
  if (!rg_has(call, side.counts)) {
    int used = block_count - __builtin_popcountll(left_out);
    return used > 0 ? used * block(call, side, 0) : 0;
  }
  bool has_one_type = !rg_has(call, side.types);
  int64_t sum = 0;
  for (int i = 0; i < block_count; i++) {
    if (i >= 64 || !(left_out >> i & 1)) {
      sum += has_one_type ? count_at(call, side, i) : block(call, side, i);
    }
  }
  return has_one_type ? bytes_of(sum, rg_handle_argument(call, side.type)) : sum;
}

static bool is_nobody(const rg_call *call, rg_role peer) {
  return rg_has(call, peer) && rg_int_argument(call, peer) == rg_abi.proc_null;
}

static bool only_reads(const rg_call *call) {
  return rg_has(call, OPERATION) && rg_handle_argument(call, OPERATION) == rg_abi.no_op;
}

static rg_bytes of_one_peer(const rg_call *call) {
  bool sends = !is_nobody(call, DESTINATION) && !only_reads(call);
  bool receives =
      rg_has(call, RECEIVE_BUFFER) && !is_nobody(call, rg_has(call, SOURCE) ? SOURCE : DESTINATION);
  int parts = rg_has(call, PARTITION_COUNT) ? rg_int_argument(call, PARTITION_COUNT) : 1;
  switch (call->function->family) {
    case MESSAGE:
      return (rg_bytes){sends ? block(call, SENT, 0) : 0, 0};
    case FIXED_SIZE: {
      side received = rg_has(call, RECEIVE_COUNT) ? RECEIVED : SENT;
      return (rg_bytes){sends ? blocks(call, SENT, parts, 0) : 0,
                        receives ? blocks(call, received, parts, 0) : 0};
    }
    case FETCH_AND_OP:
    case COMPARE_AND_SWAP: {
      int64_t element = receives ? bytes_of(1, rg_handle_argument(call, SEND_TYPE)) : 0;
      int operands = call->function->family == COMPARE_AND_SWAP ? 2 : sends;
      return (rg_bytes){operands * element, element};
    }
    default:
      return (rg_bytes){0};
  }
}

static bool is_in_place(const rg_call *call, rg_role buffer) {
  return rg_argument(call, buffer) == rg_abi.in_place;
}

/* In an intercommunicator, the root's group has no other part, and the root has no block. */
static rg_bytes of_rooted(const rg_call *call, const rg_communicator *comm) {
  int root = rg_int_argument(call, ROOT);
  bool is_root = root == (comm->is_inter ? rg_abi.root : comm->rank);
  bool has_block = !comm->is_inter || root >= 0;
  rg_bytes bytes = {0};
  switch (call->function->family) {
    case BROADCAST:
      bytes.sent = is_root ? block(call, SENT, 0) : 0;
      bytes.received = has_block && !is_root ? block(call, SENT, 0) : 0;
      break;
    case REDUCE:
      bytes.sent = has_block ? block(call, SENT, 0) : 0;
      bytes.received = is_root ? block(call, SENT, 0) : 0;
      break;
    case GATHER:
      if (has_block) {
        bytes.sent = block(call, is_root && is_in_place(call, SEND_BUFFER) ? RECEIVED : SENT, root);
      }
      bytes.received = is_root ? blocks(call, RECEIVED, comm->peer_count, 0) : 0;
      break;
    default:
      bytes.sent = is_root ? blocks(call, SENT, comm->peer_count, 0) : 0;
      if (has_block) {
        bytes.received =
            block(call, is_root && is_in_place(call, RECEIVE_BUFFER) ? SENT : RECEIVED, root);
      }
  }
  return bytes;
}

static rg_bytes of_collective(const rg_call *call, const rg_communicator *comm) {
  side sent = is_in_place(call, SEND_BUFFER) ? RECEIVED : SENT;
  uint64_t nobody = comm->null_neighbors;
  switch (call->function->family) {
    case ALLGATHER:
      return (rg_bytes){block(call, sent, comm->rank), blocks(call, RECEIVED, comm->peer_count, 0)};
    case ALLTOALL:
      return (rg_bytes){blocks(call, sent, comm->peer_count, 0),
                        blocks(call, RECEIVED, comm->peer_count, 0)};
    case ALLREDUCE:
    case EXSCAN: {
      int64_t vector = block(call, SENT, 0);
      return (rg_bytes){vector, call->function->family == EXSCAN && comm->rank == 0 ? 0 : vector};
    }
    case REDUCE_SCATTER:
      return (rg_bytes){blocks(call, RECEIVED, comm->size, 0), block(call, RECEIVED, comm->rank)};
    case NEIGHBOR_ALLGATHER:
      return (rg_bytes){
          comm->destination_count > __builtin_popcountll(nobody) ? block(call, SENT, 0) : 0,
          blocks(call, RECEIVED, comm->source_count, nobody)};
    case NEIGHBOR_ALLTOALL:
      return (rg_bytes){blocks(call, SENT, comm->destination_count, nobody),
                        blocks(call, RECEIVED, comm->source_count, nobody)};
    default:
      return of_rooted(call, comm);
  }
}

rg_bytes rg_bytes_of_call(const rg_call *call, const rg_communicator *communicator) {
  if (call->function->family < BROADCAST) {
    return of_one_peer(call);
  }
  return communicator->size > 0 ? of_collective(call, communicator) : (rg_bytes){0};
}

int64_t rg_bytes_of_status(const void *status) {
  int64_t bytes;
  return RG_ASK(Get_elements_x, status, rg_abi.byte, &bytes) && bytes > 0 ? bytes : 0;
}
