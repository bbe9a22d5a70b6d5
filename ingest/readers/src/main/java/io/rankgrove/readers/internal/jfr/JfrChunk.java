package io.rankgrove.readers.internal.jfr;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.ReadErrors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A part of a recording, with its own types and constants.
 *
 * <pre>
 * 0      4        8     16               24        32 ... 56          64     68
 * magic  version  size  last checkpoint  metadata  clocks ticks a sec state  events
 * </pre>
 *
 * Offsets count from the chunk's start. An event starts with its size and type. A checkpoint goes
 * on with two times, the distance to the checkpoint before it, a flag and its pools of constants.
 */
final class JfrChunk {
  static final String MAGIC = "FLR\0";

  private static final int HEADER_BYTES = 68;
  private static final int VERSION_AT = 4;
  private static final int SIZE_AT = 8;
  private static final int CHECKPOINT_AT = 16;
  private static final int METADATA_AT = 24;
  private static final int FREQUENCY_AT = 56;
  private static final int STATE_AT = 64;
  private static final int METADATA = 0;
  private static final int CHECKPOINT = 1;
  private static final byte POOLED_TEXT = 2;
  private static final String TEXT = "java.lang.String";

  /** Real types nest three deep. */
  private static final int DEEPEST_TYPE = 8;

  private final ByteBuffer bytes;
  private final ChunkCursor whole;
  private final Types types;

  /** Where each constant lies, by its type and key. */
  private final Map<Types.Type, Map<Long, Integer>> pools = new HashMap<>();

  JfrChunk(FileChannel file, long start) throws IOException {
    bytes = file.map(FileChannel.MapMode.READ_ONLY, start, checkedSize(file, start));
    whole = new ChunkCursor(bytes, start);
    if (ticksPerSecond() <= 0) {
      throw whole.corrupt("its clock has no frequency");
    }
    types = new Types(eventAt(bytes.getLong(METADATA_AT), METADATA));
    long distance = bytes.getLong(CHECKPOINT_AT);
    for (long checkpoint = distance; distance != 0; checkpoint += distance) {
      distance = readCheckpoint(eventAt(checkpoint, CHECKPOINT));
    }
  }

  /** What the dumps of one recording share, and no others, given the start of a file. */
  static String recordingOf(ByteBuffer start) {
    return "jfr " + ISO_8859_1.decode(start.slice(0, Math.min(start.limit(), STATE_AT)));
  }

  int size() {
    return bytes.limit();
  }

  double ticksPerSecond() {
    return (double) bytes.getLong(FREQUENCY_AT);
  }

  /** Gives each event's type, and the way to read its fields once. */
  void forEachEvent(BiConsumer<Types.@Nullable Type, Supplier<Struct>> action) {
    for (ChunkCursor events = whole.at(HEADER_BYTES); events.hasMore(); ) {
      ChunkCursor event = events.event();
      long id = event.number();
      if (id != METADATA && id != CHECKPOINT) {
        action.accept(types.withId(id), () -> readStruct(event, type(id, event), 0));
      }
    }
  }

  /** Whether an enum has a value of this name. */
  boolean defines(String enumType, String name) {
    Types.Type type = types.named(enumType);
    return pools.getOrDefault(type, Map.of()).keySet().stream()
        .map(key -> constant(new Struct.Reference(type, key)))
        .anyMatch(value -> value instanceof Struct struct && struct.text("name").equals(name));
  }

  @Nullable Object constant(Struct.Reference reference) {
    Types.Type type = reference.type();
    Integer offset = pools.getOrDefault(type, Map.of()).get(reference.key());
    return type == null || offset == null ? null : readValue(whole.at(offset), type, 0);
  }

  private ChunkCursor eventAt(long offset, int type) {
    ChunkCursor event = whole.at(offset).event();
    if (offset < HEADER_BYTES || event.number() != type) {
      throw event.corrupt(
          "its chunk's " + (type == METADATA ? "metadata" : "constants") + " should be here");
    }
    return event;
  }

  /** Returns the distance to the one before, which is 0 for the first. */
  private long readCheckpoint(ChunkCursor in) {
    in.number();
    in.number();
    long distance = in.number();
    if (distance > 0) {
      throw in.corrupt("a checkpoint leads forwards");
    }
    in.nextByte();
    for (int poolsLeft = in.count(); poolsLeft > 0; poolsLeft--) {
      Types.Type type = type(in.number(), in);
      Map<Long, Integer> pool = pools.computeIfAbsent(type, unused -> new HashMap<>());
      for (int left = in.count(); left > 0; left--) {
        pool.put(in.number(), in.position());
        readValue(in, type, 0);
      }
    }
    return distance;
  }

  private @Nullable Object readValue(ChunkCursor in, Types.Type type, int depth) {
    return switch (type.name) {
      case "long", "int", "short", "char" -> in.number();
      case "boolean", "byte" -> (long) in.nextByte();
      case "float", "double" -> {
        in.skip(type.name.equals("float") ? Float.BYTES : Double.BYTES);
        yield null;
      }
      case TEXT -> {
        byte encoding = in.nextByte();
        yield encoding == POOLED_TEXT ? new Struct.Reference(type, in.number()) : in.text(encoding);
      }
      default -> readStruct(in, type, depth);
    };
  }

  private Struct readStruct(ChunkCursor in, Types.Type type, int depth) {
    if (type.fields.isEmpty() || depth > DEEPEST_TYPE) {
      throw in.corrupt("the type '%.60s' has no fields, or holds itself".formatted(type.name));
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (Types.Field field : type.fields) {
      if (field.isArray) {
        List<@Nullable Object> items = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
          items.add(readField(in, field, depth));
        }
        values.add(items);
      } else {
        values.add(readField(in, field, depth));
      }
    }
    return new Struct(this, type, values);
  }

  private @Nullable Object readField(ChunkCursor in, Types.Field field, int depth) {
    return field.isPooled
        ? new Struct.Reference(types.withId(field.type), in.number())
        : readValue(in, type(field.type, in), depth + 1);
  }

  private Types.Type type(long id, ChunkCursor in) {
    Types.Type type = types.withId(id);
    if (type == null) {
      throw in.corrupt("its metadata has no type " + id);
    }
    return type;
  }

  private static int checkedSize(FileChannel file, long start) throws IOException {
    ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
    while (file.read(header, start + header.position()) > 0) {}
    long left = file.size() - start;
    long size = header.clear().getLong(SIZE_AT);
    if (!header.slice(0, MAGIC.length()).equals(ISO_8859_1.encode(MAGIC))) {
      throw problem(start, "no chunk of a flight recording starts here");
    }
    if (header.getShort(VERSION_AT) == 0 && left >= HEADER_BYTES) {
      throw problem(
          start, "this is the older format of Oracle's Java 7 and 8; record with OpenJDK");
    }
    if (left < HEADER_BYTES || size > left) {
      throw problem(file.size(), ReadErrors.CUT_SHORT);
    }
    if (header.get(STATE_AT) != 0 || header.getLong(METADATA_AT) == 0) {
      throw problem(
          start, "this chunk is unfinished; get a whole recording with jcmd PID JFR.dump");
    }
    if (size < HEADER_BYTES || size > Integer.MAX_VALUE) {
      throw problem(start, "this chunk has the size " + size + ", and the limit is 2 GiB");
    }
    return (int) size;
  }

  private static BadInputException problem(long offset, String cause) {
    return ReadErrors.at("byte " + offset, cause);
  }
}
