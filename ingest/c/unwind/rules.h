/* The rule of any address, from a cache that all threads and signal handlers share. */
#ifndef RG_RULES_H
#define RG_RULES_H

#include "modules.h"
#include "rule.h"

/* Unless the frame was interrupted at pc, pc is a return address. */
rg_rule rg_rule_at(rg_module_view *view, uintptr_t pc, bool interrupted);

#endif
