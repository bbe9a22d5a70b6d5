package io.rankgrove.readers.internal.speedscope;

import com.fasterxml.jackson.core.JsonParser;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Location;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Json;
import io.rankgrove.readers.internal.LeftOut;
import io.rankgrove.readers.internal.ProcessFormat;
import io.rankgrove.readers.internal.calls.Callee;
import io.rankgrove.readers.internal.calls.OneProcess;
import io.rankgrove.readers.internal.calls.StackTree;
import io.rankgrove.readers.internal.calls.StatedRanks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A table of frames, and profiles that refer to it. Each profile is a thread, or in our own files a
 * rank.
 */
public final class SpeedscopeFormat implements ProcessFormat {
  private static final Pattern OF_A_RANK = Pattern.compile("(?s).* profile for rank (\\d{1,9})");

  @Override
  public String name() {
    return "speedscope";
  }

  @Override
  public boolean recognises(Input input) {
    return input.hasJsonKey("/shared/frames")
        || input.hasJsonKey("/profiles/*/startValue")
        || (input.hasJsonKey("/$schema") && input.head().text().contains("www.speedscope.app"));
  }

  /** It takes two passes, because the frames may follow the profiles. */
  @Override
  public void read(Input input, OptionalInt rank, FragmentMaker out) throws IOException {
    Limits limits = input.limits();
    List<Callee> frames = Json.readStart(input, parser -> readFrames(parser, limits));
    LeftOut leftOut = new LeftOut();
    Map<String, Metric> metrics = new LinkedHashMap<>();
    List<OneProcess.NamedThread> threads = new ArrayList<>();
    Json.read(
        input,
        parser -> {
          while (findField(parser, "profiles")) {
            Json.forEachItem(
                parser,
                "'profiles'",
                () ->
                    threads.add(new ThreadProfile(frames, limits).read(parser, metrics, leftOut)));
          }
          return threads;
        });
    threads.removeIf(thread -> thread.tree().size() == 0);
    if (threads.isEmpty()) {
      throw new BadInputException("no profile in it has a sample or an event");
    }
    threads.sort(Comparator.comparing(thread -> !thread.name().contains("MainThread")));
    List<Metric> found = List.copyOf(metrics.values());
    out.metadata(Fragment.DEFAULT_METRIC, found.get(0).name());
    leftOut.warn(OneProcess.subject("profile", rank), out);
    SortedMap<Location, StackTree> ranks = byStatedRank(threads);
    if (ranks.size() == threads.size()) {
      StatedRanks.send(rank, ranks, found, out);
    } else {
      OneProcess.sendThreads(rank, threads, found, out);
    }
  }

  private static SortedMap<Location, StackTree> byStatedRank(
      List<OneProcess.NamedThread> profiles) {
    SortedMap<Location, StackTree> ranks = new TreeMap<>();
    for (OneProcess.NamedThread profile : profiles) {
      Matcher name = OF_A_RANK.matcher(profile.name());
      if (name.matches()) {
        ranks.put(new Location(Integer.parseInt(name.group(1)), Location.MERGED), profile.tree());
      }
    }
    return ranks;
  }

  private static List<Callee> readFrames(JsonParser parser, Limits limits) throws IOException {
    Json.expectObject(parser, "a speedscope file");
    if (!findField(parser, "shared")
        || !parser.isExpectedStartObjectToken()
        || !findField(parser, "frames")) {
      throw Json.problem(parser, "the file has no 'frames' in an object 'shared'");
    }
    List<Callee> frames = new ArrayList<>();
    Json.forEachItem(
        parser,
        "'frames'",
        () -> {
          frames.add(readFrame(parser));
          limits.check(Limit.NODES, frames.size(), "the frame count so far");
        });
    return frames;
  }

  /** py-spy has a frame for each line that ran, so lines do not tell functions apart. */
  private static Callee readFrame(JsonParser parser) throws IOException {
    Json.expectObject(parser, "a frame");
    String name = "";
    String file = "";
    while (Json.nextField(parser)) {
      switch (parser.currentName()) {
        case "name" -> name = Json.text(parser);
        case "file" -> file = Json.text(parser);
        default -> parser.skipChildren();
      }
    }
    return Callee.function(name.isEmpty() ? "(anonymous)" : name, Map.of("file", file));
  }

  /** Moves to the field's value, or to the object's end and returns false. */
  private static boolean findField(JsonParser parser, String name) throws IOException {
    while (Json.nextField(parser)) {
      if (parser.currentName().equals(name)) {
        return true;
      }
      parser.skipChildren();
    }
    return false;
  }
}
