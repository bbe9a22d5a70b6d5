#include "process.h"

#include <errno.h>

#include "combined.h"
#include "endings.h"
#include "hooks.h"
#include "patterns.h"
#include "program.h"
#include "signals.h"

/* A program that records under the MPI library need not be an MPI program. */
enum { MPI_INIT_PATIENCE_SECONDS = 60 };

enum { NAMING_PATIENCE_SECONDS = 1 };

RG_THREAD_LOCAL rg_tree *rg_own_tree;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t thread_end;
static bool has_thread_end;

/* Set by finishing, and in the child of a process that records. Read without the lock. */
static _Atomic bool off;
static _Atomic bool used, started, awaits_mpi;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rg_settings settings;
static bool rank_is_explicit, is_in_mpi_init;

/* A sampler fills the prepared one before it is known whether the process is to record. */
static rg_recorder *recorder, *prepared;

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
  recorder = prepared = NULL;
  started = false;
  rg_own_tree = NULL;
  rank_is_explicit = false;
  rg_combined_reset_lock_in_child();
  pthread_mutex_unlock(&lock);
}

static void release_own_tree(void *unused) {
  (void)unused;
  if (rg_own_tree) {
    pthread_mutex_lock(&lock);
    rg_threads_release(&recorder->threads, rg_own_tree, RG_THE_THREAD);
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

rg_caller rg_lock_process(void) {
  rg_caller saved = {.error_number = errno};
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &saved.cancel_state);
  pthread_once(&once, set_up);
  pthread_mutex_lock(&lock);
  return saved;
}

void rg_unlock_process(rg_caller saved) {
  pthread_mutex_unlock(&lock);
  pthread_setcancelstate(saved.cancel_state, NULL);
  errno = saved.error_number;
}

rg_recorder *rg_prepared_recorder(void) {
  if (!prepared && !off) {
    prepared = rg_recorder_new(&lock, &settings);
  }
  return off ? NULL : prepared;
}

rg_threads *rg_threads_with(rg_sampling sampling) {
  return prepared && prepared->threads.sampling == sampling ? &prepared->threads : NULL;
}

static int64_t in_seconds(int seconds) {
  return rg_now_ns() + seconds * RG_NS_PER_SEC;
}

/* The MPI library is preloaded into every sampled program, so there it is no sign of MPI. */
static bool expects_mpi_init(void) {
  return awaits_mpi && !rank_is_explicit &&
         (!recorder->threads.sampling || is_in_mpi_init || rg_program_has_mpi());
}

static bool maybe_make_recorder(void) {
  if (!recorder && (recorder = rg_prepared_recorder())) {
    started = true;
    if (expects_mpi_init()) {
      recorder->hold_until_ns = in_seconds(MPI_INIT_PATIENCE_SECONDS);
    }
    recorder->first_call_until_ns = in_seconds(MPI_INIT_PATIENCE_SECONDS);
    rg_endings_watch(recorder);
  }
  return recorder != NULL;
}

void rg_resume_writing(void) {
  if (recorder && !off) {
    rg_recorder_run(recorder);
  }
}

bool rg_has_started_recording(void) {
  return started;
}

void rg_start_recording(void) {
  rg_caller saved = rg_lock_process();
  if (!off && maybe_make_recorder()) {
    rg_recorder_run(recorder);
  }
  rg_unlock_process(saved);
}

void rg_pause_flusher(void) {
  rg_caller saved = rg_lock_process();
  if (prepared) {
    rg_recorder_pause(prepared);
  }
  rg_unlock_process(saved);
}

void rg_resume_flusher(void) {
  rg_caller saved = rg_lock_process();
  if (prepared && prepared->pauses > 0 && --prepared->pauses == 0 && recorder &&
      recorder->finished_ns == 0) {
    rg_recorder_run(recorder);
  }
  rg_unlock_process(saved);
}

rg_tree *rg_claim_tree(void) {
  if (!off) {
    rg_caller saved = rg_lock_process();
    if (!off && maybe_make_recorder() &&
        (rg_own_tree =
             rg_threads_hold(&recorder->threads, rg_thread_id(), RG_THE_THREAD, rg_now_ns()))) {
      recorder->awaits_first_call = false;
      rg_recorder_run(recorder);
      if (has_thread_end) {
        pthread_setspecific(thread_end, rg_own_tree);
        rg_signal_stack_add();
      }
    }
    rg_unlock_process(saved);
  }
  return rg_own_tree;
}

const rg_writer *rg_running_writer(void) {
  rg_caller saved = rg_lock_process();
  const rg_writer *writer = recorder && !off ? &recorder->writer : NULL;
  rg_unlock_process(saved);
  return writer;
}

static bool has_other_owner(void) {
  for (const rg_tree *tree = recorder->threads.first; tree; tree = RG_OWN(tree->next)) {
    if (tree->held_by_thread && tree != rg_own_tree) {
      return true;
    }
  }
  return false;
}

bool rg_end_life(void) {
  rg_caller saved = rg_lock_process();
  bool ends = recorder && recorder->writer.has_identity && !has_other_owner() &&
              (recorder->threads.sampling ? recorder->threads.sampling == RG_NAMED_SAMPLES
                                          : rg_own_tree != NULL);
  if (ends) {
    if (off) {
      settings.parameters = settings.metadata = (rg_notes){0};
      rg_settings_read_metadata(&settings);
    } else {
      rg_recorder_flush(recorder, true);
    }
    recorder = prepared = NULL;
    started = false;
    rg_own_tree = NULL;
    off = false;
  }
  rg_unlock_process(saved);
  return ends;
}

static void change_identity(const rg_identity *wanted) {
  const rg_identity *had = &settings.identity;
  bool learns_count =
      had->rank_count == 0 && wanted->rank == had->rank && strcmp(wanted->job, had->job) == 0;
  if (!recorder || !recorder->writer.has_identity || learns_count) {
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
  rg_caller saved = rg_lock_process();
  rg_identity wanted = settings.identity;
  rg_job_name_of(rg_text_of(job), wanted.job);
  change_identity(&wanted);
  rg_unlock_process(saved);
}

void rankgrove_set_rank(int rank, int rank_count) {
  rg_caller saved = rg_lock_process();
  if (rank < 0 || (rank_count != 0 && rank >= rank_count)) {
    rg_warn("ignoring rank %d of %d; ranks count from 0", rank, rank_count);
  } else {
    change_rank(rank, rank_count);
    rank_is_explicit = true;
    /* A forked child that has a rank of its own records again. */
    off = off && recorder;
  }
  rg_unlock_process(saved);
}

void rg_await_naming(void) {
  rg_caller saved = rg_lock_process();
  settings.announce_from_ns = in_seconds(NAMING_PATIENCE_SECONDS);
  rg_unlock_process(saved);
}

void rankgrove_internal_await_mpi(void) {
  awaits_mpi = true;
}

/* The pattern comes first, so that MPI_Init has a time range like any call. */
static void maybe_add_mpi_ranges(void) {
  static bool added;
  if (settings.has_mpi_ranges && !added) {
    added = true;
    rg_patterns_add(rg_text_of("mpi=MPI_*"), true);
  }
}

/* Without samples the settings are first read after MPI_Init, which may have added to them. */
bool rankgrove_internal_is_sampling(void) {
  if (!used) {
    return false;
  }
  rg_caller saved = rg_lock_process();
  bool is_sampling = prepared && prepared->threads.sampling;
  rg_unlock_process(saved);
  return is_sampling;
}

static void mark_mpi_init(bool is_inside) {
  if (!rankgrove_internal_is_sampling()) {
    return;
  }
  rg_caller saved = rg_lock_process();
  is_in_mpi_init = is_inside;
  maybe_add_mpi_ranges();
  if (prepared) {
    rg_recorder_ignore_new_threads(prepared, is_inside);
  }
  if (is_inside && recorder && !recorder->writer.has_identity && expects_mpi_init()) {
    recorder->hold_until_ns = in_seconds(MPI_INIT_PATIENCE_SECONDS);
  }
  rg_unlock_process(saved);
}

void rankgrove_internal_before_mpi_init(void) {
  mark_mpi_init(true);
}

void rankgrove_internal_after_mpi_init(void) {
  mark_mpi_init(false);
}

void rankgrove_internal_start_mpi(int rank, int rank_count) {
  rg_await_naming();
  rg_caller saved = rg_lock_process();
  awaits_mpi = false;
  maybe_add_mpi_ranges();
  if (rank >= 0 && !rank_is_explicit) {
    change_rank(rank, rank_count);
  } else if (recorder) {
    recorder->hold_until_ns = 0;
  }
  rg_unlock_process(saved);
}

static void put_note(rg_notes *notes, const char *name, const char *value) {
  rg_caller saved = rg_lock_process();
  rg_notes_put(notes, rg_text_of(name), rg_text_of(value));
  rg_unlock_process(saved);
}

void rankgrove_set_parameter(const char *name, const char *value) {
  put_note(&settings.parameters, name, value);
}

void rankgrove_set_metadata(const char *name, const char *value) {
  put_note(&settings.metadata, name, value);
}

void rankgrove_add_ranges(const char *patterns) {
  rg_caller saved = rg_lock_process();
  rg_patterns_add(rg_text_of(patterns), false);
  rg_unlock_process(saved);
}

bool rankgrove_flush(void) {
  rg_caller saved = rg_lock_process();
  bool written = !recorder || rg_recorder_flush(recorder, false);
  rg_unlock_process(saved);
  return written;
}

/* The main thread need not have called the library, and then has no rg_own_tree. */
static void close_sampled_root(void) {
  rg_tree *tree = rg_threads_find(&recorder->threads, rg_thread_id());
  if (tree && tree->has_sampled_root) {
    rg_tree_close_root(tree);
  }
}

void rankgrove_finish(void) {
  rg_caller saved = rg_lock_process();
  /* A rank without regions still has to report, or its job would never be complete. */
  if (!off && (recorder || (rank_is_explicit && maybe_make_recorder()))) {
    off = true;
    close_sampled_root();
    rg_recorder_flush(recorder, true);
  }
  off = true;
  rg_unlock_process(saved);
}

/* This runs after the program's own exit handlers and destructors, whose regions thus count. */
__attribute__((destructor)) static void finish_at_exit(void) {
  /* A signal handler may call exit on a thread that holds the lock. */
  struct timespec until = rg_timespec(rg_clock_ns(CLOCK_REALTIME) + RG_NS_PER_SEC);
  if (used && pthread_mutex_timedlock(&lock, &until) == 0) {
    const rg_sampler_hooks *sampler = prepared && !off ? prepared->sampler : NULL;
    pthread_mutex_unlock(&lock);
    if (sampler) {
      sampler->before_exit();
    }
    rankgrove_finish();
    rg_signals_yield();
  }
}
