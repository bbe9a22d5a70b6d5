package io.rankgrove.views.format;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.frame.GraphFrame;

/**
 * A frame that is ready to be written. Building one refuses a style that names unknown columns.
 *
 * @param caption which ranks and threads the numbers stand for; empty if there is nothing to say
 */
public record StyledFrame(GraphFrame frame, String caption, Style style, Derivation derivation) {
  public StyledFrame {
    try {
      style.metrics().forEach(frame::column);
    } catch (BadInputException e) {
      throw e.forOption("metric");
    }
    Style.Labels labels = style.labels();
    NodeTexts.check(frame, labels.name());
    labels.context().ifPresent(name -> NodeTexts.check(frame, name));
    labels.annotation().ifPresent(name -> NodeTexts.check(frame, name));
  }
}
