package io.rankgrove.model.scaling;

import io.rankgrove.model.Internal;
import java.util.StringJoiner;

/**
 * {@code x^(numerator/denominator) * log2(x)^logExponent}.
 *
 * @param parameter the position of x in a {@link Point}
 */
public record Factor(int parameter, int numerator, int denominator, int logExponent) {
  @Internal
  public Factor {}

  public double exponent() {
    return (double) numerator / denominator;
  }

  /** The exponent as {@code 2} or {@code 3/2}. */
  @Internal
  public String exponentText() {
    return numerator + (denominator == 1 ? "" : "/" + denominator);
  }

  double at(double x) {
    return Math.pow(x, exponent()) * Math.pow(Math.log(x) / Math.log(2), logExponent);
  }

  String formula(String name) {
    StringJoiner product = new StringJoiner(" * ");
    if (numerator != 0) {
      product.add(power(name, exponentText()));
    }
    if (logExponent != 0) {
      product.add(power("log2(" + name + ")", Integer.toString(logExponent)));
    }
    return product.toString();
  }

  private static String power(String base, String exponent) {
    if (exponent.length() > 1) {
      return base + "^(" + exponent + ")";
    }
    return exponent.equals("1") ? base : base + "^" + exponent;
  }
}
