#include "writer.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>
#include <unistd.h>

#include "deltas.h"
#include "ranges.h"

/* A disk that is full at exit is likely to stay so, and the job should not wait for it. */
enum { FINISH_TRIES = 10, FINISH_PAUSE_MS = 100 };

static void take_identity(rg_writer *writer, const rg_settings *settings) {
  rg_sender *sender = &writer->sender;
  sender->identity = settings->identity;
  rg_run_claim(&settings->run, sender->identity.job, sender->identity.rank,
               sender->identity.rank_count);
  gethostname(sender->host, sizeof sender->host - 1);
  sender->clock_to_epoch_ns = rg_clock_ns(CLOCK_REALTIME) - rg_now_ns();
  /* The time and the process stay if the kernel has no random bytes yet. */
  uint64_t id[2] = {(uint64_t)rg_clock_ns(CLOCK_REALTIME), (uint64_t)getpid()};
  ssize_t random_bytes = getrandom(id, sizeof id, GRND_NONBLOCK);
  (void)random_bytes;
  snprintf(sender->source, sizeof sender->source, "%016" PRIx64 "%016" PRIx64, id[0], id[1]);
  snprintf(writer->spool.stem, sizeof writer->spool.stem, "r%d-%s", sender->identity.rank,
           sender->source);
  strcpy(writer->spool.directory, settings->spool_directory);
  writer->has_identity = true;
}

/* A block of the metadata's map, which the program's own entries continue. */
static void encode_reserved_metadata(const rg_sender *sender, rg_buffer *out) {
  char started_ms[24];
  snprintf(started_ms, sizeof started_ms, "%" PRId64,
           (sender->started_ns + sender->clock_to_epoch_ns) / RG_NS_PER_MS);
  bool is_count_unknown = sender->identity.rank_count == 0;
  rg_avro_long(out, 1 + is_count_unknown);
  rg_avro_string(out, rg_text_of("rankgrove.started"));
  rg_avro_string(out, rg_text_of(started_ms));
  if (is_count_unknown) {
    rg_avro_string(out, rg_text_of("rankgrove.unknown_rank_count"));
    rg_avro_string(out, rg_text_of("true"));
  }
}

void rg_writer_take_settings(rg_writer *writer, const rg_settings *settings) {
  if (!writer->has_identity) {
    take_identity(writer, settings);
  }
  rg_buffer *notes = &writer->sender.notes;
  notes->size = 0;
  rg_notes_encode(&settings->parameters, notes);
  encode_reserved_metadata(&writer->sender, notes);
  rg_notes_encode(&settings->metadata, notes);
  rg_buffer_keep(notes, 0);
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

static bool collect(rg_writer *writer, rg_tree *first) {
  bool whole = true;
  for (rg_tree *tree = first; tree; tree = RG_LOAD(tree->next)) {
    if (tree->reported_until_ns == 0) {
      tree->reported_until_ns = writer->sender.started_ns;
    }
    whole &= rg_delta_add(&writer->sender, tree, &writer->spool.frames);
    rg_ranges_add(&writer->sender, tree, &writer->spool.frames);
    maybe_warn_of_overflow(writer, tree);
  }
  return whole;
}

bool rg_writer_flush(rg_writer *writer, rg_tree *first) {
  if (!rg_spool_write(&writer->spool)) {
    return false;
  }
  bool whole = collect(writer, first);
  return rg_spool_write(&writer->spool) && whole;
}

bool rg_writer_finish(rg_writer *writer, rg_tree *first) {
  rg_spool *spool = &writer->spool;
  bool has_last = false;
  for (int tries = 0; tries < FINISH_TRIES; tries++) {
    has_last = has_last || (rg_spool_write(spool) && collect(writer, first) &&
                            rg_delta_add_last(&writer->sender, first, &spool->frames));
    if (rg_spool_write(spool) && has_last) {
      rg_spool_end(spool);
      return true;
    }
    rg_sleep_ns(FINISH_PAUSE_MS * RG_NS_PER_MS);
  }
  rg_warn("gave up writing the end of job '%s', rank %d, to %s; the rank stays unfinished",
          writer->sender.identity.job, writer->sender.identity.rank, spool->directory);
  return false;
}
