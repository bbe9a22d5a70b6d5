package io.rankgrove.model.frame;

import io.rankgrove.model.internal.tree.SampledNodes;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the name of a stack frame tells of its library. A name does not say whose code it is, so
 * only well-known libraries count, and all else is the program's.
 */
record LibraryFrame(String library, Role role) {
  enum Role {
    /** Folds into a caller of its own library. */
    PLAIN,
    /** Also takes in the language's runtime that it calls. */
    ABOVE_RUNTIME,
    /** The same, but it never folds: a model's layer, or an import. */
    LANDMARK,
    /** The program starts here, so its library is no library to this program. */
    MAIN,
    /** Only passes a call on, and folds into any caller. */
    WRAPPER
  }

  /** The runtimes of all languages count as one library. */
  static final String RUNTIME = "runtime";

  /** Where the C library starts a process or a thread, and how it gets memory. */
  private static final Pattern C_LIBRARY =
      Pattern.compile(
          "_start|call_init|start_thread|clone3?|sysmalloc|m(un|re)?map(64)?|madvise|s?brk");

  /** A shared library's function without a symbol, or its stub for calls into another. */
  private static final Pattern NAMELESS = Pattern.compile("(lib\\S+?)(\\+0x\\p{XDigit}+|@plt)");

  /** Our sampler and py-spy give the function, and the file from its outermost package on. */
  private static final Pattern PYTHON =
      Pattern.compile("(\\S+) \\((([^/]+)/.*\\.py|[^/]+\\.py|<frozen .*>)(:\\d+)?\\)");

  private static final Set<String> PYTHON_RUNTIME =
      words(
          """
          asyncio collections concurrent ctypes email encodings html http importlib json logging
          multiprocessing pathlib re sqlite3 unittest urllib xml zipfile _pyio.py argparse.py ast.py
          base64.py bz2.py contextlib.py copy.py csv.py dataclasses.py enum.py fnmatch.py functools.py
          glob.py gzip.py inspect.py linecache.py lzma.py os.py pathlib.py pickle.py posixpath.py
          queue.py random.py selectors.py shutil.py socket.py ssl.py statistics.py subprocess.py
          tarfile.py tempfile.py threading.py traceback.py typing.py warnings.py zipfile.py""");

  private static final Set<String> PYTHON_LIBRARIES =
      words(
          """
          PIL accelerate botocore cupy cv2 dask deepspeed diffusers flax fsspec
          h5py horovod huggingface_hub jax keras lightning lightning_fabric matplotlib mpi4py networkx
          numba numpy optax pandas pyarrow pytorch_lightning ray requests scipy sklearn sympy
          tensorboard tensorflow timm tokenizers torch torchaudio torchmetrics torchvision tqdm
          transformers triton urllib3 wandb xarray yaml zarr""");

  private static final Pattern PYTHON_WRAPPER =
      Pattern.compile(
          "(.*\\.)?(\\w*wrapper|inner|_fn|_use_grad|_no_grad_wrapper|maybe_fallback|decorate_\\w+"
              + "|_(wrapped_)?call_impl)");

  private static final Pattern PYTHON_LANDMARK = Pattern.compile("<module>|(.*\\.)?forward");

  /** Group 1 is the runtime, and group 2 another library. async-profiler writes slashes. */
  private static final Pattern JAVA =
      Pattern.compile(
          "(?:(javax?|jdk|sun|kotlinx?|scala)|(akka|reactor|ai.djl|ch.qos|com.(?:fasterxml|sun)"
              + "|io.(?:grpc|javalin|micrometer|netty)|(?:com.google|org.(?:apache|codehaus|eclipse)).\\w+"
              + "|org.(?:deeplearning4j|hibernate|junit|nd4j|rocksdb|slf4j|springframework|tensorflow)))"
              + "[./].*[A-Z].*\\..+");

  /** Empty for a function of the program's own. */
  static Optional<LibraryFrame> of(String name) {
    Matcher python = PYTHON.matcher(name);
    if (python.matches()) {
      return ofPython(python.group(1), python.group(python.group(3) == null ? 2 : 3));
    }
    if (name.contains("$$Lambda")) {
      return found(RUNTIME, Role.WRAPPER);
    }
    Matcher java = JAVA.matcher(name);
    if (java.matches()) {
      return java.group(1) != null
          ? found(RUNTIME, Role.PLAIN)
          : found(java.group(2), name.endsWith(".main") ? Role.MAIN : Role.ABOVE_RUNTIME);
    }
    if (SampledNodes.isRuntimeFunction(name) || C_LIBRARY.matcher(name).matches()) {
      return found(RUNTIME, Role.PLAIN);
    }
    Matcher nameless = NAMELESS.matcher(name);
    return nameless.matches() ? found(nameless.group(1), Role.PLAIN) : Optional.empty();
  }

  /** Whether a call of this from the given frame stays inside that frame's library. */
  boolean foldsInto(LibraryFrame caller) {
    return role != Role.LANDMARK
        && (library.equals(caller.library)
            || (library.equals(RUNTIME) && caller.role != Role.PLAIN));
  }

  private static Optional<LibraryFrame> ofPython(String function, String module) {
    boolean isRuntime = module.startsWith("<") || PYTHON_RUNTIME.contains(module);
    if (!isRuntime && !PYTHON_LIBRARIES.contains(module)) {
      return Optional.empty();
    }
    String library = isRuntime ? RUNTIME : module;
    if (PYTHON_WRAPPER.matcher(function).matches()) {
      return found(library, Role.WRAPPER);
    }
    return found(
        library, PYTHON_LANDMARK.matcher(function).matches() ? Role.LANDMARK : Role.ABOVE_RUNTIME);
  }

  private static Optional<LibraryFrame> found(String library, Role role) {
    return Optional.of(new LibraryFrame(library, role));
  }

  private static Set<String> words(String text) {
    return Set.of(text.split("\\s+"));
  }
}
