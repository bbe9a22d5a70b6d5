package io.rankgrove.cli.web;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import java.util.Map;
import java.util.stream.DoubleStream;

/** Finished runs of one rank, in which {@code main} takes a second and calls each of some paths. */
final class SmallRuns {
  static final String MARKUP = "</script><!--<script>alert(1)</script><img src=x>";
  static final String TEMPLATE = "std::tuple<" + "std::pair<int,double>,".repeat(1_300) + "int>";

  private SmallRuns() {}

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
