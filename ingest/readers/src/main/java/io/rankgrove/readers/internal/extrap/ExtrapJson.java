package io.rankgrove.readers.internal.extrap;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.rankgrove.model.scaling.internal.NumberTexts;
import io.rankgrove.readers.internal.Json;
import java.io.IOException;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** Reads the value that a parser is on. */
final class ExtrapJson {
  private ExtrapJson() {}

  static long line(JsonParser json) {
    return json.currentTokenLocation().getLineNr();
  }

  /** The name of the current field, in lower case. */
  static String key(JsonParser json) throws IOException {
    return json.currentName().toLowerCase(Locale.ROOT);
  }

  static String text(JsonParser json, String what) throws IOException {
    if (!json.hasToken(JsonToken.VALUE_STRING)) {
      throw Json.problem(json, what + " must be text");
    }
    return json.getText();
  }

  /** Scripts often write a number in quotes. */
  static double number(JsonParser json) throws IOException {
    String text = json.getText();
    return NumberTexts.parse(text.strip())
        .orElseThrow(() -> Json.problem(json, ValueCollector.notANumber(text)));
  }

  /** A number, or all in a list, which may have a list for each repetition. */
  static double[] numbers(JsonParser json) throws IOException {
    DoubleStream.Builder numbers = DoubleStream.builder();
    int depth = 0;
    do {
      if (json.hasToken(JsonToken.START_ARRAY)) {
        depth++;
      } else if (json.hasToken(JsonToken.END_ARRAY)) {
        depth--;
      } else {
        numbers.add(number(json));
      }
    } while (depth > 0 && json.nextToken() != null);
    double[] all = numbers.build().toArray();
    if (all.length == 0) {
      throw Json.problem(json, "the list has no number");
    }
    return all;
  }
}
