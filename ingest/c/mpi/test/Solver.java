package mpi;

/** Rank 1 is slow. The argument is the library that java_bindings.c makes. */
public class Solver {
  public static void main(String[] arguments) throws InterruptedException {
    System.load(arguments[0]);
    Comm.init();
    for (int step = 0; step < 10; step++) {
      Thread.sleep(System.getenv("OMPI_COMM_WORLD_RANK").equals("1") ? 600 : 10);
      Comm.barrier();
    }
    Comm.finish();
  }
}

class Comm {
  static native void init();

  static native void barrier();

  static native void finish();
}
