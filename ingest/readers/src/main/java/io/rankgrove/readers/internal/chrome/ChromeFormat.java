package io.rankgrove.readers.internal.chrome;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Json;
import io.rankgrove.readers.internal.trace.RankTrace;
import io.rankgrove.readers.internal.trace.TraceFormat;
import java.io.IOException;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An object with {@code traceEvents}, or the bare list of events. */
public final class ChromeFormat extends TraceFormat {
  private static final double NS_PER_MICROSECOND = 1e3;

  @Override
  public String name() {
    return "chrome";
  }

  /** PyTorch's description of a large job can push the events out of the file's head. */
  @Override
  public boolean recognises(Input input) {
    return Stream.of("/traceEvents", "/*/ph", "/distributedInfo/rank", "/deviceProperties")
        .anyMatch(input::hasJsonKey);
  }

  @Override
  protected Claim readClaim(Input input) throws IOException {
    if (input.hasJsonKey("/*/ph")) {
      return Claim.NONE;
    }
    TraceMetadata description = Json.readStart(input, TraceMetadata::readUpToRank);
    return new Claim(
        description.rank().stream().boxed().collect(Collectors.toSet()), description.job());
  }

  @Override
  protected void read(Input input, OptionalInt rank, FragmentMaker out) throws IOException {
    RankTrace trace = new RankTrace("usec", NS_PER_MICROSECOND, input.limits());
    TraceMetadata description = new TraceMetadata();
    EventReader events = new EventReader(trace);
    boolean closed = Json.readStart(input, parser -> readDocument(parser, description, events));
    if (trace.isEmpty()) {
      throw new BadInputException("the trace has no X or B event, so it holds no time ranges");
    }
    int placed = rank.orElse(description.rank().orElse(0));
    if (description.rankCount() > placed) {
      out.partOf(description.rankCount());
    }
    description.metadata().forEach(out::metadata);
    String warning = closed ? "" : "the list of events is not closed, and may be incomplete";
    trace.handOver(placed, description.originNs(), warning, out);
  }

  /** Returns whether the document is closed. */
  private static boolean readDocument(
      JsonParser parser, TraceMetadata description, EventReader events) throws IOException {
    if (parser.isExpectedStartArrayToken()) {
      if (!readBareList(parser, events)) {
        return false;
      }
    } else {
      Json.expectObject(parser, "a trace");
      while (Json.nextField(parser)) {
        if (parser.currentName().equals("traceEvents")) {
          Json.forEachItem(parser, "'traceEvents'", () -> events.read(parser));
        } else {
          description.readField(parser);
        }
      }
    }
    Json.expectEnd(parser);
    return true;
  }

  /** The format lets a program that cannot finish its trace stop after any whole event. */
  private static boolean readBareList(JsonParser parser, EventReader events) throws IOException {
    while (true) {
      try {
        if (!Json.nextItem(parser)) {
          return true;
        }
      } catch (JsonProcessingException e) {
        if (Json.isEndOfInput(e)) {
          return false;
        }
        throw e;
      }
      events.read(parser);
    }
  }
}
