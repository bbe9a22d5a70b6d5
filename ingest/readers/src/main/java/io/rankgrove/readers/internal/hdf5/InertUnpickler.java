package io.rankgrove.readers.internal.hdf5;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.razorvine.pickle.Opcodes;
import net.razorvine.pickle.PickleException;
import net.razorvine.pickle.PickleUtils;
import net.razorvine.pickle.Unpickler;
import org.jspecify.annotations.Nullable;

/**
 * Unpickles numpy's arrays of Python objects without running anything. An object of one of a few
 * known classes becomes an {@link Instance} that only holds its data, and any other is refused. The
 * library's own constructors are never reached.
 */
final class InertUnpickler extends Unpickler {
  private static final String ARRAY = "numpy.core.multiarray._reconstruct";
  private static final String SCALAR = "numpy.core.multiarray.scalar";
  private static final Set<String> CLASSES =
      Set.of(
          ARRAY,
          SCALAR,
          "numpy.ndarray",
          "numpy.dtype",
          "hatchet.node.Node",
          "hatchet.frame.Frame");

  /** Where an array's items are in its state, after a version, a shape, a type and an order. */
  private static final int ITEMS = 4;

  /** An object as it was pickled. */
  static final class Instance {
    final String type;
    final Object[] arguments;
    @Nullable Object state;

    Instance(String type, Object[] arguments) {
      this.type = type;
      this.arguments = arguments;
    }

    @Nullable Object field(String name) {
      return state instanceof Map<?, ?> fields ? fields.get(name) : null;
    }
  }

  private record Type(String name) {}

  private final byte[] pickle;

  private InertUnpickler(byte[] pickle) {
    this.pickle = pickle;
  }

  /** The items of a pickled array, row by row. */
  static List<?> objectArray(byte[] pickle) throws IOException {
    if (new InertUnpickler(pickle).loads(pickle) instanceof Instance array
        && array.type.equals(ARRAY)
        && array.state instanceof Object[] state
        && state[ITEMS] instanceof List<?> items) {
      return items;
    }
    throw new PickleException("the pickle holds no array of objects");
  }

  @Override
  protected @Nullable Object dispatch(short opcode) throws IOException {
    switch (opcode) {
      case Opcodes.GLOBAL -> pushType(PickleUtils.readline(input), PickleUtils.readline(input));
      case Opcodes.STACK_GLOBAL -> {
        String name = (String) stack.pop();
        pushType((String) stack.pop(), name);
      }
      case Opcodes.REDUCE, Opcodes.NEWOBJ -> {
        Object[] arguments = (Object[]) stack.pop();
        Instance made = new Instance(((Type) stack.pop()).name(), arguments);
        stack.add(made.type.equals(SCALAR) ? scalar(made) : made);
      }
      case Opcodes.BUILD -> {
        Object state = stack.pop();
        ((Instance) stack.peek()).state = state;
      }
      case Opcodes.APPENDS -> append(stack.pop_all_since_marker());
      case Opcodes.SETITEMS -> setItems(stack.pop_all_since_marker());
      case Opcodes.SETITEM -> {
        Object value = stack.pop();
        setItems(Arrays.asList(stack.pop(), value));
      }
      default -> {
        checkHarmless(opcode);
        return super.dispatch(opcode);
      }
    }
    return NO_RETURN_VALUE;
  }

  /** The library allocates whatever length a pickle claims. */
  private void checkHarmless(short opcode) throws IOException {
    switch (opcode) {
      case Opcodes.BINUNICODE, Opcodes.BINBYTES, Opcodes.BINSTRING -> {
        int left = input.available();
        ByteBuffer bytes = ByteBuffer.wrap(pickle).order(ByteOrder.LITTLE_ENDIAN);
        if (Integer.toUnsignedLong(bytes.getInt(pickle.length - left)) > left) {
          throw new PickleException("a string is longer than the pickle");
        }
      }
      case Opcodes.PROTO,
          Opcodes.FRAME,
          Opcodes.STOP,
          Opcodes.MARK,
          Opcodes.POP,
          Opcodes.POP_MARK,
          Opcodes.MEMOIZE,
          Opcodes.BINPUT,
          Opcodes.LONG_BINPUT,
          Opcodes.BINGET,
          Opcodes.LONG_BINGET,
          Opcodes.NONE,
          Opcodes.NEWTRUE,
          Opcodes.NEWFALSE,
          Opcodes.BININT,
          Opcodes.BININT1,
          Opcodes.BININT2,
          Opcodes.LONG1,
          Opcodes.BINFLOAT,
          Opcodes.SHORT_BINUNICODE,
          Opcodes.SHORT_BINBYTES,
          Opcodes.SHORT_BINSTRING,
          Opcodes.EMPTY_TUPLE,
          Opcodes.TUPLE,
          Opcodes.TUPLE1,
          Opcodes.TUPLE2,
          Opcodes.TUPLE3,
          Opcodes.EMPTY_LIST,
          Opcodes.APPEND,
          Opcodes.EMPTY_DICT -> {}
      default ->
          throw new PickleException(
              "Hatchet's tables need no pickle opcode 0x%02x".formatted(opcode));
    }
  }

  private void pushType(String module, String name) {
    // numpy 2 renamed its core.
    String type = module.replace("numpy._core.", "numpy.core.") + "." + name;
    if (!CLASSES.contains(type)) {
      throw new PickleException(
          "the pickle asks for %.80s, which is never built; drop the column that holds it"
              .formatted(type));
    }
    stack.add(new Type(type));
  }

  /** The library copies the whole list for each batch of items. */
  @SuppressWarnings("unchecked")
  private void append(List<Object> items) {
    ((List<Object>) stack.peek()).addAll(items);
  }

  /** Only strings are taken as keys, because hashing a list that holds itself never ends. */
  @SuppressWarnings("unchecked")
  private void setItems(List<Object> keysAndValues) {
    Map<Object, Object> dictionary = (Map<Object, Object>) stack.peek();
    for (int i = 0; i < keysAndValues.size(); i += 2) {
      if (keysAndValues.get(i) instanceof String key) {
        dictionary.put(key, keysAndValues.get(i + 1));
      }
    }
  }

  /** One of numpy's numbers, given as its type and bytes; null for other kinds. */
  private static @Nullable Object scalar(Instance scalar) {
    Instance type = (Instance) scalar.arguments[0];
    boolean bigEndian = type.state instanceof Object[] state && ">".equals(state[1]);
    ByteBuffer bytes =
        ByteBuffer.wrap((byte[]) scalar.arguments[1])
            .order(bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    return switch ((String) type.arguments[0]) {
      case "i8", "u8" -> bytes.getLong();
      case "i4", "u4" -> bytes.getInt();
      case "f8" -> bytes.getDouble();
      case "f4" -> bytes.getFloat();
      case "b1" -> bytes.get() != 0;
      default -> null;
    };
  }
}
