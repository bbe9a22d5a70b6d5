/* Plays an hour of calls and polls to call_ranges.c, a flush a second. */
#include "call_ranges.h"

#include <stdlib.h>

#include "../../test/check.h"

#define MS RG_NS_PER_MS
#define SECOND RG_NS_PER_SEC

typedef struct {
  rg_tree tree;
  rg_ring ring;
  rg_node category, call, poll, region;
  rg_range_list list;
} thread;

static thread *new_thread(const char *category) {
  thread *t = calloc(1, sizeof *t);
  CHECK(t);
  t->category.label = rg_text_of(category);
  t->call = (rg_node){.label = rg_text_of("MPI_Send"), .category = &t->category};
  t->poll = (rg_node){.label = rg_text_of("MPI_Test"), .category = &t->category};
  t->region = (rg_node){.label = rg_text_of("solve"), .category = &t->region};
  t->tree.newest = &t->poll;
  return t;
}

static void begin_flush(thread *t) {
  free(t->list.items);
  t->list = (rg_range_list){malloc(RG_RING_CAPACITY * sizeof(rg_range)), 0};
  CHECK(t->list.items);
}

static void add(thread *t, rg_node *node, int64_t start_ns, int64_t end_ns) {
  t->list.items[t->list.count++] = (rg_range){node, start_ns, end_ns};
}

/* The calls come last and in order, and must not overlap. */
static void end_flush(thread *t, int64_t until_ns) {
  t->tree.reported_until_ns = until_ns;
  rg_settle_call_ranges(&t->tree, &t->ring, 0, &t->list);
  for (size_t i = 1; i < t->list.count; i++) {
    const rg_range *before = &t->list.items[i - 1];
    CHECK(before->node == &t->region || before->end_ns <= before[1].start_ns);
  }
}

/* A flush without calls gives up the thread's share of the rate. */
static void free_thread(thread *t) {
  begin_flush(t);
  end_flush(t, t->tree.reported_until_ns);
  free(t->list.items);
  free(t);
}

static int64_t covered_ns(const thread *t, int64_t from_ns, int64_t to_ns) {
  int64_t sum = 0;
  for (const rg_range *range = t->list.items; range < t->list.items + t->list.count; range++) {
    int64_t start_ns = range->start_ns > from_ns ? range->start_ns : from_ns;
    int64_t end_ns = range->end_ns < to_ns ? range->end_ns : to_ns;
    sum += range->node != &t->region && end_ns > start_ns ? end_ns - start_ns : 0;
  }
  return sum;
}

/* In each second, 400 short calls in the first half and a long one in the second. */
static size_t play_second(thread *t, int64_t start_ns) {
  begin_flush(t);
  int64_t busy_ns = 0;
  for (int64_t i = 0; i < 400; i++) {
    int64_t ns = 1 + rand() % MS;
    add(t, &t->call, start_ns + i * MS, start_ns + i * MS + ns);
    busy_ns += ns;
  }
  add(t, &t->call, start_ns + 700 * MS, start_ns + 900 * MS);
  end_flush(t, start_ns + SECOND);
  CHECK(covered_ns(t, start_ns, start_ns + 400 * MS) == busy_ns);
  CHECK(covered_ns(t, start_ns + 400 * MS, start_ns + SECOND) == 200 * MS);
  CHECK(covered_ns(t, start_ns + 700 * MS, start_ns + 900 * MS) == 200 * MS);
  return t->list.count;
}

static void keeps_ranges_that_were_asked_for(void) {
  thread *t = new_thread("calls");
  for (int second = 0; second < 30; second++) {
    CHECK(play_second(t, second * SECOND) == 401);
  }
  free_thread(t);
}

static void shares_an_hours_budget_among_threads(void) {
  thread *a = new_thread("mpi"), *b = new_thread("mpi");
  size_t count = 0;
  for (int second = 0; second < 3600; second++) {
    size_t sent = play_second(a, second * SECOND) + play_second(b, second * SECOND);
    CHECK(second > 15 || sent == 2 * 401);
    count += sent;
  }
  size_t budget = 2 * RG_EXACT_CALL_RANGES + 3600 * RG_CALL_RANGES_PER_SECOND;
  CHECK(count > budget * 9 / 10 && count < budget * 11 / 10);
  free_thread(a);
  free_thread(b);
}

static void puts_polls_where_they_were_noted(void) {
  thread *t = new_thread("mpi");
  begin_flush(t);
  add(t, &t->call, 650 * MS, 660 * MS);
  add(t, &t->region, 0, SECOND);
  for (int64_t end_ns = 604 * MS; end_ns <= 800 * MS; end_ns += 4 * MS) {
    rg_ring_note_poll(&t->ring, (rg_range){&t->poll, end_ns - 2 * MS, end_ns});
  }
  t->poll.progress.polled_ns = 190 * MS;
  end_flush(t, SECOND);
  CHECK(covered_ns(t, 0, SECOND) == 200 * MS && covered_ns(t, 590 * MS, 800 * MS) == 200 * MS);
  CHECK(t->list.items[0].node == &t->region && t->list.items[0].end_ns == SECOND);
  free_thread(t);
}

static void loses_no_polled_time(void) {
  thread *t = new_thread("mpi");
  for (int64_t start_ns = 0; start_ns < 300 * SECOND; start_ns += SECOND) {
    begin_flush(t);
    int64_t busy_ns = 0;
    for (int64_t at_ns = start_ns; (at_ns += rand() % (9 * MS)) < start_ns + 990 * MS;) {
      int64_t ns = 1 + rand() % (9 * MS);
      add(t, &t->call, at_ns, at_ns + ns);
      at_ns += ns;
      busy_ns += ns;
      if (start_ns / SECOND % 3 > 0 && rand() % 8 == 0) {
        rg_ring_note_poll(&t->ring, (rg_range){&t->poll, at_ns - MS, at_ns});
      }
    }
    int64_t polled_ns = t->poll.progress.polled_ns = rand() % (SECOND - busy_ns);
    end_flush(t, start_ns + SECOND);
    CHECK(covered_ns(t, start_ns, start_ns + SECOND) == busy_ns + polled_ns);
    CHECK(t->poll.progress.polled_ns == 0);
  }
  free_thread(t);
}

int main(void) {
  srand(1);
  keeps_ranges_that_were_asked_for();
  puts_polls_where_they_were_noted();
  loses_no_polled_time();
  shares_an_hours_budget_among_threads();
  return 0;
}
