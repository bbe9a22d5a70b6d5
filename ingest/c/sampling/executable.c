#include "executable.h"

#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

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

static bool refers_to_exec(const struct dl_phdr_info *module) {
  uintptr_t names = 0;
  size_t size = 0;
  for (int i = 0; i < module->dlpi_phnum; i++) {
    if (module->dlpi_phdr[i].p_type == PT_DYNAMIC) {
      const ElfW(Dyn) *entry = (const void *)(module->dlpi_addr + module->dlpi_phdr[i].p_vaddr);
      for (; entry->d_tag != DT_NULL; entry++) {
        names = entry->d_tag == DT_STRTAB ? entry->d_un.d_ptr : names;
        size = entry->d_tag == DT_STRSZ ? entry->d_un.d_val : size;
      }
    }
  }
  /* The loader adds the module's address, unless the table is read-only. */
  const char *table = (const char *)(names < module->dlpi_addr ? names + module->dlpi_addr : names);
  return names != 0 && (memmem(table, size, "execv", 5) || memmem(table, size, "execl", 5));
}

/* The executable is the module without a name. Every launcher of a JVM links libjli. */
static int inspect_module(struct dl_phdr_info *module, size_t size, void *result) {
  (void)size;
  rg_executable *executable = result;
  executable->may_exec |= module->dlpi_name[0] == '\0' && refers_to_exec(module);
  executable->is_excluded |= strstr(module->dlpi_name, "/libjli.so") != NULL;
  return 0;
}

rg_executable rg_executable_of_process(void) {
  char path[PATH_MAX] = "";
  if (readlink("/proc/self/exe", path, sizeof path - 1) <= 0) {
    snprintf(path, sizeof path, "%s", program_invocation_name);
  }
  const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
  rg_executable executable = {
      .is_excluded = is_listed(name, LAUNCHERS) || is_listed(name, INTERPRETERS),
      .is_installed = is_installed(path, name)};
  /* One file may be all the basic tools, and tell by its first argument which it is. */
  executable.is_tool = executable.is_installed &&
                       (is_listed(name, TOOLS) || is_listed(program_invocation_short_name, TOOLS));
  dl_iterate_phdr(inspect_module, &executable);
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
