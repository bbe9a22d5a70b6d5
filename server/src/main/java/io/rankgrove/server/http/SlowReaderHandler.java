package io.rankgrove.server.http;

import io.rankgrove.server.pressure.SpillBuffer;
import io.rankgrove.server.pressure.SpillSpace;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.IteratingCallback;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what a route writes until the client reads it, so that a slow reader holds no thread, no
 * query's place and no frame. Only when there is no room for that does the route wait.
 */
final class SlowReaderHandler extends Handler.Wrapper {
  private final SpillSpace space;

  SlowReaderHandler(SpillSpace space) {
    this.space = space;
  }

  @Override
  public boolean handle(Request request, Response response, Callback done) throws Exception {
    QueuedResponse queued = new QueuedResponse(request, response, space.forReply(), done);
    return super.handle(request, queued, Callback.from(queued::finish, queued::abort));
  }

  private static final class QueuedResponse extends Response.Wrapper {
    private final Pump pump = new Pump();
    private final SpillBuffer queue;
    private final Callback done;

    /** A write for which the queue had no room. Its route waits until it has gone out. */
    private @Nullable Write held;

    /** Whether there is something to pass on, if only the headers or the end. */
    private boolean due;

    private volatile boolean lastWritten;
    private boolean finished;
    private @Nullable Throwable failure;

    private record Write(boolean last, ByteBuffer content, Callback sent) {}

    QueuedResponse(Request request, Response response, SpillBuffer queue, Callback done) {
      super(request, response);
      this.queue = queue;
      this.done = done;
    }

    @Override
    public void write(boolean last, @Nullable ByteBuffer content, Callback sent) {
      boolean queued;
      try {
        queued = enqueue(new Write(last, content == null ? ByteBuffer.allocate(0) : content, sent));
      } catch (IOException e) {
        sent.failed(e);
        pump.abort(e);
        return;
      }
      pump.iterate();
      if (queued) {
        sent.succeeded();
      }
    }

    @Override
    public boolean hasLastWrite() {
      return lastWritten;
    }

    /** The route has ended well. */
    void finish() {
      Throwable earlier;
      synchronized (this) {
        finished = true;
        earlier = failure;
      }
      if (earlier == null) {
        pump.iterate();
      } else {
        done.failed(earlier);
      }
    }

    /** The route has failed. */
    void abort(Throwable cause) {
      synchronized (this) {
        failure = cause;
        queue.close();
      }
      done.failed(cause);
    }

    private synchronized boolean enqueue(Write write) throws IOException {
      if (failure != null) {
        throw failure instanceof IOException broken ? broken : new IOException(failure);
      }
      boolean queued = queue.offer(write.content);
      if (queued) {
        due = true;
      } else {
        held = write;
      }
      lastWritten |= write.last;
      return queued;
    }

    private final class Pump extends IteratingCallback {
      @Override
      protected Action process() throws IOException {
        Write next;
        synchronized (QueuedResponse.this) {
          if (failure != null) {
            return Action.IDLE;
          } else if (due) {
            ByteBuffer chunk = queue.take();
            due = !queue.isEmpty();
            next = new Write(lastWritten && !due && held == null, chunk, this);
          } else if (held != null) {
            next = new Write(held.last, held.content, Callback.combine(held.sent, this));
            held = null;
          } else {
            return finished ? Action.SUCCEEDED : Action.IDLE;
          }
        }
        getWrapped().write(next.last, next.content, next.sent);
        return Action.SCHEDULED;
      }

      @Override
      protected void onCompleteSuccess() {
        done.succeeded();
      }

      @Override
      protected void onCompleteFailure(Throwable cause) {
        Write waiting;
        boolean routeHasEnded;
        synchronized (QueuedResponse.this) {
          failure = cause;
          queue.close();
          waiting = held;
          held = null;
          routeHasEnded = finished;
        }
        if (waiting != null) {
          waiting.sent.failed(cause);
        }
        if (routeHasEnded) {
          done.failed(cause);
        }
      }
    }
  }
}
