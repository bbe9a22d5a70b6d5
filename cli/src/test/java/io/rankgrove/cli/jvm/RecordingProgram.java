package io.rankgrove.cli.jvm;

import io.rankgrove.client.Recorder;

/** Has regions of its own. The argument is its job's name. */
public final class RecordingProgram {
  private RecordingProgram() {}

  public static void main(String[] name) throws InterruptedException {
    PlainProgram.nap(300);
    try (Recorder recorder = Recorder.builder().job(name[0]).start()) {
      Thread helper = new Thread(() -> recorder.region("help").close());
      helper.start();
      helper.join();
      for (int step = 0; step < 10; step++) {
        step(recorder);
      }
    }
  }

  private static void step(Recorder recorder) throws InterruptedException {
    try (var step = recorder.region("step")) {
      try (var solve = recorder.region("solve")) {
        PlainProgram.compute(100);
      }
      try (var load = recorder.region("load")) {
        PlainProgram.nap(50);
      }
    }
  }
}
