package io.rankgrove.merge.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.Layer;
import io.rankgrove.model.Sender;
import io.rankgrove.model.internal.merge.RangeStorage;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.OptionalInt;
import org.apache.kafka.common.utils.Bytes;

/**
 * The keys of the store of jobs. Numbers are big-endian and never negative, so keys sort by them.
 *
 * <pre>
 * 'P'                                           the offsets of records whose numbers are not stored yet
 * 'A' job                                       its edits, as this partition has heard of them
 * 'B' job                                       its edits, as partition 0 has decided them
 * 'H' job                                       header: counters, a stamp, flags, a warning
 * 'J' job 00 'N' firstId:4                      a run of dictionary nodes
 * 'J' job 00 'M' metric:4                       a metric's declaration
 * 'J' job 00 'D' rank:4                         the metrics that a rank has declared
 * 'J' job 00 'L' length:4 source rank:4 thread:4    a sender's ledger
 * 'J' job 00 'R' source                         a source's revision
 * 'J' job 00 'F' name                           what was last read under a file's name
 * 'J' job 00 'G' source                         the names under which a file's content was read
 * 'J' job 00 'C' source                         a file's content that is not replaced
 * 'J' job 00 'K' key                            the request that first used an idempotency key
 * 'J' job 00 'V' layer metric:4 block:4         values, denominators and laps of 1,024 node ids
 * 'J' job 00 'S' layer metric:4 block:4         their per-call statistics
 * 'J' job 00 'E' layer callee:4                 the callers of a call graph's node
 * 'J' job 00 'X'                                the extent of the history
 * 'J' job 00 'W' window metric:4 block:4        values, denominators and laps of a stretch of time
 * 'J' job 00 'O' window metric:4 block:4        the work and waiting of 1,024 ranks in it
 * 'J' job 00 'Q' start:8 rank:4 thread:4 metric:4 block:4    a thread's time and laps in it
 * 'J' job 00 'U' length:4 source rank:4 thread:4    a sender's ledger of time ranges
 * 'J' job 00 'T' layer length:4 source block:8      some of those ranges
 *
 * layer = rank:4 thread:4 number:8
 * window = start in ticks of 5 s:4 thread:4 whether the metric's partner came too:8
 * </pre>
 *
 * Statistics stand apart because they are most of the bytes and few queries want them. A key that
 * ends in {@code block:4}, followed by a zero byte, is that of the block's patch. A key that ends
 * with the letter of a kind of ledger holds all of a small job's.
 */
public final class StoreKeys {
  public static final Bytes PENDING = Bytes.wrap(new byte[] {'P'});
  static final char EDITS = 'A';
  static final char DECIDED_EDITS = 'B';
  public static final Bytes HEADERS = Bytes.wrap(new byte[] {'H'});

  /** What follows a job's prefix. */
  public enum Kind {
    NODES('N'),
    METRIC('M'),
    DECLARED('D'),
    LEDGER('L'),
    REVISION('R'),
    FILE_NAME('F'),
    FILE_CONTENT('G'),
    CURRENT_FILE('C'),
    KEY_USE('K'),
    RANGE_LEDGER('U'),
    RANGES('T'),
    VALUES('V'),
    STATISTICS('S'),
    EDGES('E'),
    EXTENT('X'),
    WINDOW('W'),
    LOADS('O'),
    PATHS('Q');

    private final byte letter;

    Kind(char letter) {
      this.letter = (byte) letter;
    }
  }

  private static final int LAYER_BYTES = 16;
  private static final int COLUMN_BYTES = LAYER_BYTES + Integer.BYTES;

  private final Bytes header;
  private final byte[] prefix;

  public StoreKeys(String job) {
    header = Bytes.wrap(('H' + job).getBytes(UTF_8));
    prefix = ('J' + job + '\0').getBytes(UTF_8);
  }

  public static String jobOfHeader(Bytes key) {
    return new String(key.get(), UTF_8).substring(1);
  }

  public Bytes header() {
    return header;
  }

  /** The prefix of everything of the job but its header. */
  public Bytes all() {
    return Bytes.wrap(prefix);
  }

  public Bytes all(Kind kind) {
    return finish(start(kind, 0));
  }

  /** A whole key of the kinds that take one number; for layered kinds, the prefix of a rank. */
  public Bytes numbered(Kind kind, int number) {
    return finish(start(kind, Integer.BYTES).putInt(number));
  }

  public Bytes layer(Kind kind, Layer layer) {
    return finish(start(kind, layer, 0));
  }

  public Bytes block(Kind kind, Layer layer, int metricId, int block) {
    return finish(start(kind, layer, 2 * Integer.BYTES).putInt(metricId).putInt(block));
  }

  /** Takes a layer that has a window's number as its own. */
  Bytes paths(Layer layer, int metricId, int block) {
    return finish(
        start(Kind.PATHS, COLUMN_BYTES + Integer.BYTES)
            .putLong(layer.number())
            .putInt(layer.rank())
            .putInt(layer.thread())
            .putInt(metricId)
            .putInt(block));
  }

  /** The prefix of the paths of one rank, or of all, in a window. */
  Bytes paths(int window, OptionalInt rank) {
    ByteBuffer key =
        start(Kind.PATHS, Long.BYTES + (rank.isPresent() ? Integer.BYTES : 0)).putLong(window);
    rank.ifPresent(key::putInt);
    return finish(key);
  }

  /** Reorders a key of paths into one that has a layer. */
  Bytes withRankFirst(Bytes pathsKey) {
    int at = prefix.length + 1;
    byte[] key = pathsKey.get().clone();
    System.arraycopy(pathsKey.get(), at + Long.BYTES, key, at, Long.BYTES);
    System.arraycopy(pathsKey.get(), at, key, at + Long.BYTES, Long.BYTES);
    return Bytes.wrap(key);
  }

  Bytes callers(Layer layer, int callee) {
    return finish(start(Kind.EDGES, layer, Integer.BYTES).putInt(callee));
  }

  Bytes ledger(Kind kind, Sender sender) {
    byte[] source = sender.source().getBytes(UTF_8);
    return finish(
        start(kind, source.length + 3 * Integer.BYTES)
            .putInt(source.length)
            .put(source)
            .putInt(sender.rank())
            .putInt(sender.thread()));
  }

  /** The prefix of the blocks of time ranges in a sender's layer. */
  Bytes ranges(Sender sender, long layer) {
    return finish(startRanges(sender, layer, 0));
  }

  Bytes ranges(RangeStorage.BlockKey block) {
    return finish(startRanges(block.sender(), block.layer(), Long.BYTES).putLong(block.number()));
  }

  static long rangeBlockOf(Bytes rangesKey) {
    return ByteBuffer.wrap(rangesKey.get()).getLong(rangesKey.get().length - Long.BYTES);
  }

  Bytes revision(String source) {
    return named(Kind.REVISION, source);
  }

  /** A whole key of the kinds that take one text. */
  Bytes named(Kind kind, String name) {
    byte[] text = name.getBytes(UTF_8);
    return finish(start(kind, text.length).put(text));
  }

  String nameOf(Bytes namedKey) {
    return UTF_8.decode(afterKind(namedKey)).toString();
  }

  Sender senderOf(Bytes ledgerKey) {
    ByteBuffer rest = afterKind(ledgerKey);
    byte[] source = new byte[rest.getInt()];
    rest.get(source);
    return new Sender(new String(source, UTF_8), rest.getInt(), rest.getInt());
  }

  public Layer layerOf(Bytes layeredKey) {
    ByteBuffer rest = afterKind(layeredKey);
    return new Layer(rest.getInt(), rest.getInt(), rest.getLong());
  }

  public int metricOf(Bytes blockKey) {
    return afterKind(blockKey).getInt(LAYER_BYTES);
  }

  public int blockOf(Bytes blockKey) {
    return afterKind(blockKey).getInt(COLUMN_BYTES);
  }

  static Bytes patchOf(Bytes block) {
    return Bytes.wrap(Arrays.copyOf(block.get(), block.get().length + 1));
  }

  public boolean isPatch(Bytes blockKey) {
    return afterKind(blockKey).remaining() > COLUMN_BYTES + Integer.BYTES;
  }

  /** Whether two blocks, of any kinds, are of the same layer and metric. */
  boolean isSameColumn(Bytes a, Bytes b) {
    int from = prefix.length + 1;
    return Arrays.equals(a.get(), from, from + COLUMN_BYTES, b.get(), from, from + COLUMN_BYTES);
  }

  private ByteBuffer afterKind(Bytes key) {
    return ByteBuffer.wrap(key.get()).position(prefix.length + 1).slice();
  }

  private ByteBuffer start(Kind kind, int more) {
    return ByteBuffer.allocate(prefix.length + 1 + more).put(prefix).put(kind.letter);
  }

  private ByteBuffer start(Kind kind, Layer layer, int more) {
    return start(kind, LAYER_BYTES + more)
        .putInt(layer.rank())
        .putInt(layer.thread())
        .putLong(layer.number());
  }

  private ByteBuffer startRanges(Sender sender, long number, int more) {
    byte[] text = sender.source().getBytes(UTF_8);
    Layer layer = new Layer(sender.rank(), sender.thread(), number);
    return start(Kind.RANGES, layer, Integer.BYTES + text.length + more)
        .putInt(text.length)
        .put(text);
  }

  @SuppressWarnings("ByteBufferBackingArray") // Each was allocated with just its size.
  private static Bytes finish(ByteBuffer key) {
    return Bytes.wrap(key.array());
  }
}
