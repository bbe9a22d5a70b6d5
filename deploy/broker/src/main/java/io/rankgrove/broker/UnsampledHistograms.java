package io.rankgrove.broker;

import com.yammer.metrics.core.Histogram;
import com.yammer.metrics.core.Metric;
import com.yammer.metrics.core.MetricName;
import com.yammer.metrics.core.MetricsRegistryListener;
import com.yammer.metrics.stats.Sample;
import com.yammer.metrics.stats.Snapshot;
import java.lang.reflect.Field;
import org.apache.kafka.server.metrics.KafkaYammerMetrics;

/**
 * Keeps the broker's histograms from drawing samples. Nothing reads their percentiles, Kafka has no
 * setting for them, and they take a fifteenth of its CPU time. Counts, means and extremes remain.
 */
final class UnsampledHistograms implements MetricsRegistryListener, Sample {
  private static final UnsampledHistograms INSTANCE = new UnsampledHistograms();

  private UnsampledHistograms() {}

  /** Holds for all present and future histograms of the process. */
  static void install() {
    KafkaYammerMetrics.defaultRegistry().removeListener(INSTANCE);
    KafkaYammerMetrics.defaultRegistry().addListener(INSTANCE);
  }

  @Override
  public void onMetricAdded(MetricName name, Metric metric) {
    if (metric instanceof Histogram) {
      try {
        Field sample = Histogram.class.getDeclaredField("sample");
        sample.setAccessible(true);
        sample.set(metric, this);
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("this version of Kafka keeps its samples elsewhere", e);
      }
    }
  }

  @Override
  public void onMetricRemoved(MetricName name) {}

  @Override
  public void update(long value) {}

  @Override
  public void clear() {}

  @Override
  public int size() {
    return 0;
  }

  @Override
  public Snapshot getSnapshot() {
    return new Snapshot(new double[0]);
  }
}
