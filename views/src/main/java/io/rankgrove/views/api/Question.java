package io.rankgrove.views.api;

import io.rankgrove.model.Message;
import io.rankgrove.views.source.Sources;
import java.util.List;
import java.util.function.Function;

/** A view's options, read and checked, which can be put to sources. Immutable. */
public interface Question {
  /** Takes the sources that each of the view's parameters names, with patterns spelled out. */
  Answer answer(Function<SourceParameter, List<String>> named, Sources sources);

  /** A warning for each option that was given and changes nothing. */
  default List<Message> unusedOptions() {
    return List.of();
  }

  /** Whether it passes or fails runs, and so must not take an earlier run for the latest. */
  default boolean isGate() {
    return false;
  }

  /** Whether the answer is no text, and so nothing for a terminal. */
  default boolean isBinary() {
    return false;
  }

  /** Whether its control characters are all its own colours, and none from a label. */
  default boolean mayHaveColor() {
    return false;
  }
}
