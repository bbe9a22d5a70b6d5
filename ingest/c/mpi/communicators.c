#include "communicators.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "abi.h"
#include "handles.h"
#include "hooks.h"

/* Bounds the memory of a program that puts a counter into its names. */
enum { MAX_NAMES = 4096, NAME_BYTES = 256 };

typedef struct {
  rg_entry entry;
  rg_communicator known;
  const char *made_by; /* A function's name, or NULL. */
  bool is_examined;    /* Put off until the first use, since MPI_Comm_idup returns before that. */
  int *world_ranks;    /* Each plus 2 once it has been asked for; until then 0. */
} record;

typedef struct {
  rg_role used, made, freed;
  rg_handles records;
} handle_kind;

/* Never held while MPI is asked, as MPI may call the program back with a lock of its own. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static handle_kind kinds[] = {{.used = COMM, .made = NEW_COMM, .freed = FREED_COMM},
                              {.used = WINDOW, .made = NEW_WINDOW, .freed = FREED_WINDOW},
                              {.used = OPEN_FILE, .made = NEW_FILE, .freed = FREED_FILE}};
enum { KIND_COUNT = sizeof kinds / sizeof *kinds };
static handle_kind *const comms = &kinds[0], *const windows = &kinds[1], *const files = &kinds[2];

/* Of handles with no known parent. Groups of different sessions must not be compared. */
static _Atomic rg_rank_origin only_origin;

/* MPICH's files are pointers, unlike its other handles. */
static rg_word handle_in(const handle_kind *kind, const void *address) {
  return kind == files ? *(const rg_word *)address : rg_handle_at(address, 0);
}

static rg_word used_handle(const handle_kind *kind, const rg_call *call) {
  return kind == files ? rg_argument(call, kind->used) : rg_handle_argument(call, kind->used);
}

static void forget(handle_kind *kind, rg_word handle) {
  pthread_mutex_lock(&lock);
  record *old = rg_handles_find(&kind->records, handle);
  if (old) {
    rg_handles_remove(&kind->records, &old->entry);
    free(old->world_ranks);
    free(old);
  }
  pthread_mutex_unlock(&lock);
}

static void add(handle_kind *kind, record value) {
  record *copy = malloc(sizeof *copy);
  if (copy) {
    *copy = value;
    pthread_mutex_lock(&lock);
    if (rg_handles_find(&kind->records, value.entry.handle) ||
        !rg_handles_add(&kind->records, &copy->entry)) {
      free(copy);
    }
    pthread_mutex_unlock(&lock);
  }
}

static void add_comm(rg_word handle, rg_rank_origin origin) {
  add(comms, (record){.entry.handle = handle, .known.origin = origin});
}

/* With the lock. */
static const char *intern(const char *name) {
  static const char *names[MAX_NAMES];
  size_t at = 0;
  while (at < MAX_NAMES && names[at] && strcmp(names[at], name) != 0) {
    at++;
  }
  return at == MAX_NAMES ? NULL : names[at] ? names[at] : (names[at] = strdup(name));
}

static void examine_topology(rg_word comm, rg_communicator *known) {
  int topology, count = 0, is_weighted;
  if (known->is_inter || !RG_ASK(Topo_test, comm, &topology)) {
    return;
  }
  if (topology == rg_abi.cart && RG_ASK(Cartdim_get, comm, &count)) {
    known->source_count = known->destination_count = 2 * count;
    for (int axis = 0, below, above; axis < count && axis < 32; axis++) {
      if (RG_ASK(Cart_shift, comm, axis, 1, &below, &above)) {
        uint64_t bits = (below == rg_abi.proc_null ? 1 : 0) | (above == rg_abi.proc_null ? 2 : 0);
        known->null_neighbors |= bits << 2 * axis;
      }
    }
  } else if (topology == rg_abi.graph && RG_ASK(Graph_neighbors_count, comm, known->rank, &count)) {
    known->source_count = known->destination_count = count;
  } else if (topology == rg_abi.dist_graph) {
    (void)RG_ASK(Dist_graph_neighbors_count, comm, &known->source_count, &known->destination_count,
                 &is_weighted);
  }
}

static void examine(rg_word comm, const char *made_by, rg_communicator *known) {
  char name[NAME_BYTES] = "";
  int is_inter = 0, length;
  (void)RG_ASK(Comm_test_inter, comm, &is_inter);
  (void)RG_ASK(Comm_rank, comm, &known->rank);
  (void)RG_ASK(Comm_size, comm, &known->size);
  (void)RG_ASK(Comm_get_name, comm, name, &length);
  known->is_inter = is_inter;
  known->peer_count = known->size;
  if (is_inter) {
    (void)RG_ASK(Comm_remote_size, comm, &known->peer_count);
  }
  examine_topology(comm, known);
  if (!name[0]) {
    snprintf(name, sizeof name, "%s of size %d", made_by ? made_by : "a communicator",
             known->size + (is_inter ? known->peer_count : 0));
  }
  /* These separate the parts of an open call's description. */
  for (char *at = name; (at = strpbrk(at, ";="));) {
    *at = '_';
  }
  pthread_mutex_lock(&lock);
  known->name = intern(name);
  record *found = rg_handles_find(&comms->records, comm);
  if (found) {
    found->known = *known;
    found->is_examined = true;
  }
  pthread_mutex_unlock(&lock);
}

static rg_communicator look_up(handle_kind *kind, rg_word handle) {
  pthread_mutex_lock(&lock);
  const record *found = rg_handles_find(&kind->records, handle);
  rg_communicator known = found ? found->known : (rg_communicator){0};
  bool examines = found && !found->is_examined;
  const char *made_by = found ? found->made_by : NULL;
  pthread_mutex_unlock(&lock);
  if (examines) {
    examine(handle, made_by, &known);
  }
  return known;
}

void rg_communicators_start(rg_rank_origin origin, bool is_first) {
  only_origin = is_first ? origin : RG_UNKNOWN_ORIGIN;
  if (origin == RG_WORLD_ORIGIN) {
    add_comm(rg_abi.comm_world, origin);
    add_comm(rg_abi.comm_self, origin);
  }
}

rg_communicator rg_communicator_of(const rg_call *call) {
  for (handle_kind *kind = kinds; kind < kinds + KIND_COUNT; kind++) {
    if (rg_has(call, kind->used)) {
      return look_up(kind, used_handle(kind, call));
    }
    if (rg_argument(call, kind->freed)) {
      rg_word handle = handle_in(kind, rg_pointer_argument(call, kind->freed));
      rg_communicator known = look_up(kind, handle);
      forget(kind, handle);
      return known;
    }
  }
  return (rg_communicator){0};
}

static int ask_for_world_rank(handle_kind *kind, rg_word handle, const rg_communicator *known,
                              int rank) {
  rg_word peers, world;
  int world_rank = RG_UNKNOWN;
  if (kind == windows   ? RG_ASK(Win_get_group, handle, &peers)
      : known->is_inter ? RG_ASK(Comm_remote_group, handle, &peers)
                        : RG_ASK(Comm_group, handle, &peers)) {
    if (known->origin == RG_WORLD_ORIGIN
            ? RG_ASK(Comm_group, rg_abi.comm_world, &world)
            : RG_ASK(Group_from_session_pset, known->origin, "mpi://WORLD", &world)) {
      (void)RG_ASK(Group_translate_ranks, rg_handle_at(&peers, 0), 1, &rank,
                   rg_handle_at(&world, 0), &world_rank);
      (void)RG_ASK(Group_free, &world);
    }
    (void)RG_ASK(Group_free, &peers);
  }
  return world_rank < 0 ? RG_UNKNOWN : world_rank;
}

/* With the lock. NULL if the handle has been freed meanwhile, or memory has run out. */
static int *world_rank_slot(handle_kind *kind, rg_word handle, int rank) {
  record *found = rg_handles_find(&kind->records, handle);
  if (!found || rank >= found->known.peer_count) {
    return NULL;
  }
  if (!found->world_ranks) {
    found->world_ranks = calloc((size_t)found->known.peer_count, sizeof(int));
  }
  return found->world_ranks ? &found->world_ranks[rank] : NULL;
}

/* One rank at a time: translating a whole group can take time in the square of its size. */
int rg_world_rank(const rg_call *call, const rg_communicator *communicator, int rank) {
  if (rank < 0 || rank >= communicator->peer_count || communicator->origin == RG_UNKNOWN_ORIGIN) {
    return RG_UNKNOWN;
  }
  handle_kind *kind = rg_has(call, COMM) ? comms : windows;
  rg_word handle = used_handle(kind, call);
  if (kind == comms && handle == rg_abi.comm_world) {
    return rank;
  }
  pthread_mutex_lock(&lock);
  int *slot = world_rank_slot(kind, handle, rank);
  int stored = slot ? *slot : RG_UNKNOWN + 2;
  pthread_mutex_unlock(&lock);
  if (stored == 0) {
    stored = ask_for_world_rank(kind, handle, communicator, rank) + 2;
    pthread_mutex_lock(&lock);
    if ((slot = world_rank_slot(kind, handle, rank))) {
      *slot = stored;
    }
    pthread_mutex_unlock(&lock);
  }
  return stored - 2;
}

void rg_communicator_renamed(const rg_call *call) {
  pthread_mutex_lock(&lock);
  record *found = rg_handles_find(&comms->records, used_handle(comms, call));
  if (found) {
    found->is_examined = false;
  }
  pthread_mutex_unlock(&lock);
}

void rg_communicators_learn(const rg_call *call, rg_communicator *communicator) {
  if (rg_has(call, COMM) && communicator->size == 0) {
    add_comm(used_handle(comms, call), only_origin);
    *communicator = rg_communicator_of(call);
  }
  for (handle_kind *kind = kinds; kind < kinds + KIND_COUNT; kind++) {
    if (rg_argument(call, kind->made)) {
      record made = {.entry.handle = handle_in(kind, rg_pointer_argument(call, kind->made))};
      if (kind == comms) {
        made.made_by = call->function->name;
        made.known.origin = rg_has(call, COMM) ? communicator->origin : only_origin;
      } else {
        made.known = *communicator;
        made.is_examined = true;
      }
      forget(kind, made.entry.handle);
      if (made.entry.handle != rg_abi.comm_null) {
        add(kind, made);
      }
    }
  }
}
