#ifndef RG_JAVA_LAUNCHER_H
#define RG_JAVA_LAUNCHER_H

#include <stdbool.h>

/* Whether this process is the command java with our agent. Set before the JVM starts. */
extern bool rg_jvm_has_agent;

#endif
