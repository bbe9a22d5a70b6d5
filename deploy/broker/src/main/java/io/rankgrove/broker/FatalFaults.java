package io.rankgrove.broker;

import java.io.IOException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import kafka.server.FaultHandlerFactory;
import org.apache.kafka.server.fault.FaultHandler;
import org.apache.kafka.server.fault.LoggingFaultHandler;
import org.apache.kafka.storage.internals.log.LogDirFailureChannel;
import org.jspecify.annotations.Nullable;

/**
 * Reports the faults on which Kafka would halt the whole process without a word, such as a full
 * disk. Nothing is acknowledged from a directory that has failed.
 */
final class FatalFaults implements FaultHandlerFactory {
  private final CompletableFuture<Throwable> first = new CompletableFuture<>();

  CompletableFuture<Throwable> first() {
    return first.copy();
  }

  @Override
  public FaultHandler build(String name, boolean fatal, Runnable action) {
    FaultHandler logging = new LoggingFaultHandler(name, action);
    if (!fatal) {
      return logging;
    }
    return (message, cause) -> {
      report(message, cause);
      return logging.handleFault(message, cause);
    };
  }

  LogDirFailureChannel directoryFailures() {
    return new LogDirFailureChannel(1) {
      @Override
      public void maybeAddOfflineLogDir(String directory, String message, IOException cause) {
        super.maybeAddOfflineLogDir(directory, message, cause);
        report(message, cause);
      }

      /** Waits until it is interrupted, since its caller halts the process on an answer. */
      @Override
      public String takeNextOfflineLogDir() throws InterruptedException {
        return new ArrayBlockingQueue<String>(1).take();
      }
    };
  }

  private void report(String message, @Nullable Throwable cause) {
    first.complete(new IOException(cause == null ? message : message + ": " + cause, cause));
  }
}
