package io.rankgrove.schemas.internal;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.JobState;
import io.rankgrove.model.RejectReason;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.MergedTree.Measure;
import io.rankgrove.schemas.MergedTree.MergedCall;
import io.rankgrove.schemas.MergedTree.MergedMetric;
import io.rankgrove.schemas.MergedTree.MergedPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Reads and writes {@code MergedTree.avsc}. */
public final class MergedTreeCodec {
  /**
   * Consumers of format 1 refuse a state that they do not know. So a failed job travels as stalled
   * and a hung one as running, and this metadata entry has its true state.
   */
  private static final String STATE_KEY = "rankgrove.state";

  private static final Map<JobState, JobState> IN_FORMAT_1 =
      Map.of(JobState.FAILED, JobState.STALLED, JobState.HUNG, JobState.RUNNING);

  private MergedTreeCodec() {}

  /** The parts of an encoded tree: its head, and then blocks of paths with these metrics. */
  public record Layout(List<MergedMetric> metrics, int headBytes, List<Integer> blockBytes) {
    public static final Layout WITHOUT_PATHS = new Layout(List.of(), 0, List.of());
  }

  /** Writes a tree path by path, so that it need never be whole in memory. */
  public static final class Encoder {
    private static final int BLOCK_BYTES = 64 << 10;

    private final Consumer<byte[]> out;
    private final Map<MergedMetric, Integer> positions = new HashMap<>();
    private final AvroWriter block = new AvroWriter(4 << 10);
    private final Layout layout;
    private int pathsInBlock;

    /** Writes all of the head but its paths and calls. */
    public Encoder(MergedTree head, Consumer<byte[]> out) {
      this.out = out;
      head.metrics().forEach(metric -> positions.put(metric, positions.size()));
      byte[] headBytes = writeHead(head).toBytes();
      layout = new Layout(head.metrics(), headBytes.length, new ArrayList<>());
      out.accept(headBytes);
    }

    public void add(MergedPath path) {
      writePath(block, path, positions);
      pathsInBlock++;
      if (block.size() >= BLOCK_BYTES) {
        endBlock();
      }
    }

    public Layout finish(List<MergedCall> calls) {
      endBlock();
      block.writeInt(0);
      block.writeList(calls, call -> block.writeLong(call.callerId()).writeLong(call.calleeId()));
      out.accept(block.toBytes());
      return layout;
    }

    /** An Avro array is a series of blocks, each with its count. */
    private void endBlock() {
      if (pathsInBlock > 0) {
        byte[] count = new AvroWriter().writeInt(pathsInBlock).toBytes();
        layout.blockBytes.add(count.length + block.size());
        out.accept(count);
        out.accept(block.toBytes());
        block.clear();
        pathsInBlock = 0;
      }
    }
  }

  public static byte[] encode(MergedTree tree) {
    AvroWriter out = new AvroWriter();
    Encoder encoder = new Encoder(tree, out::writeRaw);
    tree.paths().forEach(encoder::add);
    encoder.finish(tree.calls());
    return out.toBytes();
  }

  private static AvroWriter writeHead(MergedTree tree) {
    AvroWriter out = RecordType.MERGED_TREE.start();
    JobState written = IN_FORMAT_1.getOrDefault(tree.state(), tree.state());
    Map<String, String> metadata = new LinkedHashMap<>(tree.metadata());
    if (written != tree.state()) {
      metadata.put(STATE_KEY, tree.state().word());
    }
    out.writeString(tree.job())
        .writeLong(tree.version())
        .writeString(written.word())
        .writeInt(tree.rankCount())
        .writeList(tree.missingRanks(), out::writeInt)
        .writeLong(tree.updatedMs())
        .writeLong(tree.publishedMs())
        .writeTexts(tree.parameters())
        .writeTexts(metadata)
        .writeList(tree.warnings(), out::writeString);
    return out.writeList(
        tree.metrics(),
        metric ->
            out.writeString(metric.name())
                .writeString(metric.unit())
                .writeBoolean(metric.inclusive()));
  }

  public static MergedTree decode(byte[] record) {
    AvroReader in = RecordType.MERGED_TREE.open(record);
    String job = in.readString();
    long version = in.readLong();
    JobState state = readState(in);
    int rankCount = in.readInt();
    List<Integer> missingRanks = in.readList(in::readInt);
    long updatedMs = in.readLong();
    long publishedMs = in.readLong();
    Map<String, String> parameters = in.readTexts();
    Map<String, String> metadata = new LinkedHashMap<>(in.readTexts());
    String trueState = metadata.remove(STATE_KEY);
    for (JobState newer : IN_FORMAT_1.keySet()) {
      state = newer.word().equals(trueState) ? newer : state;
    }
    List<String> warnings = in.readList(in::readString);
    List<MergedMetric> metrics =
        in.readList(() -> new MergedMetric(in.readString(), in.readString(), in.readBoolean()));
    return new MergedTree(
        job,
        version,
        state,
        rankCount,
        missingRanks,
        updatedMs,
        publishedMs,
        parameters,
        Collections.unmodifiableMap(metadata),
        warnings,
        metrics,
        readPaths(in, metrics),
        in.readList(() -> new MergedCall(in.readLong(), in.readLong())));
  }

  /** One block of a {@link Layout}. A zero after it ends the array. */
  public static List<MergedPath> decodeBlock(byte[] block, List<MergedMetric> metrics) {
    return readPaths(new AvroReader(Arrays.copyOf(block, block.length + 1)), metrics);
  }

  private static JobState readState(AvroReader in) {
    String word = in.readString();
    return Arrays.stream(JobState.values())
        .filter(state -> state.word().equals(word))
        .findFirst()
        .orElseThrow(() -> RejectReason.MALFORMED.because("no job state is named '%s'", word));
  }

  private static void writePath(
      AvroWriter out, MergedPath path, Map<MergedMetric, Integer> positions) {
    ModelCodec.writeNode(out.writeLong(path.id()).writeLong(path.parentId()), path.node());
    out.writeList(
        path.measures(),
        m ->
            out.writeInt(requireNonNull(positions.get(m.metric())))
                .writeInt(m.ranks())
                .writeDouble(m.total())
                .writeDouble(m.mean())
                .writeDouble(m.stddev())
                .writeDouble(m.min())
                .writeInt(m.minRank())
                .writeDouble(m.max())
                .writeInt(m.maxRank())
                .writeDouble(m.laps()));
  }

  private static List<MergedPath> readPaths(AvroReader in, List<MergedMetric> metrics) {
    Supplier<Measure> measure =
        () ->
            new Measure(
                in.readEnum(metrics),
                in.readInt(),
                in.readDouble(),
                in.readDouble(),
                in.readDouble(),
                in.readDouble(),
                in.readInt(),
                in.readDouble(),
                in.readInt(),
                in.readDouble());
    return in.readList(
        () ->
            new MergedPath(
                in.readLong(), in.readLong(), ModelCodec.readNode(in), in.readList(measure)));
  }
}
