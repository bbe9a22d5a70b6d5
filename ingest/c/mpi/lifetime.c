#include "lifetime.h"

#include <ctype.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "abi.h"
#include "absent.h"
#include "communicators.h"
#include "errors.h"
#include "hooks.h"
#include "java_launcher.h"
#include "polls.h"

/* The largest MPI_MAX_LIBRARY_VERSION_STRING, and how much of its first line is kept. */
enum { VERSION_STRING_BYTES = 8192, LIBRARY_NAME_BYTES = 200 };

void *_Atomic rg_running_library;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *chosen_library; /* The first MPI to start. No other is recorded. */
static int running_count;    /* Of sessions, and the world. */
static bool has_world, has_told_rank;

/* Another tool that is preloaded after this one comes back through PMPI_Init. */
static _Thread_local bool is_inside;

__attribute__((constructor)) static void announce(void) {
  rankgrove_internal_await_mpi();
  /* A program may ask for a function before it starts MPI. */
  void *linked = rg_linked_library();
  if (linked) {
    rg_withdraw_absent_functions(linked);
  }
}

/* The first line, with single spaces. */
static void name_library(void *library, char name[LIBRARY_NAME_BYTES]) {
  static char text[VERSION_STRING_BYTES + 1];
  int (*get)(char *, int *) = (int (*)(char *, int *))dlsym(library, "PMPI_Get_library_version");
  int length;
  size_t size = 0;
  if (get && get(text, &length) == RG_MPI_SUCCESS) {
    for (const char *at = text; *at && *at != '\n' && size < LIBRARY_NAME_BYTES - 1; at++) {
      if (!isspace((unsigned char)*at)) {
        name[size++] = *at;
      } else if (size > 0 && at[1] && !isspace((unsigned char)at[1])) {
        name[size++] = ' ';
      }
    }
  }
  name[size] = '\0';
}

/* These two functions are alike in every MPI. */
static void describe(void *library) {
  char name[LIBRARY_NAME_BYTES], text[2 * LIBRARY_NAME_BYTES];
  int (*get_version)(int *, int *) = (int (*)(int *, int *))dlsym(library, "PMPI_Get_version");
  int major, minor;
  if (get_version && get_version(&major, &minor) == RG_MPI_SUCCESS) {
    snprintf(text, sizeof text, "%d.%d", major, minor);
    rankgrove_set_metadata("mpi.version", text);
  }
  name_library(library, name);
  if (name[0]) {
    rankgrove_set_metadata("mpi.library", name);
  }
  dlerror();
  if (!rg_abi.is_known) {
    snprintf(text, sizeof text,
             "this MPI (%s) is not compatible with Open MPI, MPICH 3 or the standard ABI. Its "
             "calls are timed, without bytes or peers, and the rank is the launcher's",
             name[0] ? name : "unnamed");
    rankgrove_internal_warn(text);
  }
}

static void tell_rank(rg_rank_origin origin) {
  int rank = -1, rank_count = 0;
  rg_word world;
  if (origin == RG_WORLD_ORIGIN) {
    (void)RG_ASK(Comm_rank, rg_abi.comm_world, &rank);
    (void)RG_ASK(Comm_size, rg_abi.comm_world, &rank_count);
  } else if (origin != RG_UNKNOWN_ORIGIN &&
             RG_ASK(Group_from_session_pset, origin, "mpi://WORLD", &world)) {
    (void)RG_ASK(Group_rank, rg_handle_at(&world, 0), &rank);
    (void)RG_ASK(Group_size, rg_handle_at(&world, 0), &rank_count);
    (void)RG_ASK(Group_free, &world);
  }
  rankgrove_internal_start_mpi(rank, rank_count);
}

/* Stubs that come before a real MPI in the search for symbols start nothing. */
static bool has_started_world(void *library) {
  int (*initialized)(int *) = (int (*)(int *))dlsym(library, "PMPI_Initialized");
  int has_started;
  return initialized && initialized(&has_started) == RG_MPI_SUCCESS && has_started;
}

#ifdef __aarch64__
#define KERNELS_CLOCK "__kernel_clock_gettime"
#else
#define KERNELS_CLOCK "__vdso_clock_gettime"
#endif

static void speed_polls_up(void) {
  void *kernel = dlopen("linux-vdso.so.1", RTLD_LAZY | RTLD_NOLOAD);
  void *read_clock = kernel ? dlsym(kernel, KERNELS_CLOCK) : NULL;
  if (read_clock) {
    rankgrove_internal_read_clock = (int (*)(clockid_t, struct timespec *))read_clock;
  }
}

/* With the lock. */
static void start(const rg_call *call, void *library) {
  bool is_session = rg_has(call, NEW_SESSION);
  if (!is_session && (has_world || !has_started_world(library))) {
    return;
  }
  if (!chosen_library) {
    chosen_library = library;
    rg_abi = rg_abi_of(library);
    rg_withdraw_absent_functions(library);
    speed_polls_up();
    describe(library);
  } else if (library != chosen_library) {
    return;
  }
  rg_rank_origin origin = !rg_abi.is_known ? RG_UNKNOWN_ORIGIN
                          : is_session     ? rg_handle_at(rg_pointer_argument(call, NEW_SESSION), 0)
                                           : RG_WORLD_ORIGIN;
  rg_communicators_start(origin, running_count == 0);
  if (!has_told_rank) {
    has_told_rank = true;
    tell_rank(origin);
  }
  has_world |= !is_session;
  if (running_count++ == 0) {
    rankgrove_internal_hold_root();
    rg_running_library = library;
  }
}

static bool enter(const rg_call *call) {
  return rankgrove_internal_enter_call(call->function->name, call->function->name_size, call->frame,
                                       NULL);
}

/*
 * The agent of a JVM sends the rank's tree, in which the methods of Open MPI's Java bindings count
 * as waiting. Of the calls of other native code it knows nothing, and so those are a job of their
 * own.
 */
static bool is_left_to_java_agent(const rg_call *call) {
  Dl_info caller;
  if (!rg_jvm_has_agent) {
    return false;
  }
  if (dladdr(rg_return_address_of(call->frame), &caller) && caller.dli_fname &&
      strstr(caller.dli_fname, "libmpi_java")) {
    return true;
  }
  const char *job = getenv("RANKGROVE_JOB");
  char name[1024];
  if (job && *job && !chosen_library) {
    snprintf(name, sizeof name, "mpi-%s", job);
    rankgrove_set_job(name);
  }
  return false;
}

int rg_initialize(const rg_call *call, const rg_target *target) {
  if (is_inside || !target->library || is_left_to_java_agent(call)) {
    return rg_pass_on(call, target->real);
  }
  /* Without samples, the root opens only when MPI has started. */
  bool entered = (rg_running_library || rankgrove_internal_is_sampling()) && enter(call);
  is_inside = true;
  rankgrove_internal_before_mpi_init();
  rg_outcome outcome = rg_try(call, target->real);
  rankgrove_internal_after_mpi_init();
  is_inside = false;
  if (entered) {
    rankgrove_internal_leave_call(0, 0);
  }
  if (outcome.has_succeeded) {
    pthread_mutex_lock(&lock);
    start(call, target->library);
    pthread_mutex_unlock(&lock);
  }
  return outcome.result;
}

int rg_finalize(const rg_call *call, const rg_target *target) {
  if (is_inside) {
    return rg_pass_on(call, target->real);
  }
  bool entered = enter(call);
  is_inside = true;
  rg_outcome outcome = rg_try(call, target->real);
  is_inside = false;
  if (entered) {
    rankgrove_internal_leave_call(0, 0);
  }
  pthread_mutex_lock(&lock);
  if (outcome.has_succeeded && running_count > 0 && --running_count == 0) {
    rg_running_library = NULL;
    rankgrove_internal_release_root();
  }
  pthread_mutex_unlock(&lock);
  return outcome.result;
}
