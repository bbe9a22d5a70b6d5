package io.rankgrove.model.scaling;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Extra-P's search space. The order matters, as the first of equally good candidates wins. */
final class Candidates {
  /** The exponent of x, and after the colon that of its logarithm. */
  private static final String EXPONENTS =
      """
      0:1 0:2 1/4:0 1/3:0 1/4:1 1/3:1 1/4:2 1/3:2 1/2:0 1/2:1 1/2:2 2/3:0 3/4:0 2/3:1 3/4:1 4/5:0
      2/3:2 3/4:2 1:0 1:1 1:2 5/4:0 5/4:1 4/3:0 4/3:1 3/2:0 3/2:1 3/2:2 5/3:0 7/4:0 2:0 2:1 2:2
      9/4:0 7/3:0 5/2:0 5/2:1 5/2:2 8/3:0 11/4:0 3:0 3:1""";

  private static final String FORMS_OF_TWO = "xy x+y x+xy y+xy";
  private static final String FORMS_OF_THREE =
      """
      xyz x+y+z xyz+x xyz+y xyz+z xyz+xy xyz+yz xyz+xz xyz+xy+z xyz+yz+x xyz+xz+y xyz+x+y xyz+x+z
      xyz+y+z xy+z xy+z+y xy+z+x xz+y xz+y+x xz+y+z yz+x yz+x+y yz+x+z""";

  private Candidates() {}

  /** The factors to try for a parameter whose smallest value is given. */
  static List<Factor> factors(int parameter, double smallest, boolean negativeExponents) {
    List<Factor> rising = split(EXPONENTS, "\\s").map(text -> factor(parameter, text)).toList();
    List<Factor> factors = new ArrayList<>(rising);
    if (negativeExponents) {
      rising.stream()
          .sorted(Comparator.comparing(factor -> factor.logExponent() == 0))
          .map(f -> new Factor(parameter, -f.numerator(), f.denominator(), -f.logExponent()))
          .forEach(factors::add);
    }
    if (negativeExponents ? smallest <= 1 : smallest < 1) {
      factors.removeIf(factor -> factor.logExponent() != 0);
    }
    return factors;
  }

  /** The sums of products to try for two or more factors, starting with the product of all. */
  static List<List<List<Factor>>> forms(List<Factor> factors) {
    if (factors.size() > 3) {
      return List.of(List.of(factors), factors.stream().map(List::of).toList());
    }
    return split(factors.size() == 2 ? FORMS_OF_TWO : FORMS_OF_THREE, "\\s")
        .map(
            form ->
                split(form, "\\+")
                    .map(product -> product.chars().mapToObj(c -> factors.get(c - 'x')).toList())
                    .toList())
        .toList();
  }

  private static Factor factor(int parameter, String text) {
    int[] parts = split(text, "[/:]").mapToInt(Integer::parseInt).toArray();
    return new Factor(
        parameter, parts[0], parts.length > 2 ? parts[1] : 1, parts[parts.length - 1]);
  }

  private static Stream<String> split(String text, String separator) {
    return Pattern.compile(separator).splitAsStream(text);
  }
}
