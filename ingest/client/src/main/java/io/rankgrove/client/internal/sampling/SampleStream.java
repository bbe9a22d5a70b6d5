package io.rankgrove.client.internal.sampling;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.rankgrove.client.internal.jvm.Daemons;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.LongSupplier;
import javax.management.JMException;
import javax.management.ObjectName;
import jdk.jfr.Enabled;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;
import jdk.jfr.StackTrace;
import jdk.jfr.consumer.EventStream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;

/**
 * JFR's samples of running Java code. They come about once a second, with times of JFR's own clock.
 * Marks among them relate that to the recorder's clock, and tell how far the stream has come.
 * Thread-safe.
 */
final class SampleStream implements FlightRecorderListener {
  private static final String SAMPLE = "jdk.ExecutionSample";
  private static final String MARK = "io.rankgrove.ClockMark";
  private static final long PATIENCE_NS = 3_000_000_000L;

  /** A mark that took longer was interrupted between its two clocks. */
  private static final long EXACT_MARK_NS = 50_000;

  /** JFR ends the JVM if it cannot write, so it must be gone before the disk is full. */
  private static final long LEAST_FREE_BYTES = 64 << 20;

  private final LongSupplier clock;
  private final Listener listener;
  private final Recording recording;
  private final EventStream stream;
  private final FrameLabels labels = new FrameLabels();
  private final Thread reader;

  /** The recorder's clock less JFR's. Only the reader uses these two. */
  private long offsetNs;

  private long readNs;
  private long deliveredNs;
  private boolean ended;

  /** A mark that is known to be in the recording. */
  private volatile long recordedNs;

  interface Listener {
    void sampled(RecordedThread thread, long timeNs, List<String> stack);
  }

  @Name(MARK)
  @Enabled(false)
  @StackTrace(false)
  static final class Mark extends Event {
    long clockNs;
  }

  /**
   * @throws IOException if the temporary directory cannot take JFR's files
   */
  SampleStream(long periodNs, LongSupplier clock, Listener listener) throws IOException {
    this.clock = clock;
    this.listener = listener;
    checkRoom();
    deepenStacks();
    Instant start = Instant.now();
    readNs = clock.getAsLong();
    deliveredNs = readNs;
    recordedNs = readNs;
    offsetNs = readNs - epochNs(start);
    recording = new Recording();
    recording.setName("Rankgrove");
    recording.setMaxAge(Duration.ofSeconds(30));
    recording.enable(SAMPLE).withPeriod(Duration.ofNanos(periodNs));
    recording.enable(Mark.class);
    stream = EventStream.openRepository();
    stream.setStartTime(start);
    stream.onEvent(SAMPLE, this::readSample);
    stream.onEvent(MARK, this::readMark);
    stream.onFlush(() -> delivered(readNs));
    stream.onError(skipped -> {});
    recording.start();
    reader = Daemons.start(this::read, "rankgrove-samples");
    FlightRecorder.addListener(this);
  }

  static void checkRoom() throws IOException {
    File directory = new File(System.getProperty("java.io.tmpdir"));
    if (!directory.canWrite() || directory.getUsableSpace() < LEAST_FREE_BYTES) {
      throw new IOException(
          "JFR needs %d MiB in %s; set java.io.tmpdir to a directory that has them"
              .formatted(LEAST_FREE_BYTES >> 20, directory));
    }
  }

  /** Returns the mark's time. The caller must hold no lock that a listener takes. */
  long mark() {
    Mark mark = new Mark();
    mark.begin();
    mark.clockNs = clock.getAsLong();
    mark.commit();
    if (recording.getState() == RecordingState.RUNNING) {
      recordedNs = mark.clockNs;
    }
    return mark.clockNs;
  }

  /** Waits a bounded time until the samples before a mark have been given to the listener. */
  synchronized void await(long markNs) {
    long deadlineNs = System.nanoTime() + PATIENCE_NS;
    try {
      while (!ended && deliveredNs - markNs < 0 && deadlineNs - System.nanoTime() > 0) {
        NANOSECONDS.timedWait(this, deadlineNs - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Delivers the last samples first. */
  void stop() {
    mark();
    try {
      recording.stop();
    } catch (IllegalStateException stoppedBefore) {
      // By JFR's shutdown hook, or by a user's jcmd.
    }
    drain();
    FlightRecorder.removeListener(this);
    recording.close();
  }

  /** At exit, this holds JFR's own hook back from deleting the samples that are not yet read. */
  @Override
  @SuppressWarnings("ReferenceEquality")
  public void recordingStateChanged(Recording changed) {
    if (changed == recording && changed.getState() == RecordingState.STOPPED) {
      drain();
    }
  }

  private void drain() {
    // It may be asleep until the next flush, which will not come.
    reader.interrupt();
    await(recordedNs);
    end();
    stream.close();
  }

  private void read() {
    try {
      stream.start();
    } catch (RuntimeException | InternalError closed) {
      // The files go away at exit. From here on, running time stays in the regions.
    } finally {
      end();
    }
  }

  private void readSample(RecordedEvent event) {
    RecordedThread thread = event.getThread("sampledThread");
    if (thread != null && event.getStackTrace() != null) {
      listener.sampled(
          thread, epochNs(event.getStartTime()) + offsetNs, labels.of(event.getStackTrace()));
    }
  }

  private void readMark(RecordedEvent event) {
    long clockNs = event.getLong("clockNs");
    readNs = clockNs - readNs > 0 ? clockNs : readNs;
    if (event.getDuration().toNanos() < EXACT_MARK_NS) {
      offsetNs = clockNs - epochNs(event.getStartTime());
    }
  }

  private synchronized void delivered(long untilNs) {
    deliveredNs = untilNs;
    notifyAll();
  }

  private synchronized void end() {
    ended = true;
    notifyAll();
  }

  private static long epochNs(Instant time) {
    return ChronoUnit.NANOS.between(Instant.EPOCH, time);
  }

  /**
   * JFR keeps 64 frames unless it is told otherwise before its first use. The public way starts the
   * JDK's logging, so the agent opens another.
   */
  private static void deepenStacks() {
    if (FlightRecorder.isInitialized()) {
      return;
    }
    try {
      if (Recording.class.getModule().isOpen("jdk.jfr.internal", SampleStream.class.getModule())) {
        Class.forName("jdk.jfr.internal.Options")
            .getMethod("setStackDepth", Integer.class)
            .invoke(null, FrameLabels.MAX_DEPTH);
      } else {
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "jfrConfigure",
                new Object[] {new String[] {"stackdepth=" + FrameLabels.MAX_DEPTH}},
                new String[] {String[].class.getName()});
      }
    } catch (ReflectiveOperationException | JMException unsupported) {
      // Deeper stacks are then marked as truncated.
    }
  }
}
