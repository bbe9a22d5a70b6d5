package io.rankgrove.readers;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.Format;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.chrome.ChromeFormat;
import io.rankgrove.readers.internal.nsight.NsightFormat;
import io.rankgrove.readers.internal.cube.CubeFormat;
import io.rankgrove.readers.internal.hatchet.HatchetFormat;
import io.rankgrove.readers.internal.hatchet.LiteralFormat;
import io.rankgrove.readers.internal.timemory.TimemoryFormat;
import java.util.List;
import java.util.Optional;

/** Where formats are registered. */
final class Formats {
  /** The first that recognises a file reads it. */
  private static final List<Format> ALL =
      List.of(
          // One to a line: those with magic bytes first, and the loosest text formats last.
          new CubeFormat(),
          new NsightFormat(),
          new ChromeFormat(),
          new TimemoryFormat(),
          new HatchetFormat(),
          new LiteralFormat());

  private Formats() {}

  static List<Format> all() {
    return ALL;
  }

  static List<String> names() {
    return ALL.stream().map(Format::name).toList();
  }

  static Format named(String name) {
    return ALL.stream()
        .filter(format -> format.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    "no input format is named '"
                        + name
                        + "'; the known ones are: "
                        + String.join(", ", names())));
  }

  static Optional<Format> recognise(Input input) {
    return ALL.stream().filter(format -> format.recognises(input)).findFirst();
  }
}
