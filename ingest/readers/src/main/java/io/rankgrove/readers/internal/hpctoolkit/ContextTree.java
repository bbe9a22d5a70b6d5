package io.rankgrove.readers.internal.hpctoolkit;

import static io.rankgrove.readers.internal.hpctoolkit.DbFile.u16;
import static io.rankgrove.readers.internal.hpctoolkit.DbFile.u32;
import static io.rankgrove.readers.internal.hpctoolkit.DbFile.u8;

import io.rankgrove.model.Limits;
import io.rankgrove.model.Shape;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The calling contexts of {@code meta.db}, parents first.
 *
 * <pre>
 * entry    u64 children's size | children | u32 id | u16 type | 18: name
 * context  u64 children's size | children | u32 id | u8 flags | u8 relation | u8 type | u8 words
 *          20: as far as flagged: function | file, u32 line | module, u64 offset
 * </pre>
 */
final class ContextTree {
  private static final int SECTION = 3;
  private static final int FIXED_BYTES = 0x20;
  private static final int HAS_FUNCTION = 1;
  private static final int HAS_LINE = 2;
  private static final int HAS_OFFSET = 4;
  private static final int FUNCTION = 0;
  private static final int LOOP = 1;
  private static final int LINE = 2;
  private static final int INSTRUCTION = 3;
  private static final String UNKNOWN_FUNCTION = "<unknown procedure>";

  private final DbFile file;
  private final Limits limits;
  private final Shape.Builder builder = Shape.builder();
  private final Set<Integer> ids = new HashSet<>();
  private final Map<Integer, Integer> positions = new HashMap<>();
  private final Map<Long, CallingContext> functions = new HashMap<>();
  private final Map<Long, String> paths = new HashMap<>();
  private final Deque<Children> unread = new ArrayDeque<>();
  private final Shape shape;

  private record Children(int parent, long start, long size) {}

  ContextTree(DbFile file, Limits limits) throws IOException {
    this.file = file;
    this.limits = limits;
    ByteBuffer section = file.section(SECTION, 0x0b, "the context tree");
    long start = section.getLong(0);
    for (ByteBuffer entry :
        file.array(start, u16(section, 0x08), u8(section, 0x0a), FIXED_BYTES, "the entry points")) {
      CallingContext context =
          new CallingContext(file.text(entry.getLong(0x18)), Map.of("type", "entry"));
      add(entry, start, Shape.ROOT, context);
    }
    while (!unread.isEmpty()) {
      readChildren(unread.remove());
    }
    shape = builder.build();
  }

  Shape shape() {
    return shape;
  }

  /** Null for the global context, and for those whose costs only an ancestor shows. */
  @Nullable Integer positionOf(int id) {
    return positions.get(id);
  }

  private void readChildren(Children children) throws IOException {
    ByteBuffer all = file.bytes.read(children.start, children.size, "a context's children");
    while (all.hasRemaining()) {
      long at = children.start + all.position();
      ByteBuffer context = all.slice().order(ByteOrder.LITTLE_ENDIAN);
      int size = context.limit() < FIXED_BYTES ? FIXED_BYTES : FIXED_BYTES + 8 * u8(context, 0x17);
      if (size > context.limit()) {
        throw file.bytes.problem(at, "a context passes the end of its parent's children");
      }
      add(context, at, children.parent, describe(context.limit(size), at));
      all.position(all.position() + size);
    }
  }

  /** Refusing a repeated id also ends any cycle of pointers. */
  private void add(ByteBuffer structure, long at, int parent, @Nullable CallingContext context) {
    int id = structure.getInt(0x10);
    if (!ids.add(id)) {
      throw file.bytes.problem(at, "the context " + u32(structure, 0x10) + " occurs twice");
    }
    int position = parent;
    if (context != null) {
      position = context.addTo(builder, parent, limits);
      positions.put(id, position);
    }
    if (structure.getLong(0) != 0) {
      unread.add(new Children(position, structure.getLong(0x08), structure.getLong(0)));
    }
  }

  /** Null for line 0, which is all that a library without debugging information has. */
  private @Nullable CallingContext describe(ByteBuffer context, long at) throws IOException {
    int flags = u8(context, 0x14);
    int words = (flags & HAS_FUNCTION) + 2 * Integer.bitCount(flags & (HAS_LINE | HAS_OFFSET));
    if (words > u8(context, 0x17)) {
      throw file.bytes.problem(at, "a context has no room for the fields that its flags name");
    }
    context.position(FIXED_BYTES);
    long function = (flags & HAS_FUNCTION) == 0 ? 0 : context.getLong();
    String source = (flags & HAS_LINE) == 0 ? "" : path(context.getLong());
    long line = (flags & HAS_LINE) == 0 ? 0 : Integer.toUnsignedLong((int) context.getLong());
    String module = (flags & HAS_OFFSET) == 0 ? "" : path(context.getLong());
    long offset = (flags & HAS_OFFSET) == 0 ? 0 : context.getLong();
    return switch (u8(context, 0x16)) {
      case FUNCTION ->
          function == 0
              ? CallingContext.function(UNKNOWN_FUNCTION, source, line, module)
              : function(function);
      case LOOP -> CallingContext.loop(source, line);
      case LINE -> line == 0 ? null : CallingContext.statement(source, line);
      case INSTRUCTION -> CallingContext.instruction(module, offset);
      default -> new CallingContext("<unknown context>", Map.of());
    };
  }

  /** A function is: name | module | u64 offset | file | u32 line. Any of the pointers may be 0. */
  private CallingContext function(long at) throws IOException {
    CallingContext known = functions.get(at);
    if (known == null) {
      ByteBuffer function = file.bytes.read(at, 0x24, "a function");
      String name = file.text(function.getLong(0));
      String module = path(function.getLong(0x08));
      if (name.isEmpty()) {
        name =
            UNKNOWN_FUNCTION
                + " "
                + CallingContext.instruction(module, function.getLong(0x10)).label();
      }
      known =
          CallingContext.function(name, path(function.getLong(0x18)), u32(function, 0x20), module);
      functions.put(at, known);
    }
    return known;
  }

  /** Source files and load modules are alike: u32 flags | 08: path. */
  private String path(long at) throws IOException {
    String known = at == 0 ? "" : paths.get(at);
    if (known == null) {
      known = file.text(file.bytes.read(at, 0x10, "a file").getLong(0x08));
      paths.put(at, known);
    }
    return known;
  }
}
