package io.rankgrove.merge.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.merge.internal.active.SampleJob;
import io.rankgrove.merge.internal.publish.Publishing;
import io.rankgrove.merge.internal.store.JobSource;
import io.rankgrove.merge.internal.store.OpenJobPart;
import io.rankgrove.merge.internal.topology.NotReadyException;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.RankFailure;
import io.rankgrove.model.frame.Collapse;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.assemble.FrameAssembler;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.history.HistoryTable;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.history.LoadCells;
import io.rankgrove.model.internal.read.JobPart;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.model.internal.read.RangePart;
import io.rankgrove.model.internal.read.RankCells;
import io.rankgrove.model.internal.summary.TreeSummary;
import io.rankgrove.model.time.RangeSet;
import io.rankgrove.testing.Mutations;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PeerCodecTest {
  private record Replying(byte[] reply) implements Peers {
    @Override
    public String ownAddress() {
      return "asking.invalid:1";
    }

    @Override
    public InputStream ask(String address, byte[] request) {
      return new ByteArrayInputStream(reply);
    }
  }

  @Test
  void aMutatedRequestIsReadOrRefusedAsBadInput() {
    PeerRequest request =
        new PeerRequest(
            PeerRequest.Kind.OPEN,
            "topic-id",
            3,
            "job",
            Scope.ALL.withRank(7),
            HistoryTable.PATHS,
            new Interval(5, 10));

    assertThat(PeerRequest.decode(request.encode())).isEqualTo(request);
    Mutations.assertReadOrRefused(request.encode(), PeerRequest::decode, BadInputException.class);
  }

  @ParameterizedTest
  @EnumSource(PeerRequest.Kind.class)
  void aMutatedReplyIsUsableOrMeansNotReady(PeerRequest.Kind kind) throws IOException {
    Mutations.assertReadOrRefused(reply(kind), bytes -> use(kind, bytes), NotReadyException.class);
  }

  @ParameterizedTest
  @EnumSource(
      value = HistoryTable.class,
      names = {"LOADS", "PATHS"})
  void aMutatedHistoryOfRanksIsUsableOrMeansNotReady(HistoryTable table) throws IOException {
    HistoryQuery query = new HistoryQuery(table, Interval.ALWAYS);
    byte[] whole = reply(PeerRequest.Kind.HISTORY, query);
    List<Integer> ids = new ArrayList<>();
    Consumer<byte[]> use =
        bytes ->
            remote(bytes)
                .history(SampleJob.NAME, query)
                .ifPresent(part -> part.forEachRank(rank -> readIds(table, part, rank, ids)));

    use.accept(whole);

    assertThat(ids).isNotEmpty();
    Mutations.assertReadOrRefused(whole, use, NotReadyException.class);
  }

  private static void readIds(HistoryTable table, JobPart part, RankCells rank, List<Integer> ids) {
    for (RankCells.Entry entry : rank.entries()) {
      int[] nodes = entry.cells().nodes();
      for (int id : nodes) {
        if (table == HistoryTable.LOADS) {
          assertThat(new LoadCells(entry.cells()).untilMs()).hasSameSizeAs(nodes);
        } else {
          assertThat(part.dictionary().node(id)).isNotNull();
        }
        ids.add(id);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(PeerRequest.Kind.class)
  void aReplyThatIsCutAnywhereCountsForNothing(PeerRequest.Kind kind) throws IOException {
    byte[] whole = reply(kind);
    for (int length = 0; length < whole.length; length++) {
      byte[] cut = Arrays.copyOf(whole, length);
      assertThatThrownBy(() -> use(kind, cut))
          .isInstanceOf(NotReadyException.class)
          .hasMessageContaining("cut short");
    }
  }

  @Test
  void aFailureAndTheStartReachTheAskingInstance() throws IOException {
    Peers owner = new Replying(reply(PeerRequest.Kind.PROGRESS));
    JobStatus status =
        new RemotePartition(owner, "owner.invalid:1", "", 0, Limits.DEFAULT)
            .progress(SampleJob.NAME)
            .orElseThrow()
            .status("", 0, Duration.ZERO);

    assertThat(status.failure()).contains(new RankFailure(1, RankFailure.Kind.EXIT, "3", 2));
    assertThat(status.startedMs()).isEqualTo(1);
  }

  private static byte[] reply(PeerRequest.Kind kind) throws IOException {
    return reply(kind, new HistoryQuery(HistoryTable.SUMS, new Interval(0, 5_000)));
  }

  private static JobSource remote(byte[] reply) {
    return new RemotePartition(new Replying(reply), "owner.invalid:1", "", 0, Limits.DEFAULT);
  }

  private static byte[] reply(PeerRequest.Kind kind, HistoryQuery query) throws IOException {
    ByteArrayOutputStream reply = new ByteArrayOutputStream();
    PeerReply.write(
        new PeerRequest(kind, "", 0, SampleJob.NAME, Scope.ALL, query.table(), query.starts()),
        SampleJob.source(),
        reply);
    return reply.toByteArray();
  }

  /** Goes on as a query would, since a false number may do its harm only then. */
  private static void use(PeerRequest.Kind kind, byte[] reply) {
    JobSource remote = remote(reply);
    switch (kind) {
      case JOBS ->
          remote.jobs("").forEach((job, progress) -> progress.status(job, 0, Duration.ZERO));
      case PROGRESS ->
          remote
              .progress(SampleJob.NAME)
              .ifPresent(it -> it.status("", 0, Duration.ZERO).warnings());
      case NAMES -> remote.newNames();
      case OPEN -> remote.open(SampleJob.NAME, Scope.ALL).ifPresent(PeerCodecTest::summarize);
      case HISTORY ->
          remote
              .history(SampleJob.NAME, new HistoryQuery(HistoryTable.SUMS, new Interval(0, 5_000)))
              .ifPresent(PeerCodecTest::addUp);
      case RANGES -> remote.ranges(SampleJob.NAME, Scope.ALL).ifPresent(PeerCodecTest::unite);
    }
  }

  private static void unite(RangePart part) {
    try (part) {
      part.captures().forEach(capture -> RangeSet.of(List.of(capture.window())));
      part.forEachBlock(block -> RangeSet.union(block.tracks()));
    }
  }

  private static void addUp(OpenJobPart part) {
    JobSnapshot snapshot =
        new JobSnapshot(part.progress().status("", 0, Duration.ZERO), true, List.of(part));
    FrameAssembler.assemble(scope -> snapshot, Scope.ALL.collapsed(Collapse.ALL), Limits.DEFAULT);
  }

  private static void summarize(OpenJobPart part) {
    try (part) {
      TreeSummary.of(part, Publishing.plenty());
    }
  }
}
