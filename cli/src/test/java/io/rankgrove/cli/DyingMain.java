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
    Duration timeout = Duration.ofMillis(how.startsWith("impatient") ? 300 : 60_000);
    Recorder.Builder builder = Recorder.builder().closeTimeout(timeout);
    if (how.endsWith("WithOwnSink")) {
      try (FragmentSink sink = FragmentSink.spool(Path.of(System.getenv("RANKGROVE_SPOOL")));
          Recorder recorder = builder.start(sink)) {
        work(recorder, how.replace("WithOwnSink", ""));
      }
    } else {
      try (Recorder recorder = builder.start()) {
        work(recorder, how);
      }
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
