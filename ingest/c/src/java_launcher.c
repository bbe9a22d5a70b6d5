/*
 * Gives the agent that RANKGROVE_JAVA_AGENT names to the command java, by standing in for the
 * function that its main calls. JAVA_TOOL_OPTIONS would make every JVM print a line, and would end
 * one that cannot load agents. Like interposed.c, this is also part of the MPI library.
 */
#include "java_launcher.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "rankgrove.h"

enum { FIRST_RELEASE = 17 };

/* As the JDK has declared it since release 7. */
typedef int launcher(int argc, char **argv, int tool_argc, const char **tool_argv, int class_count,
                     const char **classes, const char *version, const char *short_version,
                     const char *program, const char *name, unsigned char is_tool,
                     unsigned char expands_class_path, unsigned char is_windowed, int ergonomics);

RANKGROVE_API launcher JLI_Launch;

bool rg_jvm_has_agent;

/* A runtime that jlink made may lack the library, which lies beside the launcher's. */
static bool loads_agents(void *launch) {
  Dl_info info;
  const char *slash = dladdr(launch, &info) ? strrchr(info.dli_fname, '/') : NULL;
  if (!slash) {
    return false;
  }
  char path[PATH_MAX];
  int length = snprintf(path, sizeof path, "%.*s/libinstrument.so", (int)(slash - info.dli_fname),
                        info.dli_fname);
  return length < PATH_MAX && access(path, R_OK) == 0;
}

/* The JVM takes what follows an equals sign for the agent's options, and ends without its jar. */
static bool is_wanted(const char *agent) {
  const char *rate = getenv("RANKGROVE_SAMPLE");
  return agent && rate && strtod(rate, NULL) > 0 && !strchr(agent, '=') && access(agent, R_OK) == 0;
}

/* A JVM with one of these may end if it has an agent. A file of options may hold any of them. */
static bool excludes_agents(const char *options) {
  static const char *const words[] = {"ArchiveClassesAtExit",
                                      "AutoCreateSharedArchive",
                                      "RecordDynamicDumpInfo",
                                      "-Xshare:dump",
                                      "-XX:AOT",
                                      "java.system.class.loader",
                                      "java.security.manager",
                                      "-XX:VMOptionsFile",
                                      "-XX:Flags"};
  for (size_t i = 0; options && i < sizeof words / sizeof *words; i++) {
    if (strstr(options, words[i])) {
      return true;
    }
  }
  return false;
}

/* The launcher's main has put argument files and JDK_JAVA_OPTIONS among the arguments. */
static bool options_allow_agents(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    if (excludes_agents(argv[i])) {
      return false;
    }
  }
  return !excludes_agents(getenv("JAVA_TOOL_OPTIONS")) && !excludes_agents(getenv("_JAVA_OPTIONS"));
}

/* Null if the arguments are to stay. The launcher may execute itself again, with ours. */
static char **with_agent(int argc, char **argv, const char *agent) {
  char *option = NULL;
  if (argc < 2 || asprintf(&option, "-javaagent:%s", agent) < 0) {
    return NULL;
  }
  char **more = strcmp(argv[1], option) == 0 ? NULL : calloc((size_t)argc + 2, sizeof *more);
  if (!more) {
    free(option);
    return NULL;
  }
  more[0] = argv[0];
  more[1] = option;
  memcpy(more + 2, argv + 1, (size_t)(argc - 1) * sizeof *more);
  return more;
}

int JLI_Launch(int argc, char **argv, int tool_argc, const char **tool_argv, int class_count,
               const char **classes, const char *version, const char *short_version,
               const char *program, const char *name, unsigned char is_tool,
               unsigned char expands_class_path, unsigned char is_windowed, int ergonomics) {
  void *next = dlsym(RTLD_NEXT, "JLI_Launch");
  if (!next) {
    fputs("Rankgrove cannot find Java's launcher; start this program without LD_PRELOAD\n", stderr);
    return EXIT_FAILURE;
  }
  const char *agent = getenv("RANKGROVE_JAVA_AGENT");
  /* Tools such as javac are no job. */
  bool adds = !is_tool && version && atoi(version) >= FIRST_RELEASE && is_wanted(agent) &&
              loads_agents(next) && options_allow_agents(argc, argv);
  char **more = adds ? with_agent(argc, argv, agent) : NULL;
  rg_jvm_has_agent = more != NULL;
  for (int i = 1; i < argc; i++) {
    rg_jvm_has_agent |= strstr(argv[i], "-javaagent:") && strstr(argv[i], "rankgrove-agent");
  }
  return ((launcher *)next)(more ? argc + 1 : argc, more ? more : argv, tool_argc, tool_argv,
                            class_count, classes, version, short_version, program, name, is_tool,
                            expands_class_path, is_windowed, ergonomics);
}
