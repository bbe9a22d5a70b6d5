#include "launch.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define OPEN_MPI_KEY "OMPI_MCA_orte_precondition_transports"

typedef struct {
  const char *marker, *rank, *counts[3], *ids[3];
} launcher;

/* Where the ancestors do not tell which launcher is the innermost, the first counts. */
enum { OPEN_MPI, FLUX, PALS, HYDRA, HYDRA_BY_PORT, SLURM, PMIX, PMI, LAUNCHER_COUNT };
static const launcher LAUNCHERS[LAUNCHER_COUNT] = {
    [OPEN_MPI] = {"OMPI_COMM_WORLD_RANK",
                  "OMPI_COMM_WORLD_RANK",
                  {"OMPI_COMM_WORLD_SIZE"},
                  {"PMIX_NAMESPACE", OPEN_MPI_KEY}},
    [FLUX] = {"FLUX_TASK_RANK",
              "FLUX_TASK_RANK",
              {"FLUX_JOB_SIZE"},
              {"FLUX_JOB_ID", "FLUX_JOB_ID_PATH"}},
    [PALS] = {"PALS_RANKID", "PALS_RANKID", {"PMI_SIZE", "SLURM_STEP_NUM_TASKS"}, {"PALS_APID"}},
    [HYDRA] = {"MPI_LOCALRANKID",
               "PMI_RANK",
               {"PMI_SIZE"},
               {"I_MPI_HYDRA_UUID", "HYDRA_BSTRAP_PGID"}},
    [HYDRA_BY_PORT] = {"MPI_LOCALRANKID",
                       "PMI_ID",
                       {NULL},
                       {"I_MPI_HYDRA_UUID", "HYDRA_BSTRAP_PGID"}},
    [SLURM] = {"SLURM_STEP_ID",
               "SLURM_PROCID",
               {"SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"},
               {"SLURM_STEP_ID"}},
    [PMIX] = {"PMIX_RANK", "PMIX_RANK", {"PMI_SIZE"}, {"PMIX_NAMESPACE"}},
    [PMI] = {"PMI_RANK", "PMI_RANK", {"PMI_SIZE"}, {"PMI_JOBID"}},
};
static const char *const ALLOCATION[] = {"SLURM_CLUSTER_NAME",
                                         "SLURM_JOB_ID",
                                         "SLURM_RESTART_COUNT",
                                         "PBS_JOBID",
                                         "LSB_JOBID",
                                         "LSB_JOBINDEX",
                                         NULL};
static const char *const RENDEZVOUS[] = {"TORCHELASTIC_RUN_ID", "MASTER_ADDR", "MASTER_PORT", NULL};
static const char *const JOB_IDS[] = {"FLUX_JOB_ID", "SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID",
                                      NULL};

rg_text rg_variable(const char *name) {
  return rg_text_trim(rg_text_of(getenv(name)));
}

static bool is_set(const char *name) {
  return rg_variable(name).size > 0;
}

static bool are_same(rg_text one, rg_text other) {
  return one.size == other.size && memcmp(one.bytes, other.bytes, one.size) == 0;
}

static bool holds(const char *name, const char *value) {
  return are_same(rg_variable(name), rg_text_of(value));
}

/* -1 if the variable holds none. */
static int number(const char *name) {
  rg_text text = rg_variable(name);
  bool is_number = text.size > 0 && text.size <= 9 && strspn(text.bytes, "0123456789") == text.size;
  return is_number ? atoi(text.bytes) : -1;
}

static bool are_equal(const char *one, const char *other) {
  return number(one) > 0 && number(one) == number(other);
}

/* A count that has no room for the rank belongs to some enclosing launch. */
static void offer_count(rg_launch *launch, int count) {
  if (launch->rank_count == 0 && count > launch->rank) {
    launch->rank_count = count;
  }
}

static void add_variables(rg_digest *digest, const char *const *names) {
  for (; *names; names++) {
    if (is_set(*names)) {
      rg_digest_add(digest, rg_text_of(*names));
      rg_digest_add(digest, rg_text_of("="));
      rg_digest_add(digest, rg_variable(*names));
      rg_digest_add(digest, rg_text_of(";"));
    }
  }
}

/* How far up the process is that set one of these variables; 0 for this process. */
static int depth_of(const rg_ancestry *ancestry, const char *const *names) {
  for (int depth = 0; depth < ancestry->count; depth++) {
    const rg_ancestor *process = &ancestry->processes[depth];
    for (const char *const *name = names; *name && process->environment.size > 0; name++) {
      if (!are_same(rg_ancestor_variable(process, *name), rg_variable(*name))) {
        return depth;
      }
    }
  }
  return ancestry->count;
}

static void set_starter(rg_launch *launch, const rg_ancestry *ancestry, const char *const *names) {
  int depth = depth_of(ancestry, names);
  depth -= depth == ancestry->count;
  strcpy(launch->starter, depth > 0 ? ancestry->processes[depth].id : "");
}

/* MPICH's launcher has no variable for this, but tells each node's proxy where it is. */
static void add_hydra_id(rg_digest *id, const rg_ancestry *ancestry) {
  for (int depth = 1; depth < ancestry->count && !id->has_text; depth++) {
    const rg_ancestor *process = &ancestry->processes[depth];
    const char *port = rg_ancestor_option(process, "--control-port");
    const char *group = rg_ancestor_option(process, "--pgid");
    if (port && group) {
      rg_digest_add_word(id, port);
      rg_digest_add_word(id, group);
      if (are_equal("MPI_LOCALNRANKS", "PMI_SIZE")) {
        rg_digest_add_process(id, process->id);
      }
    }
  }
}

static rg_digest id_of(int kind, const rg_ancestry *ancestry) {
  rg_digest id = {0};
  add_variables(&id, LAUNCHERS[kind].ids);
  if (kind == OPEN_MPI &&
      (is_set(OPEN_MPI_KEY) || strchr(rg_variable("PMIX_NAMESPACE").bytes, '@'))) {
    /*
     * Version 5 names a launch after a process number; its port tells a repeat apart. The
     * allocation is left out, since ranks that were started over SSH do not know it.
     */
    if (are_equal("OMPI_COMM_WORLD_LOCAL_SIZE", "OMPI_COMM_WORLD_SIZE")) {
      add_variables(&id, NAMES("PMIX_SERVER_URI2"));
    }
    return id;
  }
  if (kind == HYDRA || kind == HYDRA_BY_PORT) {
    add_hydra_id(&id, ancestry);
  }
  if (id.has_text) {
    add_variables(&id, ALLOCATION);
  }
  return id;
}

static rg_launch of_launcher(int kind, const rg_ancestry *ancestry) {
  const launcher *it = &LAUNCHERS[kind];
  rg_launch launch = {.rank = number(it->rank), .has_rank = true, .id = id_of(kind, ancestry)};
  for (const char *const *name = it->counts; *name; name++) {
    offer_count(&launch, number(*name));
  }
  if (!is_set("RANK") && number("WORLD_SIZE") > 1) {
    offer_count(&launch, number("WORLD_SIZE"));
  }
  set_starter(&launch, ancestry, NAMES(it->marker, it->rank));
  return launch;
}

static rg_launch of_innermost_launcher(const rg_ancestry *ancestry, int *least_depth) {
  rg_launch launch = {0};
  *least_depth = INT_MAX;
  for (int kind = 0; kind < LAUNCHER_COUNT; kind++) {
    const launcher *it = &LAUNCHERS[kind];
    /* A batch script has no step, and an interactive shell's has a number of ten digits. */
    if (number(it->marker) >= 0 && number(it->rank) >= 0) {
      int depth = depth_of(ancestry, NAMES(it->marker, it->rank));
      /* Without a launcher, Open MPI's MPI_Init sets these variables itself. */
      bool is_singleton = kind == PMIX && depth == 0 && ancestry->count > 0;
      if (depth < *least_depth && !is_singleton) {
        *least_depth = depth;
        launch = of_launcher(kind, ancestry);
      }
    }
  }
  return launch;
}

static bool rank_overrides(const rg_launch *outer, int outer_depth, const rg_ancestry *ancestry) {
  if (number("RANK") < 0) {
    return false;
  }
  int depth = depth_of(ancestry, NAMES("RANK", "WORLD_SIZE", "TORCHELASTIC_RUN_ID"));
  if (depth != outer_depth) {
    return depth < outer_depth;
  }
  bool is_larger = number("WORLD_SIZE") > 1 && number("WORLD_SIZE") > outer->rank_count;
  return is_larger || is_set("TORCHELASTIC_RUN_ID");
}

static rg_text directory_of(rg_text path) {
  const char *slash = memrchr(path.bytes, '/', path.size);
  return (rg_text){path.bytes, slash ? (size_t)(slash - path.bytes) : 0};
}

static rg_launch of_rank(const rg_launch *outer, const rg_ancestry *ancestry) {
  rg_launch launch = {.rank = number("RANK"), .has_rank = true};
  offer_count(&launch, number("WORLD_SIZE"));
  offer_count(&launch, outer->rank_count);
  if (!is_set("TORCHELASTIC_RUN_ID")) {
    launch.id = outer->id;
    strcpy(launch.starter, outer->starter);
    if (!outer->id.has_text) {
      set_starter(&launch, ancestry, NAMES("RANK", "WORLD_SIZE"));
    }
    return launch;
  }
  set_starter(&launch, ancestry, NAMES("RANK", "TORCHELASTIC_RUN_ID"));
  /* The path is RANDOM/attempt_N/LOCAL_RANK/error.json, with a RANDOM for each node. */
  rg_text attempt = directory_of(directory_of(rg_variable("TORCHELASTIC_ERROR_FILE")));
  if (memmem(attempt.bytes, attempt.size, "/attempt_", strlen("/attempt_")) &&
      are_equal("LOCAL_WORLD_SIZE", "WORLD_SIZE")) {
    rg_digest_add(&launch.id, attempt);
    return launch;
  }
  /* TORCHELASTIC_RESTART_COUNT is of no use: a node counts only its own failures. */
  launch.common = outer->id;
  launch.slot = number("LOCAL_RANK");
  launch.has_slot = launch.slot >= 0;
  return launch;
}

static bool is_lightning(const rg_launch *outer, const rg_ancestry *ancestry) {
  return number("LOCAL_RANK") >= 0 && number("NODE_RANK") >= 0 &&
         number("WORLD_SIZE") > outer->rank_count &&
         (!is_set("RANK") || (holds("RANK", "0") && depth_of(ancestry, NAMES("WORLD_SIZE")) <
                                                        depth_of(ancestry, NAMES("RANK"))));
}

static bool master_is_this_node(void) {
  return !is_set("MASTER_ADDR") || holds("MASTER_ADDR", "localhost") ||
         holds("MASTER_ADDR", "127.0.0.1") || holds("MASTER_ADDR", "::1");
}

static rg_launch of_lightning(const rg_launch *outer, const rg_ancestry *ancestry) {
  int node = number("NODE_RANK"), count = number("WORLD_SIZE");
  int per_node = number("LOCAL_WORLD_SIZE");
  if (per_node <= 0) {
    /* Too large a stride misnumbers the ranks, but keeps them apart. */
    per_node = count / (outer->rank_count > 0 ? outer->rank_count : 1);
  }
  int64_t rank = (int64_t)node * per_node + number("LOCAL_RANK");
  rg_launch launch = {
      .rank = rank < INT_MAX ? (int)rank : INT_MAX - 1, .has_rank = true, .id = outer->id};
  offer_count(&launch, count);
  strcpy(launch.starter, outer->starter);
  if (!outer->id.has_text) {
    set_starter(&launch, ancestry, NAMES("LOCAL_RANK", "WORLD_SIZE"));
    launch.is_starters_own = node == 0 && master_is_this_node() && ancestry->count > 0;
  }
  return launch;
}

rg_launch rg_launch_find(const rg_ancestry *ancestry) {
  int depth;
  rg_launch launch = of_innermost_launcher(ancestry, &depth);
  /* A launch of one rank says nothing about the ranks that this one starts. */
  rg_launch around = launch.rank_count == 1 ? (rg_launch){0} : launch;
  if (is_lightning(&launch, ancestry) &&
      depth_of(ancestry, NAMES("LOCAL_RANK", "WORLD_SIZE")) <= depth) {
    launch = of_lightning(&around, ancestry);
  } else if (rank_overrides(&launch, depth, ancestry)) {
    launch = of_rank(&around, ancestry);
  }
  add_variables(&launch.common, RENDEZVOUS);
  add_variables(&launch.common, ALLOCATION);
  launch.world_size = number("WORLD_SIZE");
  return launch;
}

void rg_scheduler_suffix(char *out, size_t size) {
  rg_text job = rg_text_of(NULL);
  for (const char *const *name = JOB_IDS; *name && job.size == 0; name++) {
    job = rg_variable(*name);
  }
  /*
   * Open MPI's mpirun starts the ranks of its own node outside the step of the others, and each
   * node's torchrun may have a step to itself.
   */
  bool steps_differ = is_set("OMPI_COMM_WORLD_RANK") ||
                      (is_set("TORCHELASTIC_RUN_ID") && holds("SLURM_STEP_NUM_NODES", "1") &&
                       !are_equal("LOCAL_WORLD_SIZE", "WORLD_SIZE"));
  rg_text step = steps_differ ? rg_text_of(NULL) : rg_variable("SLURM_STEP_ID");
  snprintf(out, size, "%s%.*s%s%.*s", job.size ? "-" : "", (int)job.size, job.bytes,
           step.size ? "." : "", (int)step.size, step.bytes);
}
