package io.rankgrove.client;

import io.rankgrove.client.internal.jvm.Handover;
import io.rankgrove.client.internal.launch.JobIdentity;
import io.rankgrove.client.internal.sampling.JvmSampler;
import java.lang.instrument.Instrumentation;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Records a JVM for the agent, which loads these classes apart from the program's. */
final class AgentRecorder {
  private static final double DEFAULT_RATE = 100;

  /** A program that has a recorder may name another job, and then the agent's should not exist. */
  private static final Duration SILENCE_BESIDE_A_RECORDER = Duration.ofSeconds(10);

  /** No program at all, as in {@code java -version}, or Rankgrove's own command. */
  private static final Pattern NO_JOB = Pattern.compile("$|(\\S*/)?rankgrove\\.jar( |$)");

  private AgentRecorder() {}

  /** Called by name, on the main thread. The recorder is closed at exit. */
  static void start(Instrumentation jvm) {
    double rate = new RecorderVariables(System.getenv()).sampleRate().orElse(DEFAULT_RATE);
    if (rate == 0
        || NO_JOB.matcher(System.getProperty("sun.java.command", "").strip()).lookingAt()
        || !JvmSampler.isPossible()) {
      return;
    }
    open(jvm, "java.base", "java.lang");
    open(jvm, "jdk.jfr", "jdk.jfr.internal");
    boolean hasRecorder =
        ClassLoader.getSystemResource("io/rankgrove/client/Recorder.class") != null;
    Recorder recorder =
        Recorder.builder()
            .sample(rate)
            .startSilent(hasRecorder ? SILENCE_BESIDE_A_RECORDER : Duration.ZERO);
    Handover.offer(
        successor -> recorder.handOver(successor, JobIdentity.ofThisProcess().name(), rate));
  }

  /** To the agent's classes only. */
  private static void open(Instrumentation jvm, String module, String name) {
    jvm.redefineModule(
        ModuleLayer.boot().findModule(module).orElseThrow(),
        Set.of(),
        Map.of(),
        Map.of(name, Set.of(AgentRecorder.class.getModule())),
        Set.of(),
        Map.of());
  }
}
