package io.rankgrove.readers.internal.v8;

import com.fasterxml.jackson.core.JsonParser;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.readers.internal.Json;
import io.rankgrove.readers.internal.LeftOut;
import io.rankgrove.readers.internal.calls.Callee;
import io.rankgrove.readers.internal.calls.LinkedFrames;
import io.rankgrove.readers.internal.calls.StackTree;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** The DevTools protocol's {@code Profiler.Profile}, or a chunk of one. Times are microseconds. */
public final class CpuProfile {
  private final LinkedFrames frames;
  private final LongStream.Builder samples = LongStream.builder();
  private final DoubleStream.Builder deltas = DoubleStream.builder();
  private final Map<Long, Double> hitCounts = new LinkedHashMap<>();
  private double startTime = Double.NaN;
  private double endTime = Double.NaN;

  public CpuProfile(Limits limits) {
    frames = new LinkedFrames(limits);
  }

  /** Reads the object that the parser is on. */
  public CpuProfile read(JsonParser parser) throws IOException {
    Json.expectObject(parser, "a CPU profile");
    while (Json.nextField(parser)) {
      switch (parser.currentName()) {
        case "nodes" -> Json.forEachItem(parser, "'nodes'", () -> readNode(parser));
        case "samples" -> Json.forEachItem(parser, "'samples'", () -> samples.add(id(parser)));
        case "timeDeltas" -> readDeltas(parser);
        case "startTime" -> startTime = Json.finiteNumber(parser, "'startTime'");
        case "endTime" -> endTime = Json.finiteNumber(parser, "'endTime'");
        default -> parser.skipChildren();
      }
    }
    return this;
  }

  /** A trace has these beside the profile. */
  public void readDeltas(JsonParser parser) throws IOException {
    Json.forEachItem(parser, "'timeDeltas'", () -> deltas.add(Json.finiteNumber(parser, "a time")));
  }

  /** Takes over the chunk that follows, which cannot be used again. */
  public void append(CpuProfile chunk) {
    frames.addAll(chunk.frames);
    chunk.samples.build().forEach(samples);
    chunk.deltas.build().forEach(deltas);
  }

  /** Adds the samples and the time that they stand for. It can be called only once. */
  public void addTo(StackTree tree, Metric time, LeftOut leftOut) {
    long[] sampled = samples.build().toArray();
    double[] gaps = deltas.build().toArray();
    Map<Long, Double> counts = new LinkedHashMap<>();
    Map<Long, Double> lengths = new LinkedHashMap<>();
    LongStream.of(sampled).forEach(id -> counts.merge(id, 1.0, Double::sum));
    if (sampled.length == 0) {
      counts.putAll(hitCounts);
    }
    if (sampled.length > 0 && gaps.length == sampled.length) {
      measure(sampled, gaps, lengths);
    } else if (endTime > startTime) {
      double each = (endTime - startTime) / counts.values().stream().mapToDouble(n -> n).sum();
      counts.forEach((id, count) -> lengths.put(id, count * each));
    }
    counts.forEach(
        (id, count) ->
            frames
                .leafIn(tree, id.toString())
                .ifPresentOrElse(
                    leaf -> {
                      tree.add(leaf, StackTree.SAMPLES, count);
                      if (!lengths.isEmpty()) {
                        tree.add(leaf, time, lengths.getOrDefault(id, 0.0));
                      }
                    },
                    () -> leftOut.count(LinkedFrames.BROKEN, count.longValue())));
  }

  /**
   * A sample lasts until the next, and the last until the end, but no longer than the longest. V8's
   * can be out of order, and then no time counts twice.
   */
  private void measure(long[] sampled, double[] gaps, Map<Long, Double> lengths) {
    double longest = DoubleStream.of(gaps).skip(1).max().orElse(gaps[0]);
    double elapsed = gaps[0];
    double counted = elapsed;
    for (int at = 0; at < sampled.length; at++) {
      elapsed +=
          at + 1 < gaps.length ? gaps[at + 1] : Math.min(longest, endTime - startTime - elapsed);
      if (elapsed > counted) {
        lengths.merge(sampled[at], elapsed - counted, Double::sum);
        counted = elapsed;
      }
    }
  }

  private void readNode(JsonParser parser) throws IOException {
    Json.expectObject(parser, "a node");
    Long id = null;
    Long parent = null;
    Callee frame = null;
    double hits = 0;
    List<Long> children = new ArrayList<>();
    while (Json.nextField(parser)) {
      switch (parser.currentName()) {
        case "id" -> id = id(parser);
        case "parent" -> parent = id(parser);
        case "children" -> Json.forEachItem(parser, "'children'", () -> children.add(id(parser)));
        case "callFrame" -> frame = readFrame(parser);
        case "hitCount" -> hits = Json.finiteNumber(parser, "'hitCount'");
        default -> parser.skipChildren();
      }
    }
    if (id == null || frame == null) {
      throw Json.problem(parser, "a node needs an 'id' and a 'callFrame'");
    }
    String own = id.toString();
    frames.put(own, frame);
    children.forEach(child -> frames.link(own, child.toString()));
    if (parent != null) {
      frames.link(parent.toString(), own);
    }
    if (hits > 0) {
      hitCounts.put(id, hits);
    }
  }

  private static Callee readFrame(JsonParser parser) throws IOException {
    Json.expectObject(parser, "'callFrame'");
    String name = "";
    String file = "";
    long lineFromZero = -1;
    while (Json.nextField(parser)) {
      switch (parser.currentName()) {
        case "functionName" -> name = Json.text(parser);
        case "url" -> file = Json.text(parser).replaceFirst("^file://", "");
        case "lineNumber" -> lineFromZero = (long) Json.finiteNumber(parser, "'lineNumber'");
        default -> parser.skipChildren();
      }
    }
    String line = lineFromZero < 0 ? "" : Long.toString(lineFromZero + 1);
    return name.equals(LinkedFrames.TOP.label())
        ? LinkedFrames.TOP
        : Callee.function(
            name.isEmpty() ? "(anonymous)" : name, Map.of("file", file, "line", line));
  }

  private static long id(JsonParser parser) throws IOException {
    return (long) Json.finiteNumber(parser, "a node's id");
  }
}
