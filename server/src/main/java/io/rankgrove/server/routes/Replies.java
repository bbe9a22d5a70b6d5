package io.rankgrove.server.routes;

import io.javalin.http.Context;
import io.rankgrove.views.api.Answer;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.server.Request;

/** Answers requests without holding a thread of the HTTP server. */
final class Replies {
  /** The most that Jetty pools, and twice its default. Each write costs more than its bytes do. */
  private static final int STREAM_BUFFER_BYTES = 64 << 10;

  private Replies() {}

  /** The request ends when the steps have. They may set its reply from any thread, or fail. */
  static void after(Context request, Supplier<CompletableFuture<?>> steps) {
    // The last step may end on a thread of Kafka's clients, which must not write the reply.
    Executor server = jettyRequest(request).getComponents().getExecutor();
    request.future(() -> steps.get().whenCompleteAsync((result, failure) -> {}, server));
  }

  /** Writes a body that is costly to make, unless only the headers were asked for. */
  static void stream(Context request, Answer.Body body) throws IOException {
    if (HttpMethod.HEAD.is(jettyRequest(request).getMethod())) {
      // Otherwise the headers would give a length of 0.
      request.res().flushBuffer();
    } else {
      request.res().setBufferSize(STREAM_BUFFER_BYTES);
      body.writeTo(request.res().getOutputStream());
    }
  }

  static Request jettyRequest(Context request) {
    return ServletContextRequest.getServletContextRequest(request.req());
  }
}
