package io.rankgrove.model.internal.tree;

import io.rankgrove.model.Metric;
import io.rankgrove.model.Node;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names that all samplers give to the parts of a tree, and what a frame's name tells. */
public final class SampledNodes {
  /** The root of a rank's main thread. */
  public static final String PROGRAM = "program";

  /** The root of every other sampled thread. */
  public static final String OTHER_THREADS = "(other threads)";

  /** The leaf for the time that a thread did not run. */
  public static final String BLOCKED = "(blocked)";

  /** The frame that Python's sampler puts below the backward pass of a process that uses a GPU. */
  static final String GPU_BACKWARD = "(GPU backward)";

  public static final Metric SAMPLES = Metric.exclusive("samples", "");

  /** Distributions strip these libraries, so most of their frames are an offset. */
  private static final Pattern OPENMP =
      Pattern.compile("(GOMP|gomp|_*kmpc?)_|kmp_flag|lib(g|i)?omp5?[-.]");

  /**
   * Names that start with two underscores are the system's, but for what gfortran, IBM XL, Cython,
   * NVHPC, clang and nvcc make of a program's functions, and Python's special methods.
   */
  private static final String RESERVED =
      "__(?!\\w+_N?MOD_|pyx_|nv_\\w+F\\d+L\\d|omp_(outlined|offloading)|device_stub_|[a-z]+__\\b).*";

  private static final Pattern SYSTEM =
      Pattern.compile(
          String.join(
              "|",
              "(lib(c|m|mvec|pthread|rt|stdc\\+\\+|gcc_s|gfortran)[-.]|ld-linux|\\[?(linux-)?vdso).*",
              RESERVED,
              "(_IO_|_int_|_dl_|_gfortran_|_ZGV|pthread_|std::|operator (new|delete)).*",
              "sem_((try|timed|clock)?wait|post).*",
              "(java|jdk|sun)\\..+",
              "(a?(sin|cos|tan)h?|atan2|sincos|c?exp(2|10|m1)?|c?log(2|10|1p)?|c?pow|c?sqrt|cbrt"
                  + "|hypot|erfc?|[lt]gamma|fmod|floor|ceil|round)([fl]|f\\d+x?)?",
              "mem(cpy|move|set|cmp|chr)|str(len|n?cmp|n?cpy|chr)|[mc]alloc|realloc|c?free|qsort(_r)?",
              "(clock_nano|nano|u)?sleep|clock_gettime|gettimeofday|sched_yield|syscall|pause",
              "[pf]?(read|write)(64)?|fflush|fsync|p?poll|p?select|epoll_p?wait|waitpid|recv|send"));

  /** Python's frames are {@code function (file)}, with the file as from its import path. */
  private static final Pattern PYTHON_FRAME = Pattern.compile("\\S+ \\((.*\\.py|<.*>)\\)");

  /** What waits in Python's own library, and the frames through which PyTorch calls a module. */
  private static final Pattern PYTHON_SYSTEM =
      Pattern.compile(
          "<frozen .*|(threading|queue|selectors|socket|ssl|subprocess|contextlib)\\.py"
              + "|(multiprocessing|concurrent|asyncio)/.*|torch/nn/modules/module\\.py");

  private SampledNodes() {}

  public static boolean isBlocked(Node node) {
    return node.isSampled() && node.label().equals(BLOCKED);
  }

  /** Whether it is a function of the OpenMP runtime, and not a parallel region that this calls. */
  public static boolean isOpenMp(Node node) {
    return node.isSampled() && OPENMP.matcher(node.name()).lookingAt();
  }

  /**
   * Whether it is {@link #BLOCKED} or a function of a language's runtime, such as {@code exp} or
   * {@code Thread.sleep}, which says little without its caller.
   */
  public static boolean isRuntime(Node node) {
    if (!node.isSampled()) {
      return false;
    }
    Matcher python = PYTHON_FRAME.matcher(node.name());
    return python.matches()
        ? PYTHON_SYSTEM.matcher(python.group(1)).matches()
        : isBlocked(node) || node.name().equals(GPU_BACKWARD) || isRuntimeFunction(node.name());
  }

  /** The same by the name of a function that is not Python's. */
  public static boolean isRuntimeFunction(String name) {
    return OPENMP.matcher(name).lookingAt() || SYSTEM.matcher(name).matches();
  }
}
