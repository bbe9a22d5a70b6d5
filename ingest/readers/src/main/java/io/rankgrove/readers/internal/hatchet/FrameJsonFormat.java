package io.rankgrove.readers.internal.hatchet;

import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Json;
import io.rankgrove.readers.internal.SingleFileFormat;
import java.io.IOException;
import java.util.stream.Stream;

/** What {@code show --format json} writes: rows that name their path, or their node of a graph. */
public final class FrameJsonFormat implements SingleFileFormat {
  @Override
  public String name() {
    return "frame-json";
  }

  @Override
  public boolean recognises(Input input) {
    return input.hasJsonKey("/exclusive")
        && Stream.of("/inclusive", "/index", "/rows").anyMatch(input::hasJsonKey);
  }

  /** One that lies beside profiles was made from them. */
  @Override
  public boolean isUnmistakable(Input recognised) {
    return false;
  }

  @Override
  public void read(Input input, ReadOptions options, FragmentMaker out) throws IOException {
    Json.read(input, parser -> new FrameJsonParser(parser, options).read()).send(out);
  }
}
