/* Small programs whose every number is known. */
#include "../check.h"
#include "combined.h"
#include "suites.h"
#include "totals.h"
#include "world.h"

static totals all;

static void begin(rg_sampling sampling, bool is_main) {
  totals_clear(&all);
  begin_process(sampling, is_main);
}

static void flush(void) {
  flush_into(&all, rg_own_tree);
}

static int64_t own_ms(const char *path) {
  CHECK(total_at(&all, path)->exclusive_ns % MS == 0);
  return total_at(&all, path)->exclusive_ns / MS;
}

static void run(const char *functions, int ms) {
  go_to(functions);
  now_ns += ms * MS;
  sample(ms * MS, 0);
}

static void block(const char *functions, int ms) {
  go_to(functions);
  now_ns += ms * MS;
  sample(0, ms * MS);
}

static void divides_what_calls_and_blocking_leave(rg_sampling sampling) {
  begin(sampling, true);
  run("1 2", 10);
  run("1 3", 30);
  now_ns += 40 * MS; /* In the run queue, which no sample sees. */
  block("1 4", 100);
  go_to("1 5");
  enter_call("MPI_Recv", NULL);
  run("1 5", 500);
  rankgrove_internal_leave_call(0, 64);
  flush();
  CHECK(total_at(&all, "program")->inclusive_ns == 680 * MS && own_ms("program") == 0);
  CHECK(own_ms("program > f1 > f2") == 20 && own_ms("program > f1 > f3") == 60);
  CHECK(own_ms("program > f1 > f4 > (blocked)") == 100);
  CHECK(own_ms("program > f1 > f5 > MPI_Recv") == 500 && own_ms("program > f1 > f5") == 0);
}

/* One gap waits for a CPU for twice as long as it runs. Of the other, every second one is missed.
 */
static void gives_samples_the_time_between_their_two_calls(void) {
  begin(RG_NATIVE_SAMPLES, true);
  int64_t before_ms[2] = {0};
  for (int step = 1; step <= 40; step++) {
    go_to("1");
    enter_call("MPI_Recv", NULL);
    rankgrove_internal_leave_call(0, 0);
    run("1 2", 10);
    now_ns += 20 * MS;
    go_to("1");
    enter_call("MPI_Send", NULL);
    rankgrove_internal_leave_call(0, 0);
    now_ns += step % 2 * 10 * MS;
    if (step % 2 == 0) {
      run("1 3", 10);
    }
    if (step == 12 || step == 20) {
      flush();
      before_ms[0] = total_at(&all, "program > f1 > f2")->exclusive_ns / MS;
      before_ms[1] = total_at(&all, "program > f1 > f3")->exclusive_ns / MS;
    }
  }
  flush();
  CHECK(total_at(&all, "program > f1 > f2")->exclusive_ns / MS - before_ms[0] == 600);
  CHECK(total_at(&all, "program > f1 > f3")->exclusive_ns / MS - before_ms[1] == 200);
}

static void pays_a_pause_of_the_process_once(void) {
  begin(RG_NATIVE_SAMPLES, true);
  int64_t before_ns = 0;
  for (int step = 1; step <= 80; step++) {
    go_to("1");
    enter_call("MPI_Recv", NULL);
    rankgrove_internal_leave_call(0, 0);
    run("1 2", 10);
    now_ns += step == 30 ? 600 * RG_NS_PER_SEC : 0;
    go_to("1");
    enter_call("MPI_Send", NULL);
    rankgrove_internal_leave_call(0, 0);
    run("1 3", 90);
    if (step % 10 == 0) {
      before_ns = step == 80 ? total_at(&all, "program > f1 > f2")->exclusive_ns : 0;
      flush();
    }
  }
  CHECK(total_at(&all, "program > f1 > f2")->exclusive_ns - before_ns == 100 * MS);
}

static void leaves_time_without_a_sample_in_its_region(void) {
  begin(RG_NATIVE_SAMPLES, true);
  run("1", 10);
  push("short");
  now_ns += 3 * MS;
  pop();
  flush();
  now_ns += 7 * MS;
  flush();
  CHECK(own_ms("program > f1") == 10 && own_ms("program > short") == 3 && own_ms("program") == 7);
  CHECK(all.rows == 2); /* The root, and the latest sampled stack as the open node. */
}

static void hangs_frames_below_a_region_that_a_helper_entered(void) {
  begin(RG_NATIVE_SAMPLES, true);
  go_to("1 2 8 9 900001");
  push("kernel");
  run("1 2 3 4", 10);
  run("1 2", 10);
  pop();
  flush();
  CHECK(own_ms("program > kernel > f3 > f4") == 10 && own_ms("program > kernel") == 10);
}

static void leaves_out_our_frames_and_those_inside_mpi(void) {
  begin(RG_NATIVE_SAMPLES, false);
  run("900001 1 900001 2", 10);
  run("900001 1 900002 900003", 20);
  go_to("900001 1 900003");
  enter_call("MPI_Send", NULL);
  now_ns += 5 * MS;
  rankgrove_internal_leave_call(8, 0);
  flush();
  CHECK(own_ms("(other threads) > f1") == 10 && own_ms("(other threads) > f1 > MPI_Wtime") == 20);
  CHECK(own_ms("(other threads) > f1 > MPI_Send") == 5);
}

static void joins_a_region_and_a_function_of_one_name(void) {
  begin(RG_NATIVE_SAMPLES, true);
  run("1", 10);
  push("f1");
  run("1", 20);
  pop();
  flush();
  path_total *both = total_at(&all, "program > f1");
  CHECK(both->inclusive_ns == 30 * MS && both->laps == 1 && !both->is_sampled);
}

static void takes_a_workers_attached_regions_from_its_root(void) {
  begin(RG_NATIVE_SAMPLES, true);
  push("assemble");
  rg_node *place = rg_tree_region(rg_own_tree);
  begin(RG_NATIVE_SAMPLES, false);
  rg_tree_attach(rg_own_tree, place);
  run("1", 10);
  push("rows");
  run("1 2", 30);
  pop();
  rg_tree_attach(rg_own_tree, NULL);
  push("rows");
  now_ns += 5 * MS;
  rg_tree_abandon(rg_own_tree);
  flush();
  CHECK(own_ms("program > assemble > rows > f2") == 30 && own_ms("(other threads) > f1") == 10);
  CHECK(total_at(&all, "(other threads)")->inclusive_ns == 15 * MS);
  CHECK(total_at(&all, "program")->inclusive_ns == 0);
}

static void keeps_a_thread_blocked_between_looks(void) {
  begin(RG_NATIVE_SAMPLES, true);
  run("1", 10);
  block("1 2", 40);
  now_ns += 30 * MS;
  flush();
  CHECK(own_ms("program > f1") == 10 && own_ms("program > f1 > f2 > (blocked)") == 70);
  CHECK(strcmp(all.open_path, "program > f1 > f2 > (blocked)") == 0);
  now_ns += 10 * MS;
  sample(0, 40 * MS);
  run("1", 50);
  flush();
  CHECK(own_ms("program > f1") == 60 && own_ms("program > f1 > f2 > (blocked)") == 80);
}

static void describes_the_open_call(rg_sampling sampling, const char *path) {
  begin(sampling, true);
  go_to("1");
  enter_call("MPI_Recv", &(rg_envelope){1, RG_ANY, "rows;even"});
  CHECK(!rankgrove_internal_enter_call("MPI_Wait", 8, stack, NULL));
  for (int turn = 1; turn <= 2; turn++) {
    now_ns += 9 * MS;
    flush();
    CHECK(strcmp(all.open_path, path) == 0 && own_ms(path) == 9 * turn);
    CHECK(strcmp(all.open_call, "peer=1;tag=any;communicator=rows,even") == 0);
  }
  rankgrove_internal_leave_call(0, 0);
  flush();
  CHECK(strcmp(all.open_path, "program") == 0 && !all.open_call[0]);
  CHECK(total_at(&all, path)->laps == 1);
}

/* Polls of 30 us with 10 us of work between them. */
static void bills_polling_as_waiting_and_work_as_work(rg_sampling sampling, const char *path) {
  begin(sampling, true);
  go_to("1");
  for (int i = 0; i < 25000; i++) {
    enter_poll("MPI_Iprobe", &(rg_envelope){RG_UNKNOWN, 7, NULL});
    now_ns += 30001;
    if (i % 1000 < 3) {
      sample(10 * MS, 0);
    }
    rg_leave_poll(0, 0);
    now_ns += 10100;
    if (i % 1000 == 0) {
      sample(10 * MS, 0);
    }
  }
  flush();
  path_total *poll = total_at(&all, path);
  CHECK(poll->laps == 25000 && poll->is_sampled);
  CHECK(poll->inclusive_ns > 720 * MS && poll->inclusive_ns < 780 * MS);
  CHECK(strcmp(all.open_path, path) == 0 && strcmp(all.open_call, "tag=7") == 0);
}

static void bills_the_wrapper_of_a_poll_as_polling(void) {
  begin(RG_NATIVE_SAMPLES, true);
  go_to("900004 1");
  enter_poll("MPI_Test", NULL);
  rg_leave_poll(0, 0);
  run("900004 1 900004", 10);
  run("900004 1 900002", 20);
  run("900004 1", 40);
  flush();
  CHECK(own_ms("program > f1 > MPI_Test") == 10 && own_ms("program > f1 > MPI_Wtime") == 20);
  CHECK(own_ms("program > f1") == 40);
}

static void keeps_time_in_the_deepest_frame_past_the_bound(void) {
  begin(RG_NATIVE_SAMPLES, true);
  go_to("1 2");
  for (int i = 0; i < RG_MAX_FRAMES + 99; i++) {
    stack[1] = 2 + (rg_function)i;
    now_ns += MS;
    sample(MS, 0);
    if (i % 500 == 0) {
      flush();
    }
  }
  block("1 800000", 7);
  go_to("1 800001");
  enter_call("MPI_Recv", NULL);
  now_ns += 5 * MS;
  flush();
  CHECK(all.count == 1 + RG_MAX_FRAMES + 2 && own_ms("program > f1") == 100);
  CHECK(own_ms("program > f1 > (blocked)") == 7 && own_ms("program > f1 > MPI_Recv") == 5);
  now_ns += MS;
  flush();
  CHECK(all.rows == 3);
}

void check_examples(void) {
  divides_what_calls_and_blocking_leave(RG_NATIVE_SAMPLES);
  divides_what_calls_and_blocking_leave(RG_NAMED_SAMPLES);
  gives_samples_the_time_between_their_two_calls();
  pays_a_pause_of_the_process_once();
  leaves_time_without_a_sample_in_its_region();
  hangs_frames_below_a_region_that_a_helper_entered();
  leaves_out_our_frames_and_those_inside_mpi();
  joins_a_region_and_a_function_of_one_name();
  takes_a_workers_attached_regions_from_its_root();
  keeps_a_thread_blocked_between_looks();
  describes_the_open_call(RG_UNSAMPLED, "program > MPI_Recv");
  describes_the_open_call(RG_NATIVE_SAMPLES, "program > f1 > MPI_Recv");
  bills_polling_as_waiting_and_work_as_work(RG_UNSAMPLED, "program > MPI_Iprobe");
  bills_polling_as_waiting_and_work_as_work(RG_NATIVE_SAMPLES, "program > f1 > MPI_Iprobe");
  bills_polling_as_waiting_and_work_as_work(RG_NAMED_SAMPLES, "program > f1 > MPI_Iprobe");
  bills_the_wrapper_of_a_poll_as_polling();
  keeps_time_in_the_deepest_frame_past_the_bound();
  totals_clear(&all);
}
