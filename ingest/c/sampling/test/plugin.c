/* What the stress program loads and unloads. */
static _Thread_local int calls;

int plugin_work(void (*callback)(void)) {
  for (volatile int i = 0; i < 20000; i++) {
  }
  callback();
  return ++calls;
}
