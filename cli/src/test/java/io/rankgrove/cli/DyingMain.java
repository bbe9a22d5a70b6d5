package io.rankgrove.cli;

import io.rankgrove.client.FragmentSink;
import io.rankgrove.client.Recorder;
import java.nio.file.Path;
import java.time.Duration;

/** A program that records three steps, and then ends in the way that its argument names. */
public final class DyingMain {
  private DyingMain() {}

  public static void main(String[] arguments) throws InterruptedException {
    String how = arguments[0];
    if (how.equals("throwWithOwnSink")) {
      try (FragmentSink sink = FragmentSink.spool(Path.of(System.getenv("RANKGROVE_SPOOL")));
          Recorder recorder = Recorder.builder().start(sink)) {
        work(recorder, "throw");
      }
    }
    Duration timeout = Duration.ofMillis(how.equals("impatient") ? 300 : 60_000);
    try (Recorder recorder = Recorder.builder().closeTimeout(timeout).start()) {
      work(recorder, how);
    }
  }

  private static void work(Recorder recorder, String how) throws InterruptedException {
    for (int step = 0; step < 3; step++) {
      recorder.region("step").close();
    }
    switch (how) {
      case "throw" -> throw new IllegalStateException("diverged");
      case "exit" -> Recorder.exit(3);
      case "systemExit" -> {
        Runtime.getRuntime().addShutdownHook(new Thread(recorder::close));
        System.exit(260);
      }
      case "exitWell" -> System.exit(0);
      case "sleep" -> {
        System.out.println("asleep");
        Thread.sleep(Long.MAX_VALUE);
      }
      case "throwInWorker" -> {
        Thread worker = new Thread(() -> Integer.parseInt("not fatal"));
        worker.start();
        worker.join();
      }
      default -> {}
    }
  }
}
