#include "recorder.h"

#include <stdlib.h>

#include "own_thread.h"

enum { ENDING_PATIENCE_SECONDS = 2, ENDING_POLL_NS = 200000 };

/* A process that lives on for longer after its rank has finished has turned to other work. */
enum { AFTER_FINISH_SECONDS = 60 };

rg_recorder *rg_recorder_new(pthread_mutex_t *lock, const rg_settings *settings) {
  rg_recorder *recorder = calloc(1, sizeof *recorder);
  if (recorder) {
    recorder->lock = lock;
    recorder->settings = settings;
    recorder->writer.sender.started_ns = rg_now_ns();
  }
  return recorder;
}

/* A condition variable, but glibc's oldest cannot wait by the monotonic clock. */
static void await_change(rg_recorder *recorder, int64_t until_ns) {
  struct timespec until = rg_timespec(until_ns);
  uint32_t seen = recorder->change_count;
  pthread_mutex_unlock(recorder->lock);
  syscall(SYS_futex, &recorder->change_count, FUTEX_WAIT_BITSET_PRIVATE, seen, &until, NULL,
          FUTEX_BITSET_MATCH_ANY);
  pthread_mutex_lock(recorder->lock);
}

static void announce_change(rg_recorder *recorder) {
  recorder->change_count++;
  syscall(SYS_futex, &recorder->change_count, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

static bool is_ending(const rg_recorder *recorder) {
  return recorder->ending.asked && !recorder->ending.answered;
}

static bool is_held_back(const rg_recorder *recorder, int64_t now_ns) {
  return now_ns < recorder->hold_until_ns ||
         (recorder->awaits_first_call && now_ns < recorder->first_call_until_ns);
}

/*
 * Returns whether to flush, or else only to announce the rank. Looks every second for whether the
 * last owner has ended; being told would cost a flush each.
 */
static bool await_turn(rg_recorder *recorder) {
  int64_t now_ns = rg_now_ns();
  int64_t due_ns = now_ns + recorder->settings->interval_ns;
  while (recorder->asked == recorder->answered && !is_ending(recorder) && !recorder->pauses) {
    if (!recorder->writer.has_identity && !is_held_back(recorder, now_ns) &&
        now_ns >= recorder->settings->announce_from_ns) {
      return false;
    }
    pthread_mutex_unlock(recorder->lock);
    rg_doorbell_await(&recorder->doorbell,
                      due_ns < now_ns + RG_NS_PER_SEC ? due_ns : now_ns + RG_NS_PER_SEC);
    pthread_mutex_lock(recorder->lock);
    now_ns = rg_now_ns();
    if (recorder->threads.held_count == 0 ||
        (now_ns >= due_ns && !is_held_back(recorder, now_ns))) {
      break;
    }
    due_ns = now_ns >= due_ns ? now_ns + recorder->settings->interval_ns : due_ns;
  }
  return true;
}

static bool takes_failure(rg_ending *ending) {
  return ending->failure[0] && !atomic_exchange(&ending->failure_taken, true);
}

/* A failure goes first: the launcher may not leave time for more, and the heap may be damaged. */
static bool write_turn(rg_recorder *recorder, rg_tree *first, bool due, bool finishing) {
  rg_writer *writer = &recorder->writer;
  rg_ending *ending = &recorder->ending;
  bool ends = is_ending(recorder);
  if (!ends && !finishing) {
    return due ? rg_writer_flush(writer, first) : rg_writer_announce(writer, first);
  }
  bool failed = ending->asked && ending->failure[0];
  if (failed && takes_failure(ending) &&
      !rg_writer_write_failure(writer, ending->failure, ending->epoch_ms)) {
    rg_writer_keep_failure(writer);
  }
  bool written = rg_writer_finish(writer, first, !failed);
  if (ends) {
    ending->answered = true;
  }
  return written;
}

/*
 * The background thread ends when no tree has an owner, and starts again with the next. Otherwise
 * it would keep a process alive whose main thread has left by pthread_exit.
 */
static void *run_flusher(void *argument) {
  rg_recorder *recorder = argument;
  pthread_setname_np(pthread_self(), "rankgrove");
  pthread_mutex_lock(recorder->lock);
  recorder->flusher_id = rg_thread_id();
  while (recorder->flusher_runs) {
    bool due = await_turn(recorder);
    if (recorder->pauses > 0) {
      recorder->flusher_runs = false;
      announce_change(recorder);
      break;
    }
    uint64_t asked = recorder->asked;
    uint64_t hold_count = recorder->threads.hold_count;
    bool finishing = recorder->finishing;
    bool deserted = due && recorder->threads.held_count == 0;
    rg_tree *first = recorder->threads.first;
    /* Only at the end, since the merger keeps one value of a name and this one grows. */
    bool counts_threads = recorder->threads.sampling && (finishing || is_ending(recorder));
    rg_writer_take_settings(&recorder->writer, recorder->settings,
                            counts_threads ? recorder->threads.most_held_count : 0);
    pthread_mutex_unlock(recorder->lock);

    bool written = write_turn(recorder, first, due, finishing);

    pthread_mutex_lock(recorder->lock);
    recorder->answered = asked;
    recorder->written = written;
    bool idle = deserted && hold_count == recorder->threads.hold_count && asked == recorder->asked;
    recorder->finished_ns = finishing ? rg_now_ns() : 0;
    recorder->flusher_runs = !finishing && !idle;
    announce_change(recorder);
  }
  pthread_mutex_unlock(recorder->lock);
  return NULL;
}

void rg_recorder_ignore_new_threads(const rg_recorder *recorder, bool ignore) {
  if (recorder->sampler) {
    recorder->sampler->ignore_new_threads(ignore);
  }
}

void rg_recorder_run(rg_recorder *recorder) {
  if (recorder->flusher_runs || recorder->pauses > 0) {
    return;
  }
  pthread_t thread;
  rg_recorder_ignore_new_threads(recorder, true);
  int error = rg_create_own_thread(&thread, run_flusher, recorder);
  rg_recorder_ignore_new_threads(recorder, false);
  recorder->flusher_runs = error == 0;
  if (error == 0) {
    pthread_detach(thread);
  } else {
    rg_warn("cannot start a thread (%s), so nothing is written for now", strerror(error));
  }
}

void rg_recorder_pause(rg_recorder *recorder) {
  recorder->pauses++;
  rg_doorbell_ring(&recorder->doorbell);
  int64_t until_ns = rg_now_ns() + RG_PATIENCE_SECONDS * RG_NS_PER_SEC;
  while (recorder->flusher_runs && rg_now_ns() < until_ns) {
    await_change(recorder, until_ns);
  }
  rg_await_thread_gone(recorder->flusher_id, until_ns);
  recorder->flusher_id = 0;
}

bool rg_recorder_flush(rg_recorder *recorder, bool finish) {
  if (!rg_threads_add_first(&recorder->threads)) {
    return false;
  }
  if (!recorder->finishing) {
    recorder->finishing = finish;
    recorder->asked++;
    rg_recorder_run(recorder);
    rg_doorbell_ring(&recorder->doorbell);
  }
  uint64_t asked = recorder->asked;
  int64_t until_ns = rg_now_ns() + RG_PATIENCE_SECONDS * RG_NS_PER_SEC;
  while (recorder->answered < asked && recorder->flusher_runs) {
    if (rg_now_ns() >= until_ns) {
      rg_warn("gave up waiting for %s after %d seconds", recorder->settings->spool_directory,
              RG_PATIENCE_SECONDS);
      break;
    }
    await_change(recorder, until_ns);
  }
  return recorder->answered >= asked && recorder->written;
}

void rg_recorder_end(rg_recorder *recorder, const char *failure) {
  rg_ending *ending = &recorder->ending;
  int64_t now_ns = rg_now_ns();
  int64_t finished_ns = recorder->finished_ns;
  if (finished_ns != 0 && now_ns - finished_ns > AFTER_FINISH_SECONDS * RG_NS_PER_SEC) {
    return;
  }
  bool is_first = !atomic_exchange(&ending->claimed, true);
  if (is_first) {
    strcpy(ending->failure, failure ? failure : "");
    ending->epoch_ms = rg_clock_ns(CLOCK_REALTIME) / RG_NS_PER_MS;
    ending->asked = true;
    rg_doorbell_ring(&recorder->doorbell);
  }
  int64_t until_ns = now_ns + ENDING_PATIENCE_SECONDS * RG_NS_PER_SEC;
  while (!ending->answered && (recorder->flusher_runs || !is_first) && rg_now_ns() < until_ns) {
    rg_sleep_ns(ENDING_POLL_NS);
  }
  if (is_first) {
    /* The flusher has ended, or needs a lock that this thread holds. A hung disk is left alone. */
    rg_writer *writer = &recorder->writer;
    if (writer->has_identity && !writer->spool.in_io && takes_failure(ending)) {
      rg_writer_write_failure(writer, ending->failure, ending->epoch_ms);
    }
    ending->answered = true;
  }
}
