#include "threads.h"

#include "combined.h"

/*
 * Past this many, a new thread continues the tree of one that has ended, if there is one. A sampler
 * sees every thread, and each sends the same frames again.
 */
enum { FRESH_TREES = 256, FRESH_SAMPLED_TREES = 16 };

static bool add_combined_tree(rg_tree *tree) {
  rg_combined_lock();
  bool added = rg_combined_add_to(tree);
  rg_combined_unlock();
  return added;
}

static int tree_count(const rg_threads *threads) {
  return threads->last ? threads->last->number + 1 : 0;
}

static rg_tree *add_tree(rg_threads *threads) {
  rg_tree *tree = rg_tree_new(tree_count(threads));
  /* Nobody else can see it yet, so this needs no lock. */
  if (!tree || (threads->sampling && !rg_combined_add_to(tree))) {
    return NULL;
  }
  if (threads->last) {
    RG_STORE(threads->last->next, tree);
  } else {
    threads->first = tree;
  }
  return threads->last = tree;
}

bool rg_threads_add_first(rg_threads *threads) {
  return threads->first || add_tree(threads);
}

static bool is_held(const rg_tree *tree) {
  return tree->held_by_thread || tree->held_by_sampler;
}

rg_tree *rg_threads_find(const rg_threads *threads, pid_t thread_id) {
  rg_tree *tree = threads->first;
  while (tree && !(tree->thread_id == thread_id && is_held(tree))) {
    tree = RG_OWN(tree->next);
  }
  return tree;
}

static rg_tree *take_free_tree(rg_threads *threads, pid_t thread_id) {
  int fresh_count = threads->sampling ? FRESH_SAMPLED_TREES : FRESH_TREES;
  rg_tree *tree = tree_count(threads) >= fresh_count ? threads->ownerless : NULL;
  if (tree) {
    threads->ownerless = tree->next_ownerless;
  } else if (!(tree = add_tree(threads))) {
    return NULL;
  }
  tree->thread_id = thread_id;
  threads->hold_count++;
  if (++threads->held_count > threads->most_held_count) {
    threads->most_held_count = threads->held_count;
  }
  return tree;
}

/* By the thread itself, or for one that has not touched the tree. */
static void open_sampled_root(rg_tree *tree, int64_t since_ns) {
  bool was_open = RG_OWN(tree->root) != NULL;
  tree->root_label = tree->thread_id == getpid() ? RG_MAIN_ROOT : RG_OTHER_ROOT;
  tree->has_sampled_root = true;
  rg_tree_hold_root(tree, 1);
  rg_node *root = RG_OWN(tree->root);
  if (root && !was_open) {
    rg_timer_start(&root->timer, since_ns);
  }
  RG_STORE(RG_OWN(tree->combined)->root, root);
}

rg_tree *rg_threads_hold(rg_threads *threads, pid_t thread_id, rg_holder holder, int64_t since_ns) {
  rg_tree *tree = threads->sampling ? rg_threads_find(threads, thread_id) : NULL;
  if (!tree && !(tree = take_free_tree(threads, thread_id))) {
    return NULL;
  }
  bool may_write = !tree->held_by_thread || thread_id == rg_thread_id();
  if (threads->sampling && !tree->has_sampled_root && may_write) {
    open_sampled_root(tree, since_ns);
  }
  *(holder == RG_THE_THREAD ? &tree->held_by_thread : &tree->held_by_sampler) = true;
  return tree;
}

void rg_threads_release(rg_threads *threads, rg_tree *tree, rg_holder holder) {
  bool *held = holder == RG_THE_THREAD ? &tree->held_by_thread : &tree->held_by_sampler;
  if (!*held) {
    return;
  }
  *held = false;
  if (!tree->held_by_thread) {
    rg_tree_abandon(tree);
    tree->has_sampled_root = false;
  }
  if (!is_held(tree)) {
    threads->held_count--;
    /* With samples, thread 0 is the main thread and no other. */
    if (!threads->sampling || tree->number > 0) {
      tree->next_ownerless = threads->ownerless;
      threads->ownerless = tree;
    }
  }
}

bool rg_threads_begin_sampling(rg_threads *threads, rg_sampling sampling) {
  for (rg_tree *tree = threads->first; tree; tree = RG_OWN(tree->next)) {
    if (!add_combined_tree(tree)) {
      return false;
    }
  }
  threads->sampling = sampling;
  return true;
}
