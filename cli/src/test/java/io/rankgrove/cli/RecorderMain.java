package io.rankgrove.cli;

import io.rankgrove.client.Recorder;

/** A program that records one region, and takes all its settings from the environment. */
public final class RecorderMain {
  private RecorderMain() {}

  public static void main(String[] arguments) {
    try (Recorder recorder = Recorder.builder().start()) {
      recorder.region("solve").close();
    }
  }
}
