package io.rankgrove.merge.internal.topology;

import io.rankgrove.schemas.internal.Receipt;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * Where a processor sends records. All of them join the task's transaction, and hasten its commit.
 */
record RecordForwarder(ProcessorContext<byte[], byte[]> context, CommitRequests commits) {
  /** The topology's sinks, each named like its constant. */
  enum Sink {
    FRAGMENTS,
    /** Of the fragments topic. */
    EVERY_PARTITION,
    REJECTED,
    RECEIPTS,
    PARTIALS,
    MERGED,
    PATHS,
    ALERTS,
    /** Receipts again: a sink belongs to one stage, or the stages would be one sub-topology. */
    DELETION_RECEIPTS
  }

  void send(Sink sink, byte[] key, byte @Nullable [] value) {
    context.forward(new Record<>(key, value, context.currentSystemTimeMs()), sink.name());
    commits.soon();
  }

  /** Forwards a record with the request's id, so that the next stage sends the receipt. */
  void passOn(Record<byte[], byte[]> request, Sink sink, byte[] key, byte @Nullable [] value) {
    context.forward(
        new Record<>(key, value, context.currentSystemTimeMs(), request.headers()), sink.name());
    commits.soon();
  }

  void answer(Record<byte[], byte[]> request, Sink sink, Receipt receipt) {
    Header id = request.headers().lastHeader(Receipt.HEADER);
    if (id != null && id.value() != null) {
      send(sink, id.value(), receipt.encode());
    }
  }
}
