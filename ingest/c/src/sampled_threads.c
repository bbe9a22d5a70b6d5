/* How the samplers of samples.h and named_samples.h begin, and get the trees of threads. */
#include "combined.h"
#include "process.h"
#include "program.h"
#include "sample_queue.h"

rg_call_site_finder *_Atomic rg_named_call_sites;

static rg_tree *_Atomic first_native_tree;

static _Atomic int64_t process_started_ns;
static _Atomic pid_t started_process;

/*
 * Loading the libraries counts, as far as it took CPU time. The kernel's start time would include
 * all that a script did before it executed this program.
 */
__attribute__((constructor)) static void note_process_start(void) {
  if (process_started_ns == 0) {
    process_started_ns = rg_now_ns() - rg_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    started_process = getpid();
  }
}

/* The first life counts from the start of the process, and a child's or a later one from now. */
static int64_t take_start_ns(void) {
  note_process_start();
  return atomic_exchange(&started_process, 0) == getpid() ? process_started_ns : rg_now_ns();
}

static rg_tree *begin(rg_recorder *recorder, rg_sampling sampling) {
  int64_t start_ns = take_start_ns();
  if (recorder->threads.first || recorder->flusher_runs) {
    start_ns = rg_now_ns();
  } else {
    recorder->writer.sender.started_ns = start_ns;
  }
  return rg_threads_begin_sampling(&recorder->threads, sampling)
             ? rg_threads_hold(&recorder->threads, rg_thread_id(), RG_A_SAMPLER, start_ns)
             : NULL;
}

static rg_tree *maybe_make_native(rg_threads *threads, rg_tree *tree) {
  if (tree && !tree->sites) {
    tree->sites = tree->spare_sites ? tree->spare_sites : rg_sites_new();
  }
  if (tree && !(tree->sites && rg_sample_queue_add_to(tree))) {
    tree->spare_sites = tree->sites;
    tree->sites = NULL;
    rg_threads_release(threads, tree, RG_A_SAMPLER);
    return NULL;
  }
  return tree;
}

rg_tree *rg_sampling_begin(const rg_sampler_hooks *hooks) {
  /* This may be the start of the flusher, whose starter holds the lock. */
  if (rg_has_started_recording()) {
    return NULL;
  }
  bool names_itself =
      rg_program_refers_to("rankgrove_set_job") || rg_program_refers_to("rankgrove_set_rank");
  rg_caller saved = rg_lock_process();
  rg_recorder *recorder = rg_has_started_recording() ? NULL : rg_prepared_recorder();
  rg_tree *tree = NULL;
  if (recorder && !recorder->threads.sampling) {
    recorder->sampler = hooks;
    recorder->awaits_first_call = names_itself;
    tree = maybe_make_native(&recorder->threads, begin(recorder, RG_NATIVE_SAMPLES));
  }
  if (tree) {
    RG_OWN(tree->combined)->unsampled_ns = rg_now_ns() - recorder->writer.sender.started_ns;
    first_native_tree = tree;
  }
  rg_unlock_process(saved);
  return tree;
}

rg_tree *rg_sampled_thread_begin(void) {
  rg_caller saved = rg_lock_process();
  rg_threads *threads = rg_threads_with(RG_NATIVE_SAMPLES);
  rg_tree *tree = NULL;
  if (threads) {
    tree = rg_threads_hold(threads, rg_thread_id(), RG_A_SAMPLER, rg_now_ns());
    tree = maybe_make_native(threads, tree);
    rg_resume_writing();
  }
  rg_unlock_process(saved);
  return tree;
}

void rg_sampled_thread_end(void) {
  rg_caller saved = rg_lock_process();
  rg_threads *threads = rg_threads_with(RG_NATIVE_SAMPLES);
  rg_tree *tree = threads ? rg_threads_find(threads, rg_thread_id()) : NULL;
  if (tree && tree->sites) {
    rg_sites_end_thread(tree->sites);
    tree->spare_sites = tree->sites;
    tree->sites = NULL;
    rg_threads_release(threads, tree, RG_A_SAMPLER);
  }
  rg_unlock_process(saved);
}

void rg_collect_samples(void) {
  rg_combined_lock();
  for (rg_tree *tree = first_native_tree; tree; tree = RG_LOAD(tree->next)) {
    rg_sample_queue_drain(tree);
  }
  rg_combined_unlock();
}

rg_tree *rg_named_sampling_begin(rg_call_site_finder *finder) {
  rg_caller saved = rg_lock_process();
  rg_recorder *recorder = rg_prepared_recorder();
  rg_tree *tree = recorder && recorder->threads.sampling != RG_NATIVE_SAMPLES
                      ? begin(recorder, RG_NAMED_SAMPLES)
                      : NULL;
  rg_unlock_process(saved);
  if (tree) {
    rg_named_call_sites = finder;
    rg_start_recording();
  }
  return tree;
}

rg_tree *rg_named_thread_begin(pid_t thread_id) {
  rg_caller saved = rg_lock_process();
  rg_threads *threads = rg_threads_with(RG_NAMED_SAMPLES);
  rg_tree *tree = threads ? rg_threads_hold(threads, thread_id, RG_A_SAMPLER, rg_now_ns()) : NULL;
  rg_unlock_process(saved);
  return tree;
}

void rg_named_thread_end(rg_tree *tree) {
  rg_caller saved = rg_lock_process();
  rg_threads *threads = rg_threads_with(RG_NAMED_SAMPLES);
  /* Unless it belongs to an earlier life. */
  if (threads && rg_threads_find(threads, tree->thread_id) == tree) {
    rg_threads_release(threads, tree, RG_A_SAMPLER);
  }
  rg_unlock_process(saved);
}
