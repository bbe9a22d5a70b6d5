/*
 * A random program calls functions, enters regions, runs, blocks, and makes MPI calls and polls,
 * and notes what is exactly known of each path. Its flushes must add up to that wherever they fall,
 * also if the program goes on in the middle of one.
 */
#include <stdlib.h>

#include "../check.h"
#include "suites.h"
#include "totals.h"
#include "world.h"

enum { STEPS = 600, MAX_NESTING = 5, SAMPLE_NS = 10000000 };

typedef enum { AT_THE_END, OFTEN, WHILE_RUNNING } flushing;

/* A function, a region or an MPI call. */
typedef struct {
  enum { FUNCTION, REGION, CALL, POLL } kind;
  char path[MAX_PATH_BYTES], region_path[MAX_PATH_BYTES];
  int64_t entered_ns;
} scope;

static totals expected, sent;
static scope scopes[MAX_NESTING + 2], *inner;
static rg_sampling sampling;
static unsigned program_state, flush_state;
static int steps_left;
static int64_t poll_laps, unsampled_ns;
static bool is_in_flush;

static int draw(int count) {
  return rand_r(&program_state) % count;
}

static void enter(int kind, const char *label) {
  scope *outer = inner++;
  *inner = *outer;
  inner->kind = kind;
  inner->entered_ns = now_ns;
  if (kind == REGION) {
    strcpy(inner->path, outer->region_path);
  }
  if (kind != FUNCTION || sampling) {
    strcat(strcat(inner->path, " > "), label);
  }
  if (kind == REGION) {
    strcpy(inner->region_path, inner->path);
  }
}

static void enter_any(void) {
  static const char *const regions[] = {"solve", "io"}, *const calls[] = {"MPI_Recv", "MPI_Bcast"};
  int choice = draw(10), which = draw(2);
  if (choice < 4) {
    stack[depth++] = 1 + (rg_function)which;
    enter(FUNCTION, name_of(stack[depth - 1]));
  } else if (choice < 6) {
    push(regions[which]);
    enter(REGION, regions[which]);
  } else if (choice < 8) {
    enter_call(calls[which], NULL);
    enter(CALL, calls[which]);
  } else {
    enter_poll("MPI_Test", NULL);
    enter(POLL, "MPI_Test");
  }
}

static void leave(void) {
  int bytes = draw(1000);
  if (inner->kind == FUNCTION) {
    depth--;
  } else if (inner->kind == POLL) {
    rg_leave_poll(0, 0);
    poll_laps++;
  } else {
    path_total *total = total_at(&expected, inner->path);
    total->inclusive_ns += now_ns - inner->entered_ns;
    total->laps++;
    if (inner->kind == REGION) {
      pop();
    } else {
      rankgrove_internal_leave_call(bytes, 2 * bytes);
      total->bytes_sent += sampling ? bytes : 0;
      total->bytes_received += sampling ? 2 * bytes : 0;
    }
  }
  inner--;
}

/* From a microsecond to many samples. A blocked sample's time is a guess, and may be too long. */
static void spend_time(void) {
  bool blocked = draw(4) == 0;
  int64_t ns = (1 + draw(1000)) * (draw(2) ? 1000 : 40000);
  now_ns += ns;
  for (unsampled_ns += ns; unsampled_ns >= SAMPLE_NS; unsampled_ns -= SAMPLE_NS) {
    /* Only a signal handler's samples need no lock, which the flusher has. */
    if (!sampling || (is_in_flush && (blocked || sampling == RG_NAMED_SAMPLES))) {
      continue;
    }
    sample(blocked ? 0 : SAMPLE_NS, blocked ? SAMPLE_NS : 0);
    if (inner->kind < CALL) {
      char path[MAX_PATH_BYTES + 16];
      snprintf(path, sizeof path, "%s%s", inner->path, blocked ? " > (blocked)" : "");
      total_at(&expected, path)->samples++;
    }
  }
}

static void step(void) {
  steps_left--;
  int choice = draw(3);
  if (choice == 0) {
    spend_time();
  } else if (inner->kind >= CALL || inner - scopes == MAX_NESTING ||
             (choice == 1 && inner > scopes)) {
    leave();
  } else {
    enter_any();
  }
}

static void step_a_little(void) {
  for (int count = rand_r(&flush_state) % 4; count > 0 && steps_left > 0; count--) {
    step();
  }
}

static void flush(flushing when, int64_t started_ns) {
  int64_t before_ns = now_ns;
  is_in_flush = true;
  on_clock_reading = when == WHILE_RUNNING ? step_a_little : NULL;
  flush_into(&sent, rg_own_tree);
  on_clock_reading = NULL;
  is_in_flush = false;
  int64_t root_ns = total_at(&sent, scopes->path)->inclusive_ns;
  CHECK(root_ns >= before_ns - started_ns && root_ns <= now_ns - started_ns);
}

static bool ends_with(const char *text, const char *end) {
  return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static void compare(void) {
  for (path_total *wanted = expected.first; wanted; wanted = wanted->next) {
    total_at(&sent, wanted->path);
  }
  for (path_total *got = sent.first; got; got = got->next) {
    path_total *wanted = total_at(&expected, got->path);
    if (ends_with(got->path, "MPI_Test")) {
      poll_laps -= got->laps;
      CHECK(got->is_sampled);
      continue;
    }
    CHECK(got->laps == wanted->laps && got->samples == wanted->samples);
    CHECK(got->bytes_sent == wanted->bytes_sent && got->bytes_received == wanted->bytes_received);
    CHECK(wanted->laps > 0 ? got->inclusive_ns == wanted->inclusive_ns && !got->is_sampled
                           : got->is_sampled && !got->has_laps);
  }
  CHECK(poll_laps == 0);
}

static void run(unsigned seed, flushing when) {
  bool is_main = !sampling || seed % 2 == 0;
  begin_process(sampling, is_main);
  int64_t started_ns = now_ns;
  program_state = seed;
  flush_state = ~seed;
  unsampled_ns = 0;
  inner = scopes;
  strcpy(inner->path, is_main ? "program" : "(other threads)");
  strcpy(inner->region_path, inner->path);
  for (steps_left = STEPS; steps_left > 0;) {
    step();
    if (when != AT_THE_END && rand_r(&flush_state) % 12 == 0) {
      flush(when, started_ns);
    }
  }
  while (inner > scopes) {
    leave();
  }
  rg_tree_close_root(rg_own_tree);
  total_at(&expected, scopes->path)->inclusive_ns = now_ns - started_ns;
  total_at(&expected, scopes->path)->laps = 1;
  flush(AT_THE_END, started_ns);
  compare();
  totals_clear(&expected);
  totals_clear(&sent);
}

void check_random_program(unsigned seed) {
  for (sampling = RG_UNSAMPLED; sampling <= RG_NAMED_SAMPLES; sampling++) {
    run(seed, AT_THE_END);
    run(seed, OFTEN);
    /* Without samples, one flush may give a region less than its children, and the next more. */
    if (sampling) {
      run(seed, WHILE_RUNNING);
    }
  }
}
