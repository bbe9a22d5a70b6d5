package io.rankgrove.model.query;

import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Row;
import io.rankgrove.model.frame.Selection;
import java.util.BitSet;
import java.util.List;
import java.util.function.DoublePredicate;
import java.util.function.Predicate;

/**
 * Tests on columns, joined by and, or and not. Immutable.
 *
 * <p>As a filter it judges each row alone. As a step of a {@link Query} each test is first decided
 * for a whole node, by the query's {@link Match}.
 */
public final class Condition implements Selection {
  /** Holds everywhere. */
  public static final Condition ALWAYS = new Condition(SetOperation.AND.of(List.of()));

  private final Expression expression;

  private Condition(Expression expression) {
    this.expression = expression;
  }

  /**
   * Reads text such as {@code time (inc) > 5 and name starts with "MPI_"}.
   *
   * @throws QuerySyntaxException if it is no condition
   */
  public static Condition parse(String text) {
    Cursor cursor = new Cursor(text, "condition");
    Expression expression = ConditionParser.withoutVariables(cursor);
    cursor.expectEnd();
    return new Condition(expression);
  }

  /** Tests a numeric column, {@code depth}, {@code node_id}, {@code rank} or {@code thread}. */
  public static Condition number(String column, DoublePredicate test) {
    return new Condition(subject -> Operand.named(column, subject).whereNumber(test, "a number"));
  }

  /** Tests {@code name}, an attribute or an annotation. It fails on a node that lacks it. */
  public static Condition text(String key, Predicate<String> test) {
    return new Condition(subject -> Operand.named(key, subject).whereText(test, "text"));
  }

  /** Tests whole rows, so that several columns are judged on the same rank and thread. */
  public static Condition row(Predicate<Row> test) {
    return new Condition(subject -> subject.ofRows(subject.frame().rowsWhere(test), false));
  }

  /** Holds for a node without callees. */
  public static Condition leaf() {
    return new Condition(QueryDomain::leaves);
  }

  public Condition and(Condition other) {
    return new Condition(SetOperation.AND.of(List.of(expression, other.expression)));
  }

  public Condition or(Condition other) {
    return new Condition(SetOperation.OR.of(List.of(expression, other.expression)));
  }

  public Condition not() {
    return new Condition(expression.negated());
  }

  /**
   * The rows for which the condition holds.
   *
   * @throws BadInputException if a test names an unknown column, or does not suit its type
   */
  @Override
  public BitSet rows(GraphFrame frame) {
    return expression.evaluate(QueryDomain.rowsOf(frame));
  }

  @Override
  public String describe() {
    return "the condition";
  }

  Expression expression() {
    return expression;
  }
}
