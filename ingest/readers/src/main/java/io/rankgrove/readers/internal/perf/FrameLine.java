package io.rankgrove.readers.internal.perf;

import io.rankgrove.readers.internal.calls.Callee;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A frame of a call chain: {@code 401120 solve+0x10 (/opt/app)}, indented. */
final class FrameLine {
  private static final Pattern ADDRESS = Pattern.compile("\\s++\\p{XDigit}{1,16}(?!\\S)");
  private static final Pattern OFFSET = Pattern.compile("\\+0x\\p{XDigit}++$");

  /** The symbols of compiled code come from files that are named after the process. */
  private static final Pattern GENERATED =
      Pattern.compile("/(?:perf-\\d++\\.map|jitted-\\d++-\\d++\\.so)$");

  private FrameLine() {}

  static Optional<Callee> parse(String line) {
    Matcher address = ADDRESS.matcher(line);
    if (!address.lookingAt()) {
      return Optional.empty();
    }
    String text = line.substring(address.end()).stripTrailing();
    int open = startOfBinary(text);
    String binary = open < 0 ? "" : text.substring(open + 1, text.length() - 1);
    String symbol =
        OFFSET.matcher((open < 0 ? text : text.substring(0, open)).strip()).replaceFirst("");
    return Optional.of(Callee.inModule(symbol.equals("[unknown]") ? "" : symbol, moduleOf(binary)));
  }

  private static String moduleOf(String binary) {
    if (binary.equals("inlined") || binary.equals("[unknown]")) {
      return "";
    }
    return GENERATED.matcher(binary).find() ? "[jit]" : binary.replace(" (deleted)", "");
  }

  /** Both a symbol and a path may have brackets of their own. Negative if there is no binary. */
  private static int startOfBinary(String text) {
    int depth = 0;
    for (int at = text.endsWith(")") ? text.length() - 1 : 0; at > 0; at--) {
      if (text.charAt(at) == ')') {
        depth++;
      } else if (text.charAt(at) == '(' && --depth == 0) {
        return text.charAt(at - 1) == ' ' ? at : -1;
      }
    }
    return -1;
  }
}
