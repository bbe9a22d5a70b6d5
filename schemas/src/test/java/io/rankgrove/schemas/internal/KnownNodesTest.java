package io.rankgrove.schemas.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Limits;
import io.rankgrove.model.Node;
import io.rankgrove.model.Shape;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KnownNodesTest {
  private static final List<String> LABELS = List.of("", "f", "f\0", "12345678", "123456789");
  private static final List<Map<String, String>> TEXTS =
      List.of(
          Map.of(),
          Map.of(),
          Map.of("a", "bc"),
          Map.of("ab", "c"),
          Map.of("a", "bc", "ab", "c"),
          Map.of("", ""));

  private final KnownNodes known = new KnownNodes();

  @Test
  void nodesThatDifferInAnyOneThingAreNeverTakenForEachOther() {
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < 20_000; round++) {
      Shape sent = randomShape(random);

      assertThat(nodesOf(decode(sent))).isEqualTo(nodesOf(sent));
    }
  }

  @Test
  void aNodeThatHasComeTwiceIsTheSameInstanceInAnyShape() {
    Shape.Builder first = Shape.builder();
    first.add(first.add(Shape.ROOT, "main"), "solve", Map.of("line", "7"), Map.of());
    Shape.Builder second = Shape.builder();
    int main = second.add(Shape.ROOT, "main");
    second.add(main, "read");
    second.add(main, "solve", Map.of("line", "7"), Map.of());

    Node once = decode(first.build()).node(1);
    Node twice = decode(first.build()).node(1);

    assertThat(decode(second.build()).node(2)).isSameAs(twice).isNotSameAs(once);
  }

  @Test
  void aFloodOfOtherNodesPushesItOut() {
    Node node = Node.under(null, "main", Map.of(), Map.of());
    known.offer(1, 1, node);
    known.offer(1, 1, node);
    assertThat(known.find(1, 1)).isSameAs(node);

    new SplittableRandom(1).longs(1 << 17).forEach(digest -> known.offer(digest, digest, node));

    assertThat(known.find(1, 1)).isNull();
  }

  private Shape decode(Shape shape) {
    return new EncodedShape(new AvroReader(ShapeCodec.encode(shape)), Limits.DEFAULT).decode(known);
  }

  private static Shape randomShape(SplittableRandom random) {
    Shape.Builder shape = Shape.builder();
    for (int size = random.nextInt(1, 4); shape.size() < size; ) {
      int parent = random.nextInt(Shape.BOOKMARK, shape.size());
      Node node =
          Node.under(
              shape.parentNode(parent),
              LABELS.get(random.nextInt(LABELS.size())),
              TEXTS.get(random.nextInt(TEXTS.size())),
              TEXTS.get(random.nextInt(TEXTS.size())));
      int ownPart = random.nextInt(8);
      int own = random.nextInt(2);
      shape.add(
          parent,
          new Node(
              ownPart == 0 ? own : node.depth(),
              ownPart == 1 ? own : node.hash(),
              ownPart == 2 ? own : node.rollingHash(),
              node.label(),
              node.attributes(),
              node.annotations()));
    }
    return shape.build();
  }

  private static List<Node> nodesOf(Shape shape) {
    return IntStream.range(0, shape.size()).mapToObj(shape::node).toList();
  }
}
