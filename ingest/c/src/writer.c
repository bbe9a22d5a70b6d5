#include "writer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "deltas.h"
#include "ranges.h"

/* A disk that is full at exit is likely to stay so, and the job should not wait for it. */
enum { FINISH_TRIES = 10, FINISH_PAUSE_MS = 100 };

/* With samples, unchanged notes are sent only now and then, for a server that missed the start. */
enum { NOTES_EVERY = 30 };

/* A longer one is declared, so that the server does not take it for silence. */
enum { USUAL_INTERVAL_MS = 1000 };

/* Above that of any delta, so that the report need not know how far the flusher has come. */
#define FAILURE_SEQUENCE (INT64_C(1) << 52)

/* The time and the process stay if there are no random bytes. Old systems lack getrandom. */
static void make_source(rg_sender *sender) {
  uint64_t id[2] = {(uint64_t)rg_clock_ns(CLOCK_REALTIME), (uint64_t)getpid()};
#ifdef SYS_getrandom
  enum { WITHOUT_BLOCKING = 1 };
  syscall(SYS_getrandom, id, sizeof id, WITHOUT_BLOCKING);
#endif
  snprintf(sender->source, sizeof sender->source, "%016" PRIx64 "%016" PRIx64, id[0], id[1]);
}

static void take_identity(rg_writer *writer, const rg_settings *settings) {
  rg_sender *sender = &writer->sender;
  sender->identity = settings->identity;
  rg_run_claim(&settings->run, sender->identity.job, sender->identity.rank,
               sender->identity.rank_count);
  gethostname(sender->host, sizeof sender->host - 1);
  sender->clock_to_epoch_ns = rg_clock_ns(CLOCK_REALTIME) - rg_now_ns();
  make_source(sender);
  snprintf(writer->spool.stem, sizeof writer->spool.stem, "r%d-%s", sender->identity.rank,
           sender->source);
  strcpy(writer->spool.directory, settings->spool_directory);
  snprintf(writer->failure_spool.stem, sizeof writer->failure_spool.stem, "r%d-%s-end",
           sender->identity.rank, sender->source);
  strcpy(writer->failure_spool.directory, settings->spool_directory);
  strcpy(writer->spare_directory, settings->spare_directory);
  writer->has_identity = true;
}

/* A block of the metadata's map, which the program's own entries continue. */
static void encode_own_metadata(const rg_sender *sender, int64_t interval_ms, int thread_count,
                                rg_buffer *out) {
  char number[24];
  bool is_count_unknown = sender->identity.rank_count == 0;
  bool is_seldom = interval_ms > USUAL_INTERVAL_MS;
  rg_avro_long(out, 1 + is_count_unknown + is_seldom + (thread_count > 0));
  snprintf(number, sizeof number, "%" PRId64,
           (sender->started_ns + sender->clock_to_epoch_ns) / RG_NS_PER_MS);
  rg_avro_string(out, rg_text_of("rankgrove.started"));
  rg_avro_string(out, rg_text_of(number));
  if (is_count_unknown) {
    rg_avro_string(out, rg_text_of("rankgrove.unknown_rank_count"));
    rg_avro_string(out, rg_text_of("true"));
  }
  if (is_seldom) {
    snprintf(number, sizeof number, "%" PRId64, interval_ms);
    rg_avro_string(out, rg_text_of("rankgrove.interval"));
    rg_avro_string(out, rg_text_of(number));
  }
  if (thread_count > 0) {
    snprintf(number, sizeof number, "%d", thread_count);
    rg_avro_string(out, rg_text_of("threads"));
    rg_avro_string(out, rg_text_of(number));
  }
}

void rg_writer_take_settings(rg_writer *writer, const rg_settings *settings, int thread_count) {
  rg_sender *sender = &writer->sender;
  if (!writer->has_identity) {
    take_identity(writer, settings);
  } else if (sender->identity.rank_count != settings->identity.rank_count) {
    sender->identity.rank_count = settings->identity.rank_count;
  }
  rg_buffer *notes = &sender->notes;
  notes->size = 0;
  rg_notes_encode(&settings->parameters, notes);
  sender->metadata_at = notes->size;
  encode_own_metadata(sender, settings->interval_ns / RG_NS_PER_MS, thread_count, notes);
  rg_notes_encode(&settings->metadata, notes);
  rg_buffer_keep(notes, 0);

  uint64_t changes =
      settings->parameters.changes + settings->metadata.changes + (uint64_t)thread_count;
  sender->owes_notes |= changes != writer->note_changes || writer->turns++ % NOTES_EVERY == 0;
  writer->note_changes = changes;
}

static void maybe_warn_of_overflow(rg_writer *writer, rg_tree *tree) {
  if (RG_LOAD(tree->overflowed) && !writer->warned_of_overflow) {
    writer->warned_of_overflow = true;
    rg_warn(
        "at most %d call paths and %d levels a thread, and %d MiB in all, are recorded; the time "
        "of further regions counts for the enclosing one. Keep counters out of labels, and pop "
        "each push",
        RG_MAX_PATHS, RG_MAX_LEVELS, RG_MAX_PROCESS_MIB);
  }
}

static bool maybe_add_announcement(rg_writer *writer, rg_tree *first) {
  if (!writer->announced && first) {
    first->reported_until_ns = writer->sender.started_ns;
    writer->announced = rg_delta_add_empty(&writer->sender, first, false, &writer->spool.frames);
  }
  return writer->announced;
}

static bool collect(rg_writer *writer, rg_tree *first, bool at_end) {
  if (!maybe_add_announcement(writer, first)) {
    return false;
  }
  bool whole = true;
  int64_t sequence_before = first->sequence;
  writer->sender.owes_notes |= at_end || !RG_LOAD(first->combined);
  for (rg_tree *tree = first; tree; tree = RG_LOAD(tree->next)) {
    if (tree->reported_until_ns == 0) {
      tree->reported_until_ns = writer->sender.started_ns;
    }
    whole &= rg_delta_add(&writer->sender, tree, &writer->spool.frames);
    rg_ranges_add(&writer->sender, tree, at_end, &writer->spool.frames);
    maybe_warn_of_overflow(writer, tree);
  }
  writer->sender.owes_notes &= at_end || first->sequence == sequence_before;
  return whole;
}

bool rg_writer_announce(rg_writer *writer, rg_tree *first) {
  return maybe_add_announcement(writer, first) && rg_spool_write(&writer->spool);
}

bool rg_writer_flush(rg_writer *writer, rg_tree *first) {
  if (!rg_spool_write(&writer->spool)) {
    return false;
  }
  bool whole = collect(writer, first, false);
  return rg_spool_write(&writer->spool) && whole;
}

static bool write_to_spare_directory(rg_writer *writer) {
  rg_spool *spool = &writer->spool;
  char refused[PATH_MAX];
  strcpy(refused, spool->directory);
  strcpy(spool->directory, writer->spare_directory);
  bool made = mkdtemp(spool->directory) != NULL;
  if (made && rg_spool_write(spool)) {
    rg_warn(
        "%s cannot be written, so the end of job '%s', rank %d, is in %s on %s; send it with "
        "rankgrove watch --once",
        refused, writer->sender.identity.job, writer->sender.identity.rank, spool->directory,
        writer->sender.host);
    return true;
  }
  if (made) {
    rmdir(spool->directory);
  }
  strcpy(spool->directory, refused);
  return false;
}

bool rg_writer_finish(rg_writer *writer, rg_tree *first, bool sends_last) {
  rg_spool *spool = &writer->spool;
  bool has_all = false;
  for (int tries = 1; tries <= FINISH_TRIES; tries++) {
    has_all = has_all ||
              (collect(writer, first, true) &&
               (!sends_last || rg_delta_add_empty(&writer->sender, first, true, &spool->frames)));
    if ((rg_spool_write(spool) || (tries == FINISH_TRIES && write_to_spare_directory(writer))) &&
        has_all) {
      rg_spool_end(spool);
      return true;
    }
    rg_sleep_ns(FINISH_PAUSE_MS * RG_NS_PER_MS);
  }
  rg_warn("gave up writing the end of job '%s', rank %d, to %s; the rank stays unfinished",
          writer->sender.identity.job, writer->sender.identity.rank, spool->directory);
  return false;
}

bool rg_writer_write_failure(rg_writer *writer, const char *failure, int64_t epoch_ms) {
  char report[RG_MAX_FAILURE_BYTES + 24];
  snprintf(report, sizeof report, "%s %" PRId64, failure, epoch_ms);
  rg_tree thread = {.sequence = FAILURE_SEQUENCE, .reported_until_ns = writer->sender.started_ns};
  rg_part part = {.tree = &thread, .end_ns = rg_now_ns(), .count = 1, .failure = report};
  rg_spool *spool = &writer->failure_spool;
  spool->frames =
      (rg_buffer){.bytes = writer->failure_bytes, .capacity = sizeof writer->failure_bytes};
  rg_fragment_encode(&writer->sender, &part, &spool->frames);
  return rg_spool_write_whole_segment(spool);
}

void rg_writer_keep_failure(rg_writer *writer) {
  rg_buffer *frames = &writer->spool.frames;
  size_t size_before = frames->size;
  rg_buffer_add(frames, writer->failure_bytes, writer->failure_spool.frames.size);
  rg_buffer_keep(frames, size_before);
}
