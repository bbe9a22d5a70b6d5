package io.rankgrove.readers.internal.timemory;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.Arrays;

/** The numbers of one JSON value, in order. A buffer that is filled again for every record. */
final class NumberList {
  private double[] numbers = new double[2];
  private int size;
  private ValueForm form = ValueForm.SCALAR;

  void clear() {
    size = 0;
  }

  void read(JsonParser parser) throws IOException {
    clear();
    form = parser.currentToken().isStructStart() ? ValueForm.LIST : ValueForm.SCALAR;
    int level = 0;
    do {
      JsonToken token = level == 0 ? parser.currentToken() : parser.nextToken();
      if (token.isStructStart()) {
        SmallJson.checkLevel(parser, ++level);
      } else if (token.isStructEnd()) {
        level--;
      } else if (token.isNumeric() || token == JsonToken.VALUE_NULL) {
        add(parser, level);
      }
    } while (level > 0);
    if (form == ValueForm.PAIR && size != 2) {
      form = ValueForm.LIST;
    }
  }

  int size() {
    return size;
  }

  ValueForm form() {
    return form;
  }

  /** NaN past the end. */
  double get(int item) {
    return item < size ? numbers[item] : Double.NaN;
  }

  double[] toArray() {
    return Arrays.copyOf(numbers, size);
  }

  private void add(JsonParser parser, int level) throws IOException {
    String name = level == 0 ? null : parser.currentName();
    if ("cereal_class_version".equals(name)) {
      return;
    }
    if (level == 1 && "second".equals(name)) {
      form = ValueForm.PAIR;
    }
    if (size == numbers.length) {
      numbers = Arrays.copyOf(numbers, 2 * size);
    }
    double number = parser.hasToken(JsonToken.VALUE_NULL) ? Double.NaN : parser.getDoubleValue();
    numbers[size++] = Double.isFinite(number) ? number : Double.NaN;
  }
}
