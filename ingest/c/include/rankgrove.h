/*
 * Times the regions of one rank, with a call tree per thread. A background thread appends what they
 * gain to the spool directory, from which `rankgrove watch` sends it on.
 *
 * Recording starts with the first region, or at once if RANKGROVE_SAMPLE is set. It ends with the
 * process, whose exit code or fatal signal is reported. Any thread may call any function, but a
 * signal handler may not. Texts are UTF-8 and are copied.
 */
#ifndef RANKGROVE_H
#define RANKGROVE_H

#include <stdbool.h>
#include <stddef.h>

#define RANKGROVE_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* Enters a region under the one that the calling thread is in. */
RANKGROVE_API void rankgrove_push(const char *label);

/* The same for a label of this many bytes, which needs no terminator. */
RANKGROVE_API void rankgrove_push_n(const char *label, size_t bytes);

/* Leaves the region that the calling thread entered last. */
RANKGROVE_API void rankgrove_pop(void);

/* A call path. It stays valid as long as the process lives. NULL is the top of the tree. */
typedef const struct rankgrove_path *rankgrove_place;

/* The path that the calling thread is in. */
RANKGROVE_API rankgrove_place rankgrove_here(void);

/*
 * Puts the calling thread's next regions under a path of any thread. A thread that is inside a
 * region of its own stays there, or that time would count in two places.
 */
RANKGROVE_API void rankgrove_attach(rankgrove_place place);

/*
 * These two override the environment and MPI. Call them before the first region. The run is added
 * to the job's name, unless that has an @.
 */
RANKGROVE_API void rankgrove_set_job(const char *job);
RANKGROVE_API void rankgrove_set_rank(int rank, int rank_count /* 0 if unknown */);

/* Something that is varied between runs, such as the problem size. */
RANKGROVE_API void rankgrove_set_parameter(const char *name, const char *value);

/* Something that describes the run, such as a commit. */
RANKGROVE_API void rankgrove_set_metadata(const char *name, const char *value);

/*
 * Has the time ranges of some regions sent too, as RANKGROVE_RANGES does: "solve,io=write_*". It
 * applies to the call paths that a thread has not entered yet.
 */
RANKGROVE_API void rankgrove_add_ranges(const char *patterns);

/* Writes everything so far, and returns whether that worked. Waits at most ten seconds. */
RANKGROVE_API bool rankgrove_flush(void);

/*
 * Writes the rest and marks the rank as finished; later regions are ignored. Open regions count up
 * to now, without a lap. Runs at exit if it has not run before. Waits at most ten seconds.
 */
RANKGROVE_API void rankgrove_finish(void);

#ifdef __cplusplus
}
#endif

#endif
