/* The labels of native functions. Any thread may ask, but no signal handler. */
#ifndef RG_FUNCTION_NAMES_H
#define RG_FUNCTION_NAMES_H

#include "stack.h"

/*
 * Such as "LAMMPS_NS::PairLJCut::compute", or "libfoo.so+0x1a2b0" without a symbol. It is never
 * NULL and never freed, and need not be valid UTF-8. The clones of a function have one label, and
 * equal labels are one pointer.
 *
 * It takes a lock. The first call for a module reads its file, and demangling may take 200 KiB of
 * stack, so a background thread is the best caller.
 */
const char *rg_function_name(rg_function function);

/* The file name of its module, such as "libmpi.so.40", or "". Safe in a signal handler. */
const char *rg_function_module(rg_function function);

#endif
