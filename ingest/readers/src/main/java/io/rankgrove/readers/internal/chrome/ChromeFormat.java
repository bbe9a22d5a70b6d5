package io.rankgrove.readers.internal.chrome;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limits;
import io.rankgrove.readers.internal.FileRanks;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Json;
import io.rankgrove.readers.internal.trace.Trace;
import io.rankgrove.readers.internal.trace.TraceFormat;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * An object with {@code traceEvents}, or the bare list of events. It is read leniently, because
 * PyTorch's Kineto copies names into it without escaping them.
 */
public final class ChromeFormat extends TraceFormat {
  private static final double NS_PER_MICROSECOND = 1e3;

  @Override
  public String name() {
    return "chrome";
  }

  /** PyTorch's description of a large job can push the events out of the file's head. */
  @Override
  public boolean recognises(Input input) {
    return Stream.of(
            "/traceEvents", "/*/ph", "/distributedInfo/rank", "/deviceProperties", "/stackFrames")
        .anyMatch(input::hasJsonKey);
  }

  @Override
  protected Claim readClaim(Input input) throws IOException {
    Document document = new Document(input.limits(), event -> {});
    Json.readLeniently(input, parser -> document.read(parser, true));
    OptionalInt rank = document.description.rank();
    return new Claim(
        rank.isPresent() ? Set.of(rank.getAsInt()) : Set.copyOf(document.ranks.named().values()),
        document.description.job());
  }

  @Override
  protected void read(Input input, OptionalInt rank, FragmentMaker out) throws IOException {
    Trace trace = new Trace("usec", NS_PER_MICROSECOND, input.limits());
    EventReader events = new EventReader(trace);
    Document document = new Document(input.limits(), events::add);
    boolean closed = Json.readLeniently(input, parser -> document.read(parser, false));
    document.samples.addTo(trace);
    if (trace.isEmpty()) {
      throw new BadInputException(
          "the trace holds no range of time, such as an X or B event, and no sample"
              + (trace.leftOut().isEmpty() ? "" : "; " + trace.leftOut()));
    }
    if (!closed) {
      out.warn("the trace's list of events is not closed, and may be incomplete");
    }
    TraceMetadata description = document.description;
    trace.leftOut().count("lines of 'systemTraceEvents' are left out", description.systemLines());
    Map<String, Integer> ranks = ranksOf(trace.processes(), document, rank);
    if (ranks.values().stream().allMatch(placed -> placed < description.rankCount())) {
      out.partOf(description.rankCount());
    }
    description.metadata().forEach(out::metadata);
    out.metadata("eventsWithoutDuration", Long.toString(events.untimed()));
    trace.handOver(ranks, description.originNs(), out);
  }

  /** A merged trace may have kept the description of its first part, so names come first. */
  private static Map<String, Integer> ranksOf(
      Set<String> processes, Document document, OptionalInt given) {
    Map<String, Integer> named = document.ranks.named();
    Set<Integer> distinct = Set.copyOf(named.values());
    FileRanks.checkGiven(given, distinct.size());
    if (distinct.size() > 1) {
      return named;
    }
    OptionalInt stated = document.description.rank();
    boolean isUnplaced = given.isEmpty() && stated.isEmpty() && distinct.isEmpty();
    Map<String, Integer> ranks = isUnplaced ? document.ranks.counted(processes) : new HashMap<>();
    if (ranks.isEmpty()) {
      int rank = given.orElse(stated.orElse(distinct.stream().findAny().orElse(0)));
      (processes.isEmpty() ? Set.of("") : processes).forEach(process -> ranks.put(process, rank));
    }
    return ranks;
  }

  /** One pass over a file. */
  private static final class Document {
    final TraceMetadata description = new TraceMetadata();
    final ProcessRanks ranks = new ProcessRanks();
    final SampleReader samples;
    private final Limits limits;
    private final Consumer<Event> ranges;

    Document(Limits limits, Consumer<Event> ranges) {
      this.limits = limits;
      this.ranges = ranges;
      samples = new SampleReader(limits);
    }

    /** Returns whether it reached the document's end. */
    boolean read(JsonParser parser, boolean stopsAtRank) throws IOException {
      if (parser.isExpectedStartArrayToken()) {
        if (!readBareList(parser)) {
          return false;
        }
      } else {
        Json.expectObject(parser, "a trace");
        while (Json.nextField(parser)) {
          readField(parser);
          if (stopsAtRank && description.rank().isPresent()) {
            return false;
          }
        }
      }
      Json.expectEnd(parser);
      return true;
    }

    private void readField(JsonParser parser) throws IOException {
      boolean isList = parser.isExpectedStartArrayToken();
      String name = parser.currentName();
      if (name.equals("traceEvents")) {
        Json.forEachItem(parser, "'traceEvents'", () -> readEvent(parser));
      } else if (name.equals("samples") && isList) {
        Json.forEachItem(parser, "'samples'", () -> samples.addSample(new Event(parser, limits)));
      } else if (name.equals("stackFrames") && parser.isExpectedStartObjectToken()) {
        samples.readFrames(parser);
      } else {
        description.readField(parser);
      }
    }

    /** The format lets a program that cannot finish its trace stop after any whole event. */
    private boolean readBareList(JsonParser parser) throws IOException {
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
        readEvent(parser);
      }
    }

    private void readEvent(JsonParser parser) throws IOException {
      Event event = new Event(parser, limits);
      ranks.note(event);
      samples.addEvent(event);
      ranges.accept(event);
    }
  }
}
