package io.rankgrove.readers.internal.pyinstrument;

import com.fasterxml.jackson.core.JsonParser;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limits;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Json;
import io.rankgrove.readers.internal.ProcessFormat;
import io.rankgrove.readers.internal.RunMetadata;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;

/** Facts about the run beside {@code root_frame}, a tree of frames with inclusive times. */
public final class PyinstrumentFormat implements ProcessFormat {
  private static final String ROOT = "root_frame";

  @Override
  public String name() {
    return "pyinstrument";
  }

  @Override
  public boolean recognises(Input input) {
    return input.hasJsonKey("/" + ROOT);
  }

  @Override
  public void read(Input input, OptionalInt rank, FragmentMaker out) throws IOException {
    Json.read(input, parser -> document(parser, input.limits(), out)).send(rank, out);
  }

  private static FrameTree document(JsonParser parser, Limits limits, FragmentMaker out)
      throws IOException {
    FrameTree frames = null;
    Map<String, String> facts = new HashMap<>();
    Json.expectObject(parser, "pyinstrument's output");
    while (Json.nextField(parser)) {
      if (parser.currentName().equals(ROOT)) {
        frames = new FrameTree(parser, limits);
      } else if (parser.getValueAsString() != null) {
        facts.put(parser.currentName(), parser.getText());
      }
      parser.skipChildren();
    }
    if (frames == null) {
      throw new BadInputException(
          "it lacks '" + ROOT + "'; write it with pyinstrument --renderer json");
    }
    RunMetadata.send(facts, out);
    return frames;
  }
}
