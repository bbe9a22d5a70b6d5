#include "executable.h"

#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "program.h"
#include "text.h"

/* Wherever they are installed. Some change credentials or namespaces, which needs a single thread.
 */
static const char LAUNCHERS[] =
    "mpirun mpirun.* mpiexec mpiexec.* orterun orted prte prted prterun prun oshrun hydra_* "
    "pmi_proxy mpirun_rsh mpispawn srun salloc sbatch slurmstepd aprun palsd jsrun lrun ibrun "
    "blaunch pbsdsh pbs_tmrsh flux flux-* ssh rsh pdsh "
    "sh bash dash ash ksh ksh93 mksh zsh csh tcsh fish busybox env numactl taskset hwloc-bind "
    "apptainer singularity starter starter-suid squashfuse* fuse-overlayfs ch-run enroot-* shifter "
    "sarus podman docker conmon runc crun bwrap unshare nsenter setpriv capsh runuser chroot tini "
    "gdb strace ltrace perf nsys ncu micromamba mamba pixi uv";

static const char INTERPRETERS[] = "python python[0-9]* platform-python* pypy pypy[0-9]* java";

/* Only as part of the system: a user's own program may well be called sort or test. */
static const char TOOLS[] =
    "time timeout nice nohup stdbuf setsid xargs flock watch make gmake cmake ctest ninja "
    "cat cp mv rm ln ls mkdir rmdir mktemp touch chmod date sleep echo printf test true false tee "
    "head tail cut tr wc sort uniq seq expr basename dirname readlink hostname uname id ps find du "
    "df dd diff cmp grep sed *awk bc jq perl* tclsh* lua* *sum tar gzip pigz bzip2 xz zstd zip "
    "unzip rsync scp curl wget git git-* nvidia-smi rocm-smi "
    "cc1 cc1plus f951 lto1 collect2 as ld ld.* *-linux-gnu-* gcc* g++* gfortran* clang* flang*";

static bool is_listed(const char *name, const char *list) {
  for (rg_text rest = rg_text_of(list); rest.size > 0;) {
    rg_text word = rg_text_take(&rest, ' ');
    char pattern[32];
    snprintf(pattern, sizeof pattern, "%.*s", (int)word.size, word.bytes);
    if (fnmatch(pattern, name, 0) == 0) {
      return true;
    }
  }
  return false;
}

/* Conda, Nix and Spack keep the same tools elsewhere, in a directory that has the basic ones too.
 */
static bool is_installed(const char *path, const char *name) {
  char neighbour[PATH_MAX + 8];
  snprintf(neighbour, sizeof neighbour, "%.*smkdir", (int)(name - path), path);
  return is_listed(path, "/bin/* /sbin/* /lib/* /usr/bin/* /usr/sbin/* /usr/lib*") ||
         access(neighbour, X_OK) == 0;
}

/* Every launcher of a JVM links libjli. */
static int is_of_java(struct dl_phdr_info *module, size_t size, void *unused) {
  (void)size, (void)unused;
  return strstr(module->dlpi_name, "/libjli.so") != NULL;
}

rg_executable rg_executable_of_process(void) {
  char path[PATH_MAX] = "";
  if (readlink("/proc/self/exe", path, sizeof path - 1) <= 0) {
    snprintf(path, sizeof path, "%s", program_invocation_name);
  }
  const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
  rg_executable executable = {
      .is_excluded = is_listed(name, LAUNCHERS) || is_listed(name, INTERPRETERS) ||
                     dl_iterate_phdr(is_of_java, NULL),
      .is_installed = is_installed(path, name),
      .may_exec = rg_program_refers_to("execv") || rg_program_refers_to("execl")};
  /* One file may be all the basic tools, and tell by its first argument which it is. */
  executable.is_tool = executable.is_installed &&
                       (is_listed(name, TOOLS) || is_listed(program_invocation_short_name, TOOLS));
  return executable;
}

static const void *module_that_defines(const char *function) {
  Dl_info place;
  return dladdr(dlsym(RTLD_DEFAULT, function), &place) ? place.dli_fbase : NULL;
}

/* A static one exports no name of its own, but it alone stands in for barriers. */
bool rg_is_behind_thread_sanitizer(void) {
  const void *first = module_that_defines("pthread_create");
  return first == module_that_defines("pthread_barrier_wait") &&
         first != module_that_defines("pthread_attr_setstacksize");
}
