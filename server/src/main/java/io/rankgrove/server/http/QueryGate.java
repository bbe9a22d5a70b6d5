package io.rankgrove.server.http;

import io.javalin.http.TooManyRequestsResponse;
import io.rankgrove.views.option.Durations;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Bounds how many queries run at once, and for how long. */
final class QueryGate extends HttpFilter {
  /** Whatever the API offers is a query, unless it is listed here as cheap or bounded otherwise. */
  private static final Pattern QUERY =
      Pattern.compile(
          "/api/v1/(?!(fragments|kafka|openapi\\.json|jobs(/[^/]+(/profiles|/export)?)?)/?$).*");

  private static final int WAITING_PER_RUNNING = 4;
  private static final Duration WAIT_FOR = Duration.ofSeconds(5);
  private static final ThreadLocal<Deadline> DEADLINE = new ThreadLocal<>();

  private final HttpSettings settings;
  private final Semaphore places;
  private final ScheduledThreadPoolExecutor alarms = new ScheduledThreadPoolExecutor(1);

  QueryGate(HttpSettings settings) {
    this.settings = settings;
    places = new Semaphore(settings.maxQueries(), true);
    alarms.setRemoveOnCancelPolicy(true);
  }

  /**
   * Whatever a query that ran out of time has thrown, this is the answer. Asking disarms the alarm.
   */
  static Optional<String> timeOutOfThisThread() {
    return Optional.ofNullable(DEADLINE.get())
        .filter(Deadline::disarm)
        .map(
            deadline ->
                "the query was stopped after %s s; ask for less, or start the server with a longer --query-timeout"
                    .formatted(Durations.inSeconds(deadline.timeout)));
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain rest)
      throws IOException, ServletException {
    if (!QUERY.matcher(request.getRequestURI()).matches()) {
      rest.doFilter(request, response);
    } else if (enter()) {
      try (Deadline deadline = new Deadline(settings.queryTimeout(), alarms)) {
        DEADLINE.set(deadline);
        rest.doFilter(request, response);
      } finally {
        DEADLINE.remove();
        places.release();
      }
    } else {
      ProblemDetails.answer(
          response,
          new TooManyRequestsResponse(
              "the server is running its limit of %s queries; ask again soon, or raise --max-queries"
                  .formatted(settings.maxQueries())));
    }
  }

  @Override
  public void destroy() {
    alarms.shutdownNow();
  }

  /** Only a few may wait, so that threads remain for intake, probes and other instances. */
  private boolean enter() {
    try {
      return places.getQueueLength() < WAITING_PER_RUNNING * (long) settings.maxQueries()
          && places.tryAcquire(WAIT_FOR.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Interrupts the thread that made it, but never after that thread has disarmed it. */
  private static final class Deadline implements AutoCloseable {
    private final Thread worker = Thread.currentThread();
    private final Duration timeout;
    private final Future<?> alarm;
    private boolean disarmed;
    private boolean passed;

    Deadline(Duration timeout, ScheduledExecutorService alarms) {
      this.timeout = timeout;
      alarm = alarms.schedule(this::pass, timeout.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Returns whether it had passed. */
    synchronized boolean disarm() {
      disarmed = true;
      alarm.cancel(false);
      if (passed) {
        Thread.interrupted();
      }
      return passed;
    }

    @Override
    public void close() {
      disarm();
    }

    private synchronized void pass() {
      if (!disarmed) {
        passed = true;
        worker.interrupt();
      }
    }
  }
}
