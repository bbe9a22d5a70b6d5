package io.rankgrove.model.query;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Location;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** What a test looks at: a column, a text of the nodes, or a fact such as the depth. */
interface Operand {
  String DEPTH = "depth";

  /** The frame's own names come before the built-in ones. */
  static Operand named(String name, QueryDomain subject) {
    GraphFrame frame = subject.frame();
    Optional<Operand> own =
        frame
            .resolveText(name)
            .<Operand>map(key -> new Texts(key, subject))
            .or(() -> frame.resolveColumn(name).map(column -> ofColumn(column, subject)));
    return own.orElseGet(
        () ->
            switch (name.toLowerCase(Locale.ROOT)) {
              case DEPTH -> ofNodes(DEPTH, frame.graph()::depth, subject);
              case "node_id" -> ofNodes(name, id -> id, subject);
              case "rank" -> ofLocations(name, Location::rank, subject);
              case "thread" -> ofLocations(name, Location::thread, subject);
              default -> {
                List<String> others = new ArrayList<>(frame.graph().textKeys());
                others.addAll(List.of(DEPTH, "node_id", "rank", "thread"));
                throw frame.unknownColumn(name, others);
              }
            });
  }

  /** Whether {@link #whereNumber} applies, as it does to text such as line numbers. */
  boolean holdsNumbers();

  /** The test sees NaN where there is no number. {@code with} names the other side in errors. */
  BitSet whereNumber(DoublePredicate test, String with);

  /** The test is not asked, and fails, where there is no text. */
  BitSet whereText(Predicate<String> test, String with);

  /** Whether it is the depth of nodes in the graph, for which -1 stands for a leaf. */
  default boolean isDepth() {
    return false;
  }

  private static Operand ofColumn(Column column, QueryDomain subject) {
    return new Numbers(
        column.name(), false, test -> subject.ofRows(column.where(test), test.test(Double.NaN)));
  }

  private static Operand ofNodes(String name, IntUnaryOperator number, QueryDomain subject) {
    return new Numbers(
        name,
        name.equals(DEPTH),
        test -> subject.whereNode(id -> test.test(number.applyAsInt(id))));
  }

  private static Operand ofLocations(
      String name, ToIntFunction<Location> part, QueryDomain subject) {
    ToDoubleFunction<Location> number =
        at -> part.applyAsInt(at) == Location.MERGED ? Double.NaN : part.applyAsInt(at);
    Function<DoublePredicate, BitSet> rows =
        test -> subject.frame().rows().at(at -> test.test(number.applyAsDouble(at)));
    return new Numbers(
        name, false, test -> subject.ofRows(rows.apply(test), test.test(Double.NaN)));
  }

  private static BadInputException wrongType(String name, String holds, String with) {
    return new BadInputException(
        "'" + name + "' holds " + holds + ", so it cannot be tested against " + with);
  }

  /** Anything numeric. */
  record Numbers(String name, boolean isDepth, Function<DoublePredicate, BitSet> where)
      implements Operand {

    @Override
    public boolean holdsNumbers() {
      return true;
    }

    @Override
    public BitSet whereNumber(DoublePredicate test, String with) {
      return where.apply(test);
    }

    @Override
    public BitSet whereText(Predicate<String> test, String with) {
      throw wrongType(name, "numbers", with);
    }
  }

  /** The name, an attribute or an annotation of each node. */
  record Texts(String key, QueryDomain subject) implements Operand {

    @Override
    public boolean holdsNumbers() {
      return IntStream.range(0, subject.frame().graph().size())
          .anyMatch(id -> !Double.isNaN(number(id)));
    }

    @Override
    public BitSet whereNumber(DoublePredicate test, String with) {
      if (!holdsNumbers()) {
        throw wrongType(key, "text", with);
      }
      return subject.whereNode(id -> test.test(number(id)));
    }

    @Override
    public BitSet whereText(Predicate<String> test, String with) {
      return subject.whereNode(
          id -> {
            String text = subject.frame().graph().text(id, key);
            return text != null && test.test(text);
          });
    }

    private double number(int id) {
      String text = subject.frame().graph().text(id, key);
      return text == null ? Double.NaN : Literal.numberOf(text);
    }
  }
}
