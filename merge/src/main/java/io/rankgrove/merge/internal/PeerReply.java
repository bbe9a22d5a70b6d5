package io.rankgrove.merge.internal;

import io.rankgrove.merge.internal.store.CellsCodec;
import io.rankgrove.merge.internal.store.JobSource;
import io.rankgrove.merge.internal.store.MarksCodec;
import io.rankgrove.merge.internal.store.OpenJobPart;
import io.rankgrove.merge.internal.store.ProgressCodec;
import io.rankgrove.merge.internal.store.RangeCodec;
import io.rankgrove.merge.internal.store.TreeCodec;
import io.rankgrove.model.Layer;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.read.RangePart;
import io.rankgrove.model.internal.read.RankCells;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;
import io.rankgrove.schemas.internal.ModelCodec;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;

/**
 * Writes the reply to a {@link PeerRequest}: frames that each start with their length as four
 * bytes, then an empty one. A reply without that end was cut short and counts for nothing.
 *
 * <pre>
 * JOBS      a frame per job: name, progress
 * PROGRESS  at most one frame: progress
 * OPEN      nothing, or a frame of progress, dictionary and marks and then a frame per rank
 * HISTORY   the same, with a frame per window unless it is of paths
 * RANGES    nothing, or a frame of progress and captures and then a frame per block of ranges
 * NAMES     a frame per renamed job: its first name and its current one
 * </pre>
 */
final class PeerReply {
  private final DataOutputStream out;

  private PeerReply(OutputStream out) {
    this.out = new DataOutputStream(out);
  }

  static void write(PeerRequest request, JobSource source, OutputStream out) throws IOException {
    PeerReply reply = new PeerReply(out);
    try {
      switch (request.kind()) {
        case JOBS ->
            source
                .jobs(request.job())
                .forEach(
                    (job, progress) ->
                        reply.send(withProgress(new AvroWriter().writeString(job), progress)));
        case PROGRESS ->
            source
                .progress(request.job())
                .ifPresent(progress -> reply.send(withProgress(new AvroWriter(), progress)));
        case NAMES ->
            source
                .newNames()
                .forEach(
                    (job, name) -> reply.send(new AvroWriter().writeString(job).writeString(name)));
        case OPEN -> source.open(request.job(), request.scope()).ifPresent(reply::sendAndClose);
        case HISTORY ->
            source.history(request.job(), request.historyQuery()).ifPresent(reply::sendAndClose);
        case RANGES -> source.ranges(request.job(), request.scope()).ifPresent(reply::sendRanges);
      }
      reply.send(new AvroWriter());
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  static RankCells readRank(AvroReader in) {
    int rank = in.readInt();
    List<RankCells.Entry> entries =
        in.readList(
            () ->
                new RankCells.Entry(
                    new Layer(rank, in.readInt(), in.readLong()),
                    ModelCodec.readMetric(in),
                    CellsCodec.read(in)));
    return new RankCells(rank, entries, new HashSet<>(ModelCodec.readEdges(in)));
  }

  static RangePart.Block readBlock(AvroReader in) {
    return new RangePart.Block(in.readInt(), in.readInt(), RangeCodec.readTracks(in));
  }

  private void sendRanges(RangePart part) {
    try (part) {
      send(
          RangeCodec.writeCaptures(
              withProgress(new AvroWriter(), part.progress()), part.captures()));
      part.forEachBlock(
          block -> {
            AvroWriter frame = new AvroWriter().writeInt(block.rank()).writeInt(block.thread());
            send(RangeCodec.writeTracks(frame, block.tracks()));
          });
    }
  }

  private void sendAndClose(OpenJobPart part) {
    try (part) {
      AvroWriter head = withProgress(new AvroWriter(), part.progress());
      TreeCodec.write(head, part.dictionary());
      MarksCodec.write(head, part.marks());
      send(head);
      part.forEachRank(this::send);
    }
  }

  private void send(RankCells rank) {
    AvroWriter frame = new AvroWriter().writeInt(rank.rank());
    frame.writeList(
        rank.entries(),
        entry -> {
          frame.writeInt(entry.layer().thread()).writeLong(entry.layer().number());
          ModelCodec.writeMetric(frame, entry.metric());
          CellsCodec.write(frame, entry.cells());
        });
    ModelCodec.writeEdges(frame, rank.edges());
    send(frame);
  }

  private void send(AvroWriter frame) {
    try {
      out.writeInt(frame.size());
      out.write(frame.toBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static AvroWriter withProgress(AvroWriter frame, JobProgress progress) {
    ProgressCodec.write(frame, progress);
    return frame;
  }
}
