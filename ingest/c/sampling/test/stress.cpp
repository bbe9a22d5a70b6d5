// stress PLUGIN SECONDS: does at once all that a sampler might deadlock with or interrupt.
#include <dlfcn.h>
#include <poll.h>
#include <sys/wait.h>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <vector>

#include "program.h"

static const char *plugin_path;
static std::atomic<bool> is_over;

// Without it, a child could find the loader's lock held by this program itself.
static std::mutex loader;

KEPT static void load_and_unload() {
  std::lock_guard<std::mutex> guard(loader);
  void *plugin = dlopen(plugin_path, RTLD_NOW);
  CHECK(plugin);
  auto work = reinterpret_cast<int (*)(void (*)())>(dlsym(plugin, "plugin_work"));
  CHECK(work([] { sleep_us(1); }) > 0);
  CHECK(dlclose(plugin) == 0);
}

KEPT static void allocate() {
  std::vector<std::vector<char>> blocks;
  for (size_t bytes = 1; bytes < 1 << 20; bytes *= 3) {
    blocks.emplace_back(bytes, 'x');
  }
  CHECK(blocks.back().back() == 'x');
}

KEPT static void throw_from(int depth) {
  if (depth == 0) {
    throw std::runtime_error("thrown");
  }
  if (depth > 0) {
    throw_from(depth - 1);
  }
}

KEPT static void throw_and_catch() {
  try {
    throw_from(20);
    CHECK(false);
  } catch (const std::runtime_error &error) {
    CHECK(strcmp(error.what(), "thrown") == 0);
  }
}

// A sanitizer's own locks may be held at a fork, so that its child can do nothing.
KEPT static void fork_and_wait() {
  std::unique_lock<std::mutex> guard(loader);
  pid_t child = fork();
  guard.unlock();
  if (child == 0) {
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    load_and_unload();
    allocate();
    _exit(0);
#else
    raise(SIGKILL);
#endif
  }
  int status;
  CHECK(waitpid(child, &status, 0) == child);
  CHECK(status == 0 || status == SIGKILL);
  sleep_us(1000);
}

KEPT static void sleep_briefly() {
  spin(5000);
  sleep_us(10);
  struct timespec pause = {0, 10000};
  CHECK(ppoll(nullptr, 0, &pause, nullptr) == 0);
}

KEPT static void start_and_join() {
  std::thread([] { spin(100000); }).join();
}

int main(int argc, char **argv) {
  CHECK(argc == 3);
  plugin_path = argv[1];
  std::vector<std::thread> threads;
  for (auto step :
       {load_and_unload, allocate, throw_and_catch, fork_and_wait, sleep_briefly, start_and_join}) {
    threads.emplace_back([step] {
      do {
        step();
      } while (!is_over);
    });
  }
  while (clock_ms(CLOCK_PROCESS_CPUTIME_ID) < 1e3 * atof(argv[2])) {
    sleep_us(10000);
  }
  is_over = true;
  for (std::thread &thread : threads) {
    thread.join();
  }
  printf("done\n");
}
