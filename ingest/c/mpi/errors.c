#include "errors.h"

#include <stdatomic.h>

#include "polls.h"

/* MPI gives a handler two arguments, and up to two of its own. */
typedef void handler(rg_word, rg_word, rg_word, rg_word);

RG_THREAD_LOCAL bool rg_has_handled_error;

/* A handler gets no context, so each of the program's functions needs a relay of its own. */
#define RELAYS(X) \
  X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
enum { RELAY_COUNT = 16 };

static handler *_Atomic handlers[RELAY_COUNT];

/* A handler may never return, but throw or jump. If it does return, the call is not left twice. */
static void leave_open_call(void) {
  const rg_node *call = rg_own_tree ? RG_OWN(rg_own_tree->call) : NULL;
  if (call && call->kind == RG_POLL) {
    rg_leave_poll(0, 0);
  } else if (call) {
    rankgrove_internal_leave_call(0, 0);
  }
}

#define DEFINE_RELAY(number)                                               \
  static void relay_##number(rg_word a, rg_word b, rg_word c, rg_word d) { \
    leave_open_call();                                                     \
    handlers[number](a, b, c, d);                                          \
    rg_has_handled_error = true;                                           \
  }
RELAYS(DEFINE_RELAY)

#define NAME_RELAY(number) relay_##number,
static handler *const relays[RELAY_COUNT] = {RELAYS(NAME_RELAY)};

void rg_watch_error_handler(rg_call *call) {
  handler *own = (handler *)rg_argument(call, HANDLER);
  for (int i = 0; own && i < RELAY_COUNT && own != relays[i]; i++) {
    handler *taken = NULL;
    if (atomic_compare_exchange_strong(&handlers[i], &taken, own) || taken == own) {
      rg_replace_argument(call, HANDLER, (void *)relays[i]);
      return;
    }
  }
}
