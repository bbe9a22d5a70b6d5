package io.rankgrove.merge.internal;

import io.rankgrove.merge.internal.store.JobSource;
import io.rankgrove.merge.internal.store.MarksCodec;
import io.rankgrove.merge.internal.store.OpenJobPart;
import io.rankgrove.merge.internal.store.PeerDataChecks;
import io.rankgrove.merge.internal.store.ProgressCodec;
import io.rankgrove.merge.internal.store.RangeCodec;
import io.rankgrove.merge.internal.store.StoredFormat;
import io.rankgrove.merge.internal.store.TreeCodec;
import io.rankgrove.merge.internal.topology.NotReadyException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.history.HistoryTable;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.merge.CaptureWindow;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.read.PartMarks;
import io.rankgrove.model.internal.read.RangePart;
import io.rankgrove.model.internal.read.RankCells;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.schemas.internal.AvroReader;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** A partition that another instance owns. Whatever goes wrong is a {@link NotReadyException}. */
record RemotePartition(
    Peers peers, String address, String installation, int partition, Limits limits)
    implements JobSource {

  @Override
  public Map<String, JobProgress> jobs(String prefix) {
    Map<String, JobProgress> jobs = new HashMap<>();
    try (Reply reply = ask(PeerRequest.Kind.JOBS, prefix, Scope.ALL)) {
      reply.forEach(
          in -> Map.entry(in.readString(), readProgress(in)),
          job -> jobs.put(job.getKey(), job.getValue()));
    }
    return jobs;
  }

  @Override
  public Optional<JobProgress> progress(String job) {
    List<JobProgress> found = new ArrayList<>();
    try (Reply reply = ask(PeerRequest.Kind.PROGRESS, job, Scope.ALL)) {
      reply.forEach(this::readProgress, found::add);
    }
    return found.stream().findFirst();
  }

  @Override
  public Map<String, String> newNames() {
    Map<String, String> names = new HashMap<>();
    try (Reply reply = ask(PeerRequest.Kind.NAMES, "", Scope.ALL)) {
      reply.forEach(
          in -> Map.entry(in.readString(), in.readString()),
          job -> names.put(job.getKey(), job.getValue()));
    }
    return names;
  }

  @Override
  public Optional<OpenJobPart> open(String job, Scope scope) {
    return readPart(
        ask(PeerRequest.Kind.OPEN, job, scope),
        (rank, tree) -> PeerDataChecks.check(rank, tree, maxRanks()));
  }

  @Override
  public Optional<OpenJobPart> history(String job, HistoryQuery query) {
    Scope scope =
        query.rank().isPresent() ? Scope.ALL.withRank(query.rank().getAsInt()) : Scope.ALL;
    return readPart(
        ask(PeerRequest.Kind.HISTORY, job, scope, query.table(), query.starts()),
        (stored, tree) ->
            switch (query.table()) {
              case SUMS -> PeerDataChecks.check(stored, tree, Integer.MAX_VALUE);
              case LOADS -> PeerDataChecks.checkLoads(stored, maxRanks());
              case PATHS -> PeerDataChecks.check(stored, tree, maxRanks());
            });
  }

  @Override
  public Optional<RangePart> ranges(String job, Scope scope) {
    Reply reply = ask(PeerRequest.Kind.RANGES, job, scope);
    return reply.headOrClose(
        in ->
            new RemoteRanges(
                readProgress(in),
                PeerDataChecks.checkCaptures(RangeCodec.readCaptures(in), maxRanks()),
                reply));
  }

  private Optional<OpenJobPart> readPart(Reply reply, RankCheck check) {
    return reply.headOrClose(
        in -> {
          JobProgress progress = readProgress(in);
          CallTree dictionary = PeerDataChecks.check(TreeCodec.read(in, CallTree.dictionary()));
          PartMarks marks = PeerDataChecks.check(MarksCodec.read(in), dictionary, maxRanks());
          return new Part(progress, dictionary, marks, check, reply);
        });
  }

  private JobProgress readProgress(AvroReader in) {
    return PeerDataChecks.check(ProgressCodec.read(in, StoredFormat.VERSION), maxRanks());
  }

  /** Lowering the limit must not make jobs that are already stored unreadable. */
  private long maxRanks() {
    return Math.max(limits.get(Limit.RANKS), Limit.RANKS.defaultValue());
  }

  private Reply ask(PeerRequest.Kind kind, String job, Scope scope) {
    return ask(kind, job, scope, HistoryTable.SUMS, Interval.NEVER);
  }

  private Reply ask(
      PeerRequest.Kind kind, String job, Scope scope, HistoryTable table, Interval starts) {
    try {
      InputStream bytes =
          peers.ask(
              address,
              new PeerRequest(kind, installation, partition, job, scope, table, starts).encode());
      return new Reply(new DataInputStream(bytes), this);
    } catch (IOException e) {
      throw failed(e);
    }
  }

  private NotReadyException failed(Exception cause) {
    String why =
        cause instanceof EOFException
            ? "its reply was cut short"
            : String.valueOf(cause.getMessage());
    return new NotReadyException(
        "the instance at " + address + " did not give partition " + partition + ": " + why, cause);
  }

  private interface RankCheck {
    RankCells passed(RankCells rank, CallTree dictionary);
  }

  private record Part(
      JobProgress progress, CallTree dictionary, PartMarks marks, RankCheck check, Reply reply)
      implements OpenJobPart {
    @Override
    public void forEachRank(Consumer<RankCells> action) {
      reply.forEach(in -> check.passed(PeerReply.readRank(in), dictionary), action);
    }

    @Override
    public void close() {
      reply.close();
    }
  }

  private record RemoteRanges(JobProgress progress, List<CaptureWindow> captures, Reply reply)
      implements RangePart {
    @Override
    public void forEachBlock(Consumer<Block> action) {
      Set<Integer> ranks = new HashSet<>(CaptureWindow.ranks(captures));
      reply.forEach(in -> PeerDataChecks.check(PeerReply.readBlock(in), ranks), action);
    }

    @Override
    public void close() {
      reply.close();
    }
  }

  /** Reads what {@link PeerReply} writes. */
  private record Reply(DataInputStream in, RemotePartition from) implements AutoCloseable {
    <T> Optional<T> next(Function<AvroReader, T> decoder) {
      try {
        int length = in.readInt();
        // This reads in steps, so a false length allocates nothing.
        byte[] frame = in.readNBytes(length);
        if (frame.length < length) {
          throw new EOFException();
        }
        return length == 0 ? Optional.empty() : Optional.of(decoder.apply(new AvroReader(frame)));
      } catch (IOException | RuntimeException e) {
        throw from.failed(e);
      }
    }

    /** The first frame, after which the caller closes the reply. Without one, it is closed here. */
    <T> Optional<T> headOrClose(Function<AvroReader, T> decoder) {
      Optional<T> head = Optional.empty();
      try {
        head = next(decoder);
        return head;
      } finally {
        if (head.isEmpty()) {
          close();
        }
      }
    }

    <T> void forEach(Function<AvroReader, T> decoder, Consumer<T> action) {
      for (Optional<T> item = next(decoder); item.isPresent(); item = next(decoder)) {
        action.accept(item.get());
      }
    }

    @Override
    public void close() {
      try {
        in.close();
      } catch (IOException e) {
        throw from.failed(e);
      }
    }
  }
}
