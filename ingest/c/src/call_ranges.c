#include "call_ranges.h"

#include <stdlib.h>

/* Polled time of which no notes tell is spread over this many parts of the window. */
enum { EVEN_PARTS = 64 };

enum { FIRST_JOINED_SPAN_NS = 1000 };

/* The threads that are over their budget share the rate. */
static int exceeding_count;

typedef struct {
  int64_t start_ns, end_ns;
} window;

static int by_start(const void *a, const void *b) {
  int64_t first = ((const rg_range *)a)->start_ns, second = ((const rg_range *)b)->start_ns;
  return (first > second) - (first < second);
}

static bool starts_with(rg_text text, const char *start) {
  return text.size >= strlen(start) && memcmp(text.bytes, start, strlen(start)) == 0;
}

/* Moves the ranges of MPI calls to the end of the list, and returns how many others there are. */
static size_t put_calls_last(rg_range_list *all) {
  size_t other_count = 0;
  for (size_t i = 0; i < all->count; i++) {
    rg_range range = all->items[i];
    if (!starts_with(range.node->label, "MPI_")) {
      all->items[i] = all->items[other_count];
      all->items[other_count++] = range;
    }
  }
  return other_count;
}

/*
 * Adds the notes' time to sorted calls, where there are none. Each note's time is put as late as it
 * fits before the note's end. Adds at most one range more than there are notes and calls, and
 * returns the time for which there was no room.
 */
static int64_t fill_gaps(rg_range_list *calls, const rg_range *notes, size_t note_count,
                         window span) {
  size_t calls_left = calls->count;
  int64_t at_ns = span.end_ns, owed_ns = 0;
  rg_node *node = NULL;
  while (at_ns > span.start_ns && (note_count > 0 || owed_ns > 0)) {
    int64_t note_end_ns = note_count > 0 ? notes[note_count - 1].end_ns : span.start_ns;
    int64_t call_end_ns = calls_left > 0 ? calls->items[calls_left - 1].end_ns : span.start_ns;
    if (note_end_ns >= at_ns) {
      node = notes[--note_count].node;
      owed_ns += note_end_ns - notes[note_count].start_ns;
    } else if (call_end_ns >= at_ns) {
      at_ns = rg_min(at_ns, calls->items[--calls_left].start_ns);
    } else {
      int64_t next_ns = rg_max(span.start_ns, rg_max(note_end_ns, call_end_ns));
      int64_t filled_ns = rg_min(owed_ns, at_ns - next_ns);
      if (filled_ns > 0) {
        calls->items[calls->count++] = (rg_range){node, at_ns - filled_ns, at_ns};
      }
      owed_ns -= filled_ns;
      at_ns = next_ns;
    }
  }
  for (size_t i = 0; i < note_count; i++) {
    owed_ns += notes[i].end_ns - notes[i].start_ns;
  }
  qsort(calls->items, calls->count, sizeof(rg_range), by_start);
  return owed_ns;
}

/* Takes the ring's notes or makes even ones, and scales them to the polled time. */
static size_t take_notes(rg_ring *ring, rg_node *longest, int64_t polled_ns, window span,
                         rg_range notes[RG_POLL_NOTE_CAPACITY]) {
  size_t count = 0;
  int64_t noted_ns = 0;
  uint64_t added = RG_LOAD(ring->notes_added);
  for (uint64_t next = RG_OWN(ring->notes_taken); next < added; next++, count++) {
    notes[count] = ring->poll_notes[next % RG_POLL_NOTE_CAPACITY];
    noted_ns += notes[count].end_ns - notes[count].start_ns;
  }
  RG_STORE(ring->notes_taken, added);
  if (noted_ns <= 0 || count == RG_POLL_NOTE_CAPACITY) {
    for (count = 0; count < EVEN_PARTS; count++) {
      int64_t end_ns =
          span.start_ns + (span.end_ns - span.start_ns) * ((int64_t)count + 1) / EVEN_PARTS;
      notes[count] = (rg_range){longest, end_ns - 1, end_ns};
    }
    noted_ns = EVEN_PARTS;
  }
  for (size_t i = 0; i < count; i++) {
    int64_t own_ns = notes[i].end_ns - notes[i].start_ns;
    int64_t share_ns = own_ns < noted_ns
                           ? (int64_t)((double)polled_ns * (double)own_ns / (double)noted_ns)
                           : polled_ns;
    notes[i].start_ns = notes[i].end_ns - share_ns;
    polled_ns -= share_ns;
    noted_ns -= own_ns;
  }
  return count;
}

/* Returns whether the list has room for both rounds of filling, and for the notes behind them. */
static bool make_room(rg_range_list *all, rg_range **notes) {
  size_t room = 4 * (all->count + RG_POLL_NOTE_CAPACITY + 1);
  rg_range *items = realloc(all->items, (room + RG_POLL_NOTE_CAPACITY) * sizeof(rg_range));
  if (items) {
    all->items = items;
    *notes = items + room;
  }
  return items != NULL;
}

static void add_polls(rg_tree *tree, rg_ring *ring, window span, rg_range_list *all,
                      size_t other_count) {
  rg_node *longest = NULL;
  int64_t polled_ns = 0, longest_ns = 0;
  for (rg_node *node = RG_LOAD(tree->newest); node; node = node->previous) {
    int64_t own_ns = node->category ? node->progress.polled_ns : 0;
    node->progress.polled_ns = 0;
    polled_ns += own_ns;
    if (own_ns > longest_ns) {
      longest_ns = own_ns;
      longest = node;
    }
  }
  rg_range *notes;
  if (!longest || !make_room(all, &notes)) {
    RG_STORE(ring->notes_taken, RG_LOAD(ring->notes_added));
    return;
  }
  rg_range_list calls = {all->items + other_count, all->count - other_count};
  size_t note_count = take_notes(ring, longest, polled_ns, span, notes);
  int64_t left_ns = fill_gaps(&calls, notes, note_count, span);
  if (left_ns > 0) {
    rg_range rest = {longest, span.end_ns - left_ns, span.end_ns};
    longest->progress.polled_ns = fill_gaps(&calls, &rest, 1, span);
  }
  all->count = other_count + calls.count;
}

/*
 * Joins sorted calls that lie within a span into one range, which is as long as they are together,
 * ends with the last, and is named after the longest. Returns the count; writes unless out is NULL.
 */
static size_t join(const rg_range_list *calls, int64_t span_ns, rg_range *out) {
  size_t count = 0;
  for (size_t next = 0; next < calls->count; count++) {
    rg_range first = calls->items[next++], longest = first;
    int64_t end_ns = first.end_ns, busy_ns = first.end_ns - first.start_ns;
    for (; next < calls->count &&
           calls->items[next].end_ns <= rg_max(end_ns, first.start_ns + span_ns);
         next++) {
      rg_range call = calls->items[next];
      busy_ns += rg_max(0, call.end_ns - rg_max(call.start_ns, end_ns));
      end_ns = rg_max(end_ns, call.end_ns);
      longest = call.end_ns - call.start_ns > longest.end_ns - longest.start_ns ? call : longest;
    }
    if (out) {
      out[count] = (rg_range){longest.node, end_ns - busy_ns, end_ns};
    }
  }
  return count;
}

/* The user has asked for the ranges of calls that are in a category of another name. */
static bool are_unasked(const rg_range_list *calls) {
  rg_text category = calls->count > 0 ? calls->items[0].node->category->label : rg_text_of("mpi");
  return category.size == strlen("mpi") && starts_with(category, "mpi");
}

static void keep_to_budget(rg_range_list *calls, rg_range_budget *budget, window span) {
  double seconds = (double)(span.end_ns - span.start_ns) / RG_NS_PER_SEC;
  budget->spent -= seconds * RG_CALL_RANGES_PER_SECOND / (double)rg_max(1, exceeding_count);
  budget->spent = budget->spent > 0 ? budget->spent : 0;
  size_t allowed = (size_t)rg_max(1, RG_EXACT_CALL_RANGES - (int64_t)budget->spent);
  bool is_exceeded = calls->count > allowed;
  exceeding_count += is_exceeded - budget->is_exceeded;
  budget->is_exceeded = is_exceeded;
  if (is_exceeded) {
    int64_t span_ns = FIRST_JOINED_SPAN_NS;
    while (join(calls, span_ns, NULL) > allowed) {
      span_ns += span_ns / 2;
    }
    calls->count = join(calls, span_ns, calls->items);
  }
  budget->spent += (double)calls->count;
}

void rg_settle_call_ranges(rg_tree *tree, rg_ring *ring, int64_t started_ns, rg_range_list *all) {
  window span = {rg_max(started_ns, ring->budget.until_ns), tree->reported_until_ns};
  ring->budget.until_ns = span.end_ns;
  size_t other_count = put_calls_last(all);
  qsort(all->items + other_count, all->count - other_count, sizeof(rg_range), by_start);
  add_polls(tree, ring, span, all, other_count);
  rg_range_list calls = {all->items + other_count, all->count - other_count};
  if (are_unasked(&calls)) {
    keep_to_budget(&calls, &ring->budget, span);
  }
  all->count = other_count + calls.count;
}
