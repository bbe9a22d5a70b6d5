package io.rankgrove.cli.web;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Node;
import io.rankgrove.model.Shape;
import java.util.Map;
import java.util.stream.DoubleStream;

/** Finished runs of one rank. */
final class SmallRuns {
  static final String MARKUP = "</script><!--<script>alert(1)</script><img src=x>";
  static final String TEMPLATE = "std::tuple<" + "std::pair<int,double>,".repeat(1_300) + "int>";

  private SmallRuns() {}

  /**
   * A sampled run of 20 s, in which {@code refine} calls itself. The inner call has 6 s of its own,
   * 4 s in a send and 7 s in the C library.
   */
  static Fragment sampled(String job) {
    Map<String, String> sampled = Map.of(Node.SAMPLED, "true");
    Shape.Builder shape = Shape.builder();
    int outer = shape.add(shape.add(Shape.ROOT, "program"), "refine", Map.of(), sampled);
    int inner = shape.add(outer, "refine", Map.of(), sampled);
    shape.add(shape.add(inner, "exp", Map.of(), sampled), "__exp_fma", Map.of(), sampled);
    shape.add(inner, "MPI_Send");
    return Fragment.builder(job, "test", 0)
        .rankCount(1)
        .shape(shape.build())
        .columns(
            MetricColumn.of(Metric.exclusive("time", "sec"), new double[] {1, 2, 6, 2, 5, 4}),
            MetricColumn.of(
                Metric.exclusive("bytes sent", "bytes"), new double[] {0, 0, 0, 0, 0, 2.5e6}))
        .last(true)
        .build();
  }

  /** {@code main} takes a second, and calls each of some paths. */
  static Fragment run(String job, Map<String, String> parameters, Map<String, Double> seconds) {
    Shape.Builder shape = Shape.builder();
    DoubleStream.Builder values = DoubleStream.builder().add(1);
    int main = shape.add(Shape.ROOT, "main");
    seconds.forEach(
        (label, value) -> {
          shape.add(main, label);
          values.add(value);
        });
    return Fragment.builder(job, "test", 0)
        .rankCount(1)
        .parameters(parameters)
        .shape(shape.build())
        .columns(MetricColumn.of(Metric.exclusive("time", "sec"), values.build().toArray()))
        .last(true)
        .build();
  }
}
