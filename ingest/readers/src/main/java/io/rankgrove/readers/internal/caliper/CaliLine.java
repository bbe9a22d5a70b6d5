package io.rankgrove.readers.internal.caliper;

import io.rankgrove.model.BadInputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A line of a {@code .cali} stream: fields between commas, each a key and its values between equals
 * signs, as in {@code __rec=ctx,ref=33=134,attr=117,data=1.25}. A backslash escapes.
 */
final class CaliLine {
  private final Map<String, List<String>> fields = new HashMap<>();

  CaliLine(String line) {
    StringBuilder word = new StringBuilder();
    List<String> values = null;
    for (int at = 0; at <= line.length(); at++) {
      char next = at < line.length() ? line.charAt(at) : ',';
      if (next == '\\') {
        if (++at == line.length()) {
          throw new BadInputException("it ends in a backslash that escapes nothing");
        }
        word.append(line.charAt(at) == 'n' ? '\n' : line.charAt(at));
      } else if (next != ',' && next != '=') {
        word.append(next);
      } else {
        if (values == null) {
          values = new ArrayList<>();
          if (fields.put(word.toString(), values) != null) {
            throw new BadInputException("it has the field '%.40s' twice".formatted(word));
          }
        } else {
          values.add(word.toString());
        }
        word.setLength(0);
        values = next == ',' ? null : values;
      }
    }
  }

  List<String> all(String key) {
    return fields.getOrDefault(key, List.of());
  }

  String one(String key) {
    List<String> values = all(key);
    if (values.size() != 1) {
      throw new BadInputException("a record needs one '" + key + "', and has " + values.size());
    }
    return values.get(0);
  }

  /** Refuses a field that the kind of record does not have. */
  void expectOnly(Set<String> keys) {
    for (String key : fields.keySet()) {
      if (!keys.contains(key)) {
        throw new BadInputException("'%.40s' is no field of this kind of record".formatted(key));
      }
    }
  }
}
