package io.rankgrove.readers.internal.timemory;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.readers.internal.Json;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Reads one rank's list of flat records or of trees, parents first and without recursion. */
final class RegionReader {
  private final JsonParser parser;
  private final MeasurementReader measurements;
  private final Limits limits;
  private final List<TimemoryRecord> regions = new ArrayList<>();

  private RegionReader(JsonParser parser, MeasurementReader measurements, Limits limits) {
    this.parser = parser;
    this.measurements = measurements;
    this.limits = limits;
  }

  /** Starts on the list's first item, or on its end. */
  static List<TimemoryRecord> read(JsonParser parser, MeasurementReader measurements, Limits limits)
      throws IOException {
    return new RegionReader(parser, measurements, limits).readAll();
  }

  /** A whole number from 0, such as a rank or a depth. */
  static int index(JsonParser parser, String what) throws IOException {
    if (!parser.hasToken(JsonToken.VALUE_NUMBER_INT)
        || parser.getNumberType() != JsonParser.NumberType.INT
        || parser.getIntValue() < 0) {
      throw Json.problem(parser, what + " must be a whole number from 0 to 2,147,483,647");
    }
    return parser.getIntValue();
  }

  private List<TimemoryRecord> readAll() throws IOException {
    int parent = TimemoryRecord.NO_PARENT;
    for (; ; parser.nextToken()) {
      int current = parent;
      if (!parser.hasToken(JsonToken.END_ARRAY)) {
        Json.expectObject(parser, "a record");
        current = regions.size();
        regions.add(new TimemoryRecord(parent));
        limits.check(Limit.NODES, regions.size(), "the number of one rank's records so far");
      } else if (parent == TimemoryRecord.NO_PARENT) {
        return regions;
      }
      TimemoryRecord region = regions.get(current);
      parent = readUpToChildren(region) ? current : region.parent;
    }
  }

  /** Reads the region's remaining fields; returns true if its list of children opens first. */
  private boolean readUpToChildren(TimemoryRecord region) throws IOException {
    while (Json.nextField(parser)) {
      if (parser.currentName().equals("children")) {
        Json.expectList(parser, "'children'");
        return true;
      }
      if (parser.currentName().equals("node")) {
        Json.expectObject(parser, "'node'");
        region.inTree = true;
        while (Json.nextField(parser)) {
          readField(region);
        }
      } else {
        readField(region);
      }
    }
    finish(region);
    return false;
  }

  private void readField(TimemoryRecord region) throws IOException {
    switch (parser.currentName()) {
      case "hash" -> {
        region.hash = readHash();
        region.hasHash = true;
      }
      case "rolling_hash" -> {
        region.rollingHash = readHash();
        region.hasRollingHash = true;
      }
      case "prefix" -> {
        region.label = parser.getText();
        region.hasLabel = parser.hasToken(JsonToken.VALUE_STRING);
        parser.skipChildren();
      }
      case "depth" -> region.depth = index(parser, "'depth'");
      case "tid" -> region.tags = readThreads();
      case "inclusive" -> region.inclusive = readMeasurement();
      case "exclusive" -> region.exclusive = readMeasurement();
      default -> measurements.readField(parser);
    }
  }

  private void finish(TimemoryRecord region) throws IOException {
    if (!region.hasHash || !region.hasLabel || region.depth == TimemoryRecord.UNKNOWN) {
      throw Json.problem(
          parser, "the record that ends here needs a 'hash', a 'depth' and a 'prefix' of text");
    }
    if (!region.inTree) {
      region.inclusive = measurements.take();
      Prefix.split(region);
    }
  }

  private PackedEntry readMeasurement() throws IOException {
    Json.expectObject(parser, "'" + parser.currentName() + "'");
    while (Json.nextField(parser)) {
      measurements.readField(parser);
    }
    return measurements.take();
  }

  private int[] readThreads() throws IOException {
    Json.expectList(parser, "'tid'");
    IntStream.Builder threads = IntStream.builder();
    while (Json.nextItem(parser)) {
      threads.add(index(parser, "a thread id"));
    }
    return threads.build().sorted().toArray();
  }

  /** Hashes are unsigned, except in the oldest files. */
  private long readHash() throws IOException {
    if (parser.hasToken(JsonToken.VALUE_NUMBER_INT)) {
      if (parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
        return parser.getLongValue();
      }
      BigInteger hash = parser.getBigIntegerValue();
      if (hash.signum() > 0 && hash.bitLength() <= Long.SIZE) {
        return hash.longValue();
      }
    }
    throw Json.problem(parser, "'" + parser.currentName() + "' must be a whole number of 64 bits");
  }
}
