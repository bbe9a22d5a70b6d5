/* Uses of the library, whose results CRecorderIT checks. */
#include <errno.h>
#include <pthread.h>

#include "scenario.h"

static void numbered_laps(int count, int digits) {
  char label[128];
  for (int i = 0; i < count; i++) {
    snprintf(label, sizeof label, "%0*d", digits, i);
    laps(label, 1);
  }
}

static void steps(void) {
  rankgrove_push("main");
  for (int step = 0; step < 3; step++) {
    rankgrove_push("step");
    usleep(10000);
    laps("Δt", 2);
    rankgrove_pop();
  }
  rankgrove_pop();
}

static void settings(void) {
  rankgrove_set_job("given/name");
  rankgrove_set_rank(5, 3);
  rankgrove_set_rank(1, 3);
  rankgrove_set_parameter("n", "30");
  rankgrove_set_metadata("commit", "abc");
  CHECK(chdir("/") == 0);
  rankgrove_pop();
  errno = EDOM;
  rankgrove_push("never left");
  CHECK(errno == EDOM);
  rankgrove_finish();
  laps("too late", 1);
}

static void odd_labels(void) {
  static char long_label[90001];
  for (size_t at = 0; at < sizeof long_label - 1; at += 3) {
    memcpy(long_label + at, "€", 3);
  }
  laps(long_label, 1);
  memset(long_label, 0xFF, sizeof long_label - 1);
  laps(long_label, 1);
  laps("caf\xE9", 1);
  laps("caf\xE8", 1);
  laps("\xED\xA0\x80 \xC0\xAF \xF0\x9F\x8C\xB3", 1);
  laps("", 1);
  laps(NULL, 1);
}

static void *work(void *place) {
  rankgrove_attach(place);
  laps("work", 100000);
  return NULL;
}

static void *end_inside_region(void *place) {
  rankgrove_attach(place);
  laps("request", 1);
  rankgrove_push("unfinished");
  return NULL;
}

static void run_threads(int count, void *(*body)(void *)) {
  pthread_t threads[4];
  for (int i = 0; i < count; i++) {
    CHECK(pthread_create(&threads[i], NULL, body, (void *)rankgrove_here()) == 0);
  }
  for (int i = 0; i < count; i++) {
    pthread_join(threads[i], NULL);
  }
}

static void threads(void) {
  rankgrove_push("main");
  run_threads(4, work);
  work(NULL);
  for (int i = 0; i < 400; i++) {
    run_threads(1, end_inside_region);
  }
  rankgrove_pop();
}

static void wide(void) {
  rankgrove_push("main");
  rankgrove_push("solve");
  numbered_laps(25000, 120);
  CHECK(rankgrove_flush());
  rankgrove_pop();
  rankgrove_pop();
}

static void past_limits(void) {
  for (int level = 0; level < 10050; level++) {
    rankgrove_push("deeper");
  }
  for (int level = 0; level < 10050; level++) {
    rankgrove_pop();
  }
  numbered_laps(260000, 1);
  laps("deeper", 1);
}

static void ranges(void) {
  rankgrove_add_ranges("io = write[*]*");
  rankgrove_push("main");
  laps("write[0] mesh", 3);
  laps("write0", 3);
  CHECK(rankgrove_flush());
  for (int i = 0; i < 100000; i++) {
    laps("probe", 1);
    laps("test", 1);
  }
  rankgrove_pop();
}

int main(int argc, char **argv) {
  static const scenario all[] = {
      SCENARIO(steps), SCENARIO(settings),    SCENARIO(odd_labels), SCENARIO(threads),
      SCENARIO(wide),  SCENARIO(past_limits), SCENARIO(ranges),     {0}};
  return run_scenario(all, argc == 2 ? argv[1] : "");
}
