package io.rankgrove.readers.internal.hatchet;

import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Json;
import io.rankgrove.readers.internal.SingleFileFormat;
import java.io.IOException;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A {@code graph} of nodes by id beside a {@code dataframe} of rows. */
public final class HatchetFormat implements SingleFileFormat {
  private static final Pattern FIRST_NODE =
      Pattern.compile("\"graph\"\\s*:\\s*\\[\\s*\\{\\s*\"\\d");

  @Override
  public String name() {
    return "hatchet";
  }

  @Override
  public boolean recognises(Input input) {
    return Stream.of("/graph", "/dataframe", "/dataframe_indices").anyMatch(input::hasJsonKey);
  }

  @Override
  public boolean isUnmistakable(Input recognised) {
    return recognised.hasJsonKey("/dataframe_indices")
        || FIRST_NODE.matcher(recognised.head().text()).find();
  }

  @Override
  public void read(Input input, ReadOptions options, FragmentMaker out) throws IOException {
    Json.read(input, parser -> new HatchetParser(parser, options).read()).send(out);
  }
}
