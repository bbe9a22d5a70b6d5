/* Built with several names and frame sizes, for libraries that differ in nothing else. */
__attribute__((noinline)) static void INNER(void (*callback)(void)) {
  char variables[FRAME_BYTES];
  callback();
  __asm__ volatile("" : : "r"(variables) : "memory");
}

void plugin_enter(void (*callback)(void)) {
  INNER(callback);
  __asm__ volatile("");
}
