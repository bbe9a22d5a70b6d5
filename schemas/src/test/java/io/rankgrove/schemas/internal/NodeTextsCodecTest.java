package io.rankgrove.schemas.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Node;
import io.rankgrove.model.Shape;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NodeTextsCodecTest {
  @Test
  void textsThatRepeatDifferOrShareANodeAreReadAsWritten() {
    List<Map<String, String>> texts =
        List.of(
            Map.of("sampled", "true"),
            Map.of("sampled", "true"),
            Map.of(),
            Map.of("sampled", "true", "unattached", "true", "z", ""),
            Map.of("z", ""),
            Map.of("sampled", "trux"),
            Map.of("name", "a long text, which is more than what follows it"),
            Map.of("", ""));
    Shape.Builder shape = Shape.builder();
    texts.forEach(text -> shape.add(Shape.ROOT, "f", Map.of(), text));
    AvroWriter out = new AvroWriter();
    NodeTextsCodec.write(out, shape.build(), Node::annotations);

    AvroReader in = new AvroReader(ByteBuffer.wrap(out.toBytes()));

    assertThat(NodeTextsCodec.read(in, texts.size())).isEqualTo(texts);
    in.expectEnd();
  }
}
