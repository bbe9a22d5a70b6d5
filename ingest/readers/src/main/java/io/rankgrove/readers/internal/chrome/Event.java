package io.rankgrove.readers.internal.chrome;

import com.fasterxml.jackson.core.JsonParser;
import io.rankgrove.model.Limits;
import io.rankgrove.readers.internal.Json;
import io.rankgrove.readers.internal.calls.Callee;
import io.rankgrove.readers.internal.v8.CpuProfile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fields of an event or a sample. One that is absent, or no plain value, is empty. Numbers stay
 * text: microseconds since the epoch with a fraction do not fit a double.
 */
final class Event {
  final int line;
  String phase = "";
  String name = "";
  String category = "";
  String process = "";
  String thread = "";
  String start = "";
  String duration = "";
  String id = "";
  String scope = "";
  boolean hasGlobalId;
  String frame = "";
  String weight = "";
  List<Callee> stack = List.of();

  /** What a metadata event calls its process or thread. */
  String givenName = "";

  @Nullable CpuProfile profile;

  /** Reads the item that starts at the parser's token. */
  Event(JsonParser parser, Limits limits) throws IOException {
    line = parser.currentTokenLocation().getLineNr();
    forEachField(parser, () -> readField(parser, limits));
  }

  private void readField(JsonParser parser, Limits limits) throws IOException {
    switch (parser.currentName()) {
      case "ph" -> phase = text(parser);
      case "name" -> name = text(parser);
      case "cat" -> category = text(parser);
      case "pid" -> process = text(parser);
      case "tid" -> thread = text(parser);
      case "ts" -> start = text(parser);
      case "dur" -> duration = text(parser);
      case "id" -> id = text(parser);
      case "scope" -> scope = text(parser);
      case "sf" -> frame = text(parser);
      case "weight" -> weight = text(parser);
      case "stack" -> readStack(parser);
      case "args" -> forEachField(parser, () -> readArgument(parser, limits));
      case "id2" ->
          forEachField(
              parser,
              () -> {
                hasGlobalId = parser.currentName().equals("global");
                id = text(parser);
              });
      default -> {}
    }
  }

  private void readStack(JsonParser parser) throws IOException {
    if (parser.isExpectedStartArrayToken()) {
      stack = new ArrayList<>();
      Json.forEachItem(parser, "'stack'", () -> stack.add(Callee.named(text(parser))));
    }
  }

  private void readArgument(JsonParser parser, Limits limits) throws IOException {
    switch (parser.currentName()) {
      case "name", "labels" -> givenName = text(parser);
      case "data" -> forEachField(parser, () -> readData(parser, limits));
      default -> {}
    }
  }

  private void readData(JsonParser parser, Limits limits) throws IOException {
    switch (parser.currentName()) {
      case "cpuProfile" -> profile(limits).read(parser);
      case "timeDeltas" -> profile(limits).readDeltas(parser);
      default -> {}
    }
  }

  private CpuProfile profile(Limits limits) {
    if (profile == null) {
      profile = new CpuProfile(limits);
    }
    return profile;
  }

  /** Passes over what is no object, and over what the reader does not enter. */
  private static void forEachField(JsonParser parser, Json.ItemReader reader) throws IOException {
    if (parser.isExpectedStartObjectToken()) {
      while (Json.nextField(parser)) {
        reader.read();
        parser.skipChildren();
      }
    }
    parser.skipChildren();
  }

  private static String text(JsonParser parser) throws IOException {
    return parser.currentToken().isScalarValue() ? Json.id(parser) : "";
  }
}
