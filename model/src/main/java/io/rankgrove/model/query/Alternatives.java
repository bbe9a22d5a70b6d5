package io.rankgrove.model.query;

import io.rankgrove.model.BadInputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A condition over several variables, as a choice of cases. In each case every variable has tests
 * of its own, so that the case is a plain path pattern.
 */
record Alternatives(List<Map<String, List<Expression>>> cases) {
  /** Cases multiply under AND, so a limit keeps matching polynomial. */
  private static final int MAX_CASES = 256;

  static Alternatives of(String variable, Expression test) {
    return new Alternatives(List.of(Map.of(variable, List.of(test))));
  }

  static Alternatives all(List<Alternatives> parts) {
    List<Map<String, List<Expression>>> cases = List.of(new HashMap<>());
    for (Alternatives part : parts) {
      checkCount(cases.size() * part.cases.size());
      List<Map<String, List<Expression>>> product = new ArrayList<>();
      for (Map<String, List<Expression>> known : cases) {
        for (Map<String, List<Expression>> more : part.cases) {
          product.add(addTo(part.cases.size() == 1 ? known : addTo(new HashMap<>(), known), more));
        }
      }
      cases = product;
    }
    return new Alternatives(cases);
  }

  /** Tests on one variable stay one case, so that each node under a {@code *} may pass another. */
  static Alternatives any(List<Alternatives> parts) {
    Map<String, List<Expression>> alone = new LinkedHashMap<>();
    List<Map<String, List<Expression>>> cases = new ArrayList<>();
    for (Alternatives part : parts) {
      for (Map<String, List<Expression>> one : part.cases) {
        if (one.size() == 1) {
          one.forEach(
              (variable, tests) ->
                  alone.computeIfAbsent(variable, unused -> new ArrayList<>()).add(allOf(tests)));
        } else {
          cases.add(one);
        }
      }
    }
    alone.forEach(
        (variable, tests) -> cases.add(Map.of(variable, List.of(SetOperation.OR.of(tests)))));
    checkCount(cases.size());
    return new Alternatives(cases);
  }

  /** The union over the cases of an expression that is made from each variable's condition. */
  Expression union(Function<Function<String, Expression>, Expression> ofCase) {
    return SetOperation.OR.of(
        cases.stream()
            .map(one -> ofCase.apply(variable -> allOf(one.getOrDefault(variable, List.of()))))
            .toList());
  }

  private static Expression allOf(List<Expression> tests) {
    return SetOperation.AND.of(tests);
  }

  private static Map<String, List<Expression>> addTo(
      Map<String, List<Expression>> target, Map<String, List<Expression>> more) {
    more.forEach(
        (variable, tests) ->
            target.computeIfAbsent(variable, unused -> new ArrayList<>()).addAll(tests));
    return target;
  }

  private static void checkCount(int cases) {
    if (cases > MAX_CASES) {
      throw new BadInputException(
          "OR between different variables gives the query more than "
              + MAX_CASES
              + " cases; split it into queries in braces");
    }
  }
}
