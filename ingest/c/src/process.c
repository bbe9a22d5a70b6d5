#include "process.h"

#include <errno.h>

#include "endings.h"
#include "hooks.h"
#include "patterns.h"
#include "recorder.h"
#include "signals.h"

/* A program that records under the MPI library need not be an MPI program. */
enum { MPI_INIT_PATIENCE_SECONDS = 60 };

enum { NAMING_PATIENCE_SECONDS = 1 };

_Thread_local rg_tree *rg_own_tree;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t thread_end;
static bool has_thread_end;

/* Set by finishing, and in the child of a process that records. Read without the lock. */
static _Atomic bool off;
static _Atomic bool used, awaits_mpi;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rg_settings settings;
static bool rank_is_explicit;
static rg_recorder *recorder;

/* What a call must leave as it was. */
typedef struct {
  int error_number, cancel_state;
} caller;

static void before_fork(void) {
  pthread_mutex_lock(&lock);
}

static void after_fork_in_parent(void) {
  pthread_mutex_unlock(&lock);
}

/* The copy of the recorder has no thread, and its time and segment are the parent's. */
static void after_fork_in_child(void) {
  if (recorder && settings.identity.rank_count == 1) {
    rg_run_settings_follow_parent(&settings.run);
  }
  off = off || recorder;
  recorder = NULL;
  rg_own_tree = NULL;
  rank_is_explicit = false;
  pthread_mutex_unlock(&lock);
}

static void release_own_tree(void *unused) {
  (void)unused;
  if (rg_own_tree) {
    pthread_mutex_lock(&lock);
    rg_recorder_release(recorder, rg_own_tree);
    rg_own_tree = NULL;
    pthread_mutex_unlock(&lock);
  }
  rg_signal_stack_remove();
}

static void set_up(void) {
  rg_settings_from_environment(&settings);
  has_thread_end = pthread_key_create(&thread_end, release_own_tree) == 0;
  pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
  used = true;
}

static caller lock_process(void) {
  caller saved = {.error_number = errno};
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &saved.cancel_state);
  pthread_once(&once, set_up);
  pthread_mutex_lock(&lock);
  return saved;
}

static void unlock_process(caller saved) {
  pthread_mutex_unlock(&lock);
  pthread_setcancelstate(saved.cancel_state, NULL);
  errno = saved.error_number;
}

static bool maybe_make_recorder(void) {
  if (!recorder && !off && (recorder = rg_recorder_new(&lock, &settings))) {
    if (awaits_mpi && !rank_is_explicit) {
      recorder->hold_until_ns = rg_now_ns() + MPI_INIT_PATIENCE_SECONDS * RG_NS_PER_SEC;
    }
    rg_endings_watch(recorder);
  }
  return recorder != NULL;
}

rg_tree *rg_claim_tree(void) {
  if (!off) {
    caller saved = lock_process();
    if (!off && maybe_make_recorder() && (rg_own_tree = rg_recorder_claim(recorder)) &&
        has_thread_end) {
      pthread_setspecific(thread_end, rg_own_tree);
      rg_signal_stack_add();
    }
    unlock_process(saved);
  }
  return rg_own_tree;
}

const rg_writer *rg_running_writer(void) {
  caller saved = lock_process();
  const rg_writer *writer = recorder && !off ? &recorder->writer : NULL;
  unlock_process(saved);
  return writer;
}

bool rg_end_life(void) {
  caller saved = lock_process();
  bool ends =
      recorder && recorder->writer.has_identity && rg_own_tree && recorder->owner_count == 1;
  if (ends) {
    if (off) {
      settings.parameters = settings.metadata = (rg_notes){0};
    } else {
      rg_recorder_flush(recorder, true);
    }
    recorder = NULL;
    rg_own_tree = NULL;
    off = false;
  }
  unlock_process(saved);
  return ends;
}

static void change_identity(const rg_identity *wanted) {
  const rg_identity *had = &settings.identity;
  if (!recorder || !recorder->writer.has_identity) {
    settings.identity = *wanted;
  } else if (wanted->rank != had->rank || wanted->rank_count != had->rank_count ||
             strcmp(wanted->job, had->job) != 0) {
    rg_warn("job '%s', rank %d of %d, is written already and stays so; set these before recording",
            had->job, had->rank, had->rank_count);
  }
}

static void change_rank(int rank, int rank_count) {
  rg_identity wanted = settings.identity;
  wanted.rank = rank;
  wanted.rank_count = rank_count;
  change_identity(&wanted);
  if (recorder) {
    recorder->hold_until_ns = 0;
    rg_doorbell_ring(&recorder->doorbell);
  }
}

void rankgrove_set_job(const char *job) {
  caller saved = lock_process();
  rg_identity wanted = settings.identity;
  rg_job_name_of(rg_text_of(job), wanted.job);
  change_identity(&wanted);
  unlock_process(saved);
}

void rankgrove_set_rank(int rank, int rank_count) {
  caller saved = lock_process();
  if (rank < 0 || (rank_count != 0 && rank >= rank_count)) {
    rg_warn("ignoring rank %d of %d; ranks count from 0", rank, rank_count);
  } else {
    change_rank(rank, rank_count);
    rank_is_explicit = true;
    /* A forked child that has a rank of its own records again. */
    off = off && recorder;
  }
  unlock_process(saved);
}

void rg_await_naming(void) {
  caller saved = lock_process();
  settings.announce_from_ns = rg_now_ns() + NAMING_PATIENCE_SECONDS * RG_NS_PER_SEC;
  unlock_process(saved);
}

void rankgrove_internal_await_mpi(void) {
  awaits_mpi = true;
}

void rankgrove_internal_start_mpi(int rank, int rank_count) {
  rg_await_naming();
  caller saved = lock_process();
  awaits_mpi = false;
  if (settings.has_mpi_ranges) {
    rg_patterns_add(rg_text_of("mpi=MPI_*"), true);
  }
  if (!rank_is_explicit) {
    change_rank(rank, rank_count);
  }
  unlock_process(saved);
}

static void put_note(rg_notes *notes, const char *name, const char *value) {
  caller saved = lock_process();
  rg_notes_put(notes, rg_text_of(name), rg_text_of(value));
  unlock_process(saved);
}

void rankgrove_set_parameter(const char *name, const char *value) {
  put_note(&settings.parameters, name, value);
}

void rankgrove_set_metadata(const char *name, const char *value) {
  put_note(&settings.metadata, name, value);
}

void rankgrove_add_ranges(const char *patterns) {
  caller saved = lock_process();
  rg_patterns_add(rg_text_of(patterns), false);
  unlock_process(saved);
}

bool rankgrove_flush(void) {
  caller saved = lock_process();
  bool written = !recorder || rg_recorder_flush(recorder, false);
  unlock_process(saved);
  return written;
}

void rankgrove_finish(void) {
  caller saved = lock_process();
  /* A rank without regions still has to report, or its job would never be complete. */
  if (!off && (recorder || (rank_is_explicit && maybe_make_recorder()))) {
    off = true;
    rg_recorder_flush(recorder, true);
  }
  off = true;
  unlock_process(saved);
}

/* This runs after the program's own exit handlers and destructors, whose regions thus count. */
__attribute__((destructor)) static void finish_at_exit(void) {
  /* A signal handler may call exit on a thread that holds the lock. */
  struct timespec until = rg_timespec(rg_clock_ns(CLOCK_REALTIME) + RG_NS_PER_SEC);
  if (used && pthread_mutex_timedlock(&lock, &until) == 0) {
    pthread_mutex_unlock(&lock);
    rankgrove_finish();
    rg_signals_yield();
  }
}
