/* A rank must finish before an exec, and cannot go on if that fails. So failures are foreseen. */
#ifndef RG_EXEC_CHECK_H
#define RG_EXEC_CHECK_H

#include <stdbool.h>

/* The file is NULL if it is not known by a name. It allocates nothing. */
bool rg_exec_will_work(const char *file, bool searches_path, char *const arguments[],
                       char *const variables[]);

#endif
