package io.rankgrove.model.query;

import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Selection;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Chooses the nodes on call paths that fit a pattern. A path runs downwards and may start and end
 * anywhere. Immutable.
 */
public final class Query implements Selection {
  private final Expression nodes;

  private Query(Expression nodes) {
    this.nodes = nodes;
  }

  /**
   * Reads either dialect: {@code MATCH (p)->(*) WHERE p.name = "solve"}, or the JSON {@code
   * [{"name": "solve"}, "*"]}.
   *
   * @throws QuerySyntaxException if the text is neither
   */
  public static Query parse(String text) {
    Cursor cursor = new Cursor(text, "query");
    Expression nodes =
        ObjectDialect.startsAt(cursor)
            ? new ObjectDialect(cursor).query()
            : new StringDialect(cursor).query();
    cursor.expectEnd();
    return new Query(nodes);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** This query with one rule for all its parts. Without one, {@link Match#ANY} applies. */
  public Query matching(Match match) {
    return new Query(subject -> nodes.evaluate(subject.orMatching(match)));
  }

  /** The nodes that both queries find. */
  public Query and(Query other) {
    return new Query(SetOperation.AND.of(List.of(nodes, other.nodes)));
  }

  /** The nodes that either query finds. */
  public Query or(Query other) {
    return new Query(SetOperation.OR.of(List.of(nodes, other.nodes)));
  }

  /** The nodes that just one of the queries finds. */
  public Query xor(Query other) {
    return new Query(SetOperation.XOR.of(List.of(nodes, other.nodes)));
  }

  /** The nodes that this query does not find. */
  public Query not() {
    return new Query(nodes.negated());
  }

  /**
   * The ids of the nodes that lie on any matching path.
   *
   * @throws BadInputException if a test names an unknown column, or does not suit its type
   */
  public BitSet nodes(GraphFrame frame) {
    return nodes.evaluate(QueryDomain.nodesOf(frame));
  }

  /** Every row of the {@link #nodes}. */
  @Override
  public BitSet rows(GraphFrame frame) {
    return QueryDomain.rowsOf(frame).whereNode(nodes(frame)::get);
  }

  @Override
  public String describe() {
    return "the query";
  }

  /** Lists the steps of a path, from caller to callee. */
  public static final class Builder {
    private final List<PathPattern.Step> steps = new ArrayList<>();

    private Builder() {}

    /** One node: {@code .} in the dialects. */
    public Builder one(Condition condition) {
      return exactly(1, condition);
    }

    /** This many nodes in a row. */
    public Builder exactly(int count, Condition condition) {
      return add(Quantifier.exactly(count), condition);
    }

    /** {@code *} in the dialects. */
    public Builder zeroOrMore(Condition condition) {
      return add(Quantifier.ZERO_OR_MORE, condition);
    }

    /** {@code +} in the dialects. */
    public Builder oneOrMore(Condition condition) {
      return add(Quantifier.ONE_OR_MORE, condition);
    }

    public Query build() {
      return new Query(new PathPattern(steps));
    }

    private Builder add(Quantifier quantifier, Condition condition) {
      steps.add(new PathPattern.Step(quantifier, condition.expression()));
      return this;
    }
  }
}
