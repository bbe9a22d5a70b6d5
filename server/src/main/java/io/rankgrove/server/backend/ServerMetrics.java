package io.rankgrove.server.backend;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.rankgrove.merge.internal.topology.MergeListener;
import io.rankgrove.model.Outcome;
import io.rankgrove.model.RejectReason;
import io.rankgrove.server.pressure.Admission;
import io.rankgrove.server.pressure.OverloadedException.Shortage;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What one instance counts and times for Prometheus. Thread-safe. */
public final class ServerMetrics implements MergeListener {
  private static final Duration[] BUCKETS =
      LongStream.of(10, 25, 50, 100, 250, 500, 1_000, 2_500, 10_000, 60_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Counter received =
      fragments("received", "Fragments that this instance has dealt with").register(registry);
  private final Counter applied = fragments("applied", "Fragments merged").register(registry);
  private final Counter repeated =
      fragments("repeated", "Fragments ignored as repeats").register(registry);
  private final Counter replayed =
      Counter.builder("rankgrove.replayed.fragments")
          .description("Merged fragments that were read back after a restart or a move")
          .register(registry);
  private final Map<RejectReason, Counter> rejected = new EnumMap<>(RejectReason.class);
  private final Map<Shortage, Counter> refused = new EnumMap<>(Shortage.class);
  private final Timer visibility =
      Timer.builder("rankgrove.visibility")
          .description("From the broker's receiving a fragment until queries see it")
          .serviceLevelObjectives(BUCKETS)
          .register(registry);

  private volatile Runnable beforeScrape = () -> {};

  /** Takes the number of records that wait to be merged. */
  public ServerMetrics(LongSupplier lag, Admission admission) {
    for (Shortage shortage : Shortage.values()) {
      refused.put(
          shortage,
          Counter.builder("rankgrove.http.refusals")
              .description("Requests answered with 429")
              .tag("cause", shortage.name().toLowerCase(Locale.ROOT))
              .register(registry));
    }
    Gauge.builder("rankgrove.intake.backlog.bytes", admission::unmergedWeight)
        .description("What this instance has taken in and is not merged yet")
        .register(registry);
    Gauge.builder("rankgrove.intake.window.bytes", admission::window)
        .description("The backlog past which heavy senders are refused")
        .register(registry);
    for (RejectReason reason : RejectReason.values()) {
      rejected.put(
          reason,
          fragments("rejected", "Records refused").tag("reason", reason.name()).register(registry));
    }
    Gauge.builder("rankgrove.lag.records", lag::getAsLong)
        .description("Records that no instance has merged yet")
        .register(registry);
    new JvmMemoryMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
  }

  /** Synchronized with the scrape, so that the outcomes always add up to what was received. */
  @Override
  public synchronized void committed(
      Outcome outcome, @Nullable RejectReason reason, Duration sinceArrival) {
    received.increment();
    Counter ofOutcome =
        switch (outcome) {
          case APPLIED -> applied;
          case REPEATED -> repeated;
          case REJECTED -> requireNonNull(rejected.get(reason));
        };
    ofOutcome.increment();
    if (outcome == Outcome.APPLIED) {
      visibility.record(sinceArrival);
    }
  }

  @Override
  public void replayed() {
    replayed.increment();
  }

  /** The route is a pattern, since every job's name would make series of its own. */
  public void answered(String route, int status, Duration time) {
    Timer.builder("rankgrove.http.requests")
        .description("Time to answer, by route")
        .tags("route", route, "status", Integer.toString(status))
        .serviceLevelObjectives(BUCKETS)
        .register(registry)
        .record(time);
  }

  public void refused(Shortage shortage) {
    requireNonNull(refused.get(shortage)).increment();
  }

  /** For the meters of other parts. */
  public MeterRegistry registry() {
    return registry;
  }

  /** For series that come and go. */
  public void beforeEachScrape(Runnable update) {
    beforeScrape = update;
  }

  public String scrape() {
    beforeScrape.run();
    synchronized (this) {
      return registry.scrape();
    }
  }

  private static Counter.Builder fragments(String outcome, String description) {
    return Counter.builder("rankgrove.fragments." + outcome).description(description);
  }
}
