/* Puts the samples of samples.h and named_samples.h into combined trees. */
#include "samples.h"

#include <stdlib.h>

#include "combined.h"
#include "frame_labels.h"
#include "sample_queue.h"

/* What a thread was in, and the count of its frames, which follow in the queue. */
typedef struct {
  rg_node *region, *poll; /* Without a region, the sample counts for nothing. */
  rg_node *gap_after;
  rg_node *latest_poll; /* If that was the latest call, and made in this region. */
  const rg_site *region_entry;
  int64_t ns;
  uint32_t count;
  bool complete;
} sample;

enum { QUEUE_WORDS = 8192, SAMPLE_WORDS = sizeof(sample) / sizeof(uint64_t) };
_Static_assert(sizeof(sample) % sizeof(uint64_t) == 0, "a sample is copied by words");

/* A sample that finds it full is dropped, and the others get its time. */
struct rg_sample_queue {
  _Atomic uint64_t added, taken;
  uint64_t words[QUEUE_WORDS];
};

bool rg_sample_queue_add_to(rg_tree *tree) {
  struct rg_sample_queue *queue = RG_OWN(tree->sample_queue);
  if (!queue && (queue = malloc(sizeof *queue))) {
    queue->added = queue->taken = 0;
    RG_STORE(tree->sample_queue, queue);
  }
  return queue != NULL;
}

bool rg_is_in_call(const rg_tree *tree) {
  return RG_LOAD(tree->call) != NULL;
}

bool rg_wants_stack(const rg_tree *tree) {
  return !rg_is_in_call(tree);
}

rankgrove_place rg_region_of(const rg_tree *tree) {
  return rg_tree_region(tree);
}

int64_t rg_call_ns(const rg_tree *tree) {
  int64_t ended_ns = RG_LOAD(tree->call_ns);
  const rg_node *call = RG_LOAD(tree->call);
  int64_t entered_ns = call ? RG_LOAD(call->timer.entered_ns) : 0;
  return ended_ns + (entered_ns ? rg_now_ns() - entered_ns : 0);
}

static sample describe(const rg_tree *tree, const rg_stack *stack, int64_t ns) {
  rg_node *call = RG_LOAD(tree->call);
  rg_node *region = rg_tree_region(tree);
  if (!region || region->kind == RG_CALL || (call && call->kind == RG_CALL)) {
    return (sample){0};
  }
  sample taken = {.region = region, .poll = call, .region_entry = RG_LOAD(region->entry), .ns = ns};
  taken.gap_after = RG_LOAD(tree->gap_after);
  rg_node *latest = RG_LOAD(tree->latest_call);
  if (latest && latest->kind == RG_POLL && latest->parent == RG_LOAD(tree->current)) {
    taken.latest_poll = latest;
  }
  if (!call && stack) {
    rg_stack own = *stack;
    rg_stack_drop_startup(&own);
    taken.count = own.count < RG_STACK_FRAMES ? (uint32_t)own.count : RG_STACK_FRAMES;
    taken.complete = own.complete && taken.count == own.count;
  }
  return taken;
}

void rg_add_running_sample(rg_tree *tree, const rg_stack *stack, int64_t weight_ns) {
  struct rg_sample_queue *queue = RG_LOAD(tree->sample_queue);
  union {
    sample sample;
    uint64_t words[SAMPLE_WORDS];
  } head = {describe(tree, stack, weight_ns > 0 ? weight_ns : 1)};
  if (head.sample.poll) {
    rg_tree_note_poll(tree, head.sample.poll, weight_ns);
  }
  uint64_t added = RG_OWN(queue->added);
  if (added + SAMPLE_WORDS + head.sample.count - RG_LOAD(queue->taken) <= QUEUE_WORDS) {
    for (size_t i = 0; i < SAMPLE_WORDS; i++) {
      queue->words[added++ % QUEUE_WORDS] = head.words[i];
    }
    for (size_t i = 0; i < head.sample.count; i++) {
      queue->words[added++ % QUEUE_WORDS] = stack->frames[i].function;
    }
    RG_STORE(queue->added, added);
  }
}

static rg_node *deepest_frame(rg_combined *combined, const sample *taken,
                              const rg_function *functions) {
  rg_frame_labels stack;
  rg_label_sample(functions, taken->count, taken->complete, taken->region_entry, &stack);
  rg_node *deepest = taken->region->progress.combined;
  rg_node *frame;
  for (size_t i = 0;
       i < stack.count && (frame = rg_combined_frame(combined, deepest, stack.labels[i])); i++) {
    deepest = frame;
  }
  return deepest;
}

static void add_native(rg_tree *tree, const sample *taken, const rg_function *functions,
                       bool blocked) {
  rg_combined *combined = RG_OWN(tree->combined);
  rg_combined_catch_up(tree);
  /* The way into a poll and out of it is a good part of a polling loop. */
  rg_node *poll = taken->poll;
  if (!poll && taken->latest_poll && !blocked &&
      rg_is_around_call(functions, taken->count, taken->latest_poll->label)) {
    poll = taken->latest_poll;
  }
  rg_sampled_at at = {taken->region, taken->gap_after};
  if (!at.region) {
    rg_combined_forget_latest(combined);
  } else if (poll) {
    rg_combined_add_polling(tree, poll, at.gap_after, blocked ? 0 : taken->ns,
                            blocked ? taken->ns : 0);
  } else if (blocked) {
    rg_combined_add_blocked(tree, at, deepest_frame(combined, taken, functions), taken->ns);
  } else {
    rg_combined_add_running(tree, at, deepest_frame(combined, taken, functions), taken->ns);
  }
  rg_combined_count_latest(combined);
}

void rg_sample_queue_drain(rg_tree *tree) {
  struct rg_sample_queue *queue = RG_LOAD(tree->sample_queue);
  if (!queue) {
    return;
  }
  uint64_t added = RG_LOAD(queue->added);
  for (uint64_t next = RG_OWN(queue->taken); next < added; RG_STORE(queue->taken, next)) {
    union {
      sample sample;
      uint64_t words[SAMPLE_WORDS];
    } head;
    rg_function functions[RG_STACK_FRAMES];
    for (size_t i = 0; i < SAMPLE_WORDS; i++) {
      head.words[i] = queue->words[next++ % QUEUE_WORDS];
    }
    for (size_t i = 0; i < head.sample.count; i++) {
      functions[i] = queue->words[next++ % QUEUE_WORDS];
    }
    add_native(tree, &head.sample, functions, false);
  }
}

void rg_add_blocked_sample(rg_tree *tree, const rg_stack *stack, int64_t blocked_ns) {
  sample taken = describe(tree, stack, blocked_ns);
  rg_function functions[RG_STACK_FRAMES];
  for (size_t i = 0; i < taken.count; i++) {
    functions[i] = stack->frames[i].function;
  }
  rg_combined_lock();
  rg_sample_queue_drain(tree);
  add_native(tree, &taken, functions, true);
  rg_combined_unlock();
}

void rg_add_named_sample(rg_tree *tree, rankgrove_place place, rg_named_stack stack,
                         int64_t running_ns, int64_t blocked_ns) {
  rg_node *region = (rg_node *)place;
  if (!region || region->kind != RG_REGION || (running_ns <= 0 && blocked_ns <= 0)) {
    return;
  }
  rg_combined_lock();
  rg_combined_catch_up(tree);
  rg_combined *combined = RG_OWN(tree->combined);
  rg_node *deepest = region->progress.combined;
  rg_node *frame;
  for (size_t i = 0;
       i < stack.count && (frame = rg_combined_frame(combined, deepest, *stack.labels[i])); i++) {
    deepest = frame;
  }
  rg_sampled_at at = {.region = region};
  /* The greater part comes last, and so is the thread's latest state. */
  if (blocked_ns > 0 && blocked_ns < running_ns) {
    rg_combined_add_blocked(tree, at, deepest, blocked_ns);
  }
  if (running_ns > 0) {
    rg_combined_add_running(tree, at, deepest, running_ns);
  }
  if (blocked_ns > 0 && blocked_ns >= running_ns) {
    rg_combined_add_blocked(tree, at, deepest, blocked_ns);
  }
  rg_combined_count_latest(combined);
  rg_combined_unlock();
}
