package io.rankgrove.readers.internal.pprof;

import io.rankgrove.model.Shape;
import io.rankgrove.readers.internal.calls.Callee;
import io.rankgrove.readers.internal.calls.StackTree;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Turns the locations of samples into paths of functions, as pprof's own reports do. */
final class Stacks {
  private static final int LOCATION_MAPPING = 2;
  private static final int LOCATION_ADDRESS = 3;
  private static final int LOCATION_LINE = 4;
  private static final int LINE_FUNCTION = 1;
  private static final int FUNCTION_NAME = 2;
  private static final int FUNCTION_SYSTEM_NAME = 3;
  private static final int FUNCTION_FILE = 4;
  private static final int MAPPING_START = 2;
  private static final int MAPPING_OFFSET = 4;

  /** A function, and whether the profile asks for it to be cut off with its callees. */
  private record Frame(Callee callee, boolean dropped) {}

  private final ProfileTables tables;
  private final Predicate<String> dropped;
  private final Map<Long, List<Frame>> framesByLocation = new HashMap<>();
  private final Map<Long, Frame> functions = new HashMap<>();

  Stacks(ProfileTables tables) {
    this.tables = tables;
    dropped =
        DroppedFrames.of(
            tables.setting(ProfileTables.DROP_FRAMES), tables.setting(ProfileTables.KEEP_FRAMES));
  }

  /** Adds a stack, innermost location first, and returns the position of its leaf. */
  int leaf(long[] locations, StackTree tree) throws IOException {
    int position = Shape.ROOT;
    boolean belowKeptFrame = false;
    for (int i = locations.length - 1; i >= 0; i--) {
      for (Frame frame : frames(locations[i])) {
        if (frame.dropped() && belowKeptFrame) {
          return position;
        }
        belowKeptFrame |= !frame.dropped();
        position = tree.child(position, frame.callee());
      }
    }
    return position == Shape.ROOT ? tree.leaf(List.of()) : position;
  }

  /** A location's function followed by those inlined into it. */
  private List<Frame> frames(long id) throws IOException {
    List<Frame> frames = framesByLocation.get(id);
    if (frames == null) {
      NestedMessage location = tables.location(id);
      frames = new ArrayList<>();
      for (NestedMessage line : location.messages(LOCATION_LINE)) {
        long function = line.number(LINE_FUNCTION);
        frames.add(function == 0 ? address(location) : function(function));
      }
      if (frames.isEmpty()) {
        frames.add(address(location));
      }
      Collections.reverse(frames);
      framesByLocation.put(id, frames);
    }
    return frames;
  }

  private Frame function(long id) throws IOException {
    Frame frame = functions.get(id);
    if (frame == null) {
      NestedMessage function = tables.function(id);
      String name = tables.string(function.number(FUNCTION_NAME));
      name = name.isEmpty() ? tables.string(function.number(FUNCTION_SYSTEM_NAME)) : name;
      String file = tables.string(function.number(FUNCTION_FILE));
      frame = new Frame(Callee.function(name, Map.of("file", file)), dropped.test(name));
      functions.put(id, frame);
    }
    return frame;
  }

  /** The offset in a binary is the same in every process, unlike the address. */
  private Frame address(NestedMessage location) throws IOException {
    long address = location.number(LOCATION_ADDRESS);
    Optional<NestedMessage> mapping = tables.mapping(location.number(LOCATION_MAPPING));
    String file =
        mapping.isEmpty() ? "" : tables.string(mapping.get().number(ProfileTables.MAPPING_FILE));
    if (file.isEmpty()) {
      return new Frame(Callee.named("0x" + Long.toHexString(address)), false);
    }
    long offset =
        address - mapping.get().number(MAPPING_START) + mapping.get().number(MAPPING_OFFSET);
    String binary = file.substring(file.lastIndexOf('/') + 1);
    return new Frame(Callee.named(binary + "+0x" + Long.toHexString(offset)), false);
  }
}
