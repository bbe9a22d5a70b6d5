package io.rankgrove.merge.internal.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.merge.internal.active.JobEditor;
import io.rankgrove.merge.internal.topology.RecordForwarder.Sink;
import io.rankgrove.model.internal.catalog.JobEdits;
import io.rankgrove.schemas.internal.JobEditCodec;
import io.rankgrove.schemas.internal.Receipt;
import org.apache.kafka.streams.processor.api.Record;

/**
 * Carries the edits of jobs between the partitions of the first stage. One partition decides, so
 * that two jobs cannot get one name. It sends its decision to all in the transaction that stores
 * it, so an edit reaches every partition or none, and all get the edits in one order.
 */
record EditRelay(JobEditor editor, RecordForwarder forwarder, PartialPublisher summaries) {
  private static final int DECIDING_PARTITION = 0;

  /**
   * Throws {@link InvalidFragmentException} with nothing written.
   *
   * @param delete erases the job in this partition
   */
  void process(Record<byte[], byte[]> record, String sentAs, Runnable delete) {
    JobEdits edits = JobEditCodec.decode(record.value());
    if (edits.version() > 0 && edits.isEmpty() && editor.hasRenamedJob(sentAs)) {
      // This has overtaken the deletion that caused it, which would then not find the job by its
      // name.
      delete.run();
    } else if (edits.version() > 0) {
      apply(sentAs, edits);
    } else if (forwarder.context().taskId().partition() == DECIDING_PARTITION) {
      send(sentAs, editor.decide(sentAs, edits));
    }
    forwarder.answer(record, Sink.RECEIPTS, Receipt.of(Receipt.Kind.DONE));
  }

  /** Frees the job's new name, and takes back a decision that the deletion has overtaken. */
  void deleted(String sentAs) {
    if (editor.hasDecidedOn(sentAs)) {
      send(sentAs, editor.decide(sentAs, JobEdits.NONE));
    }
  }

  private void apply(String sentAs, JobEdits decision) {
    if (editor.apply(sentAs, decision)) {
      summaries.changed(sentAs);
    }
    if (editor.hasNamesake(sentAs)) {
      send(sentAs, JobEdits.ofName(sentAs));
    }
  }

  private void send(String sentAs, JobEdits edits) {
    forwarder.send(
        Sink.EVERY_PARTITION, sentAs.getBytes(UTF_8), JobEditCodec.encode(sentAs, edits));
  }
}
