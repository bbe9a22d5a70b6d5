package io.rankgrove.server.routes;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.HttpStatus;
import io.javalin.http.RequestTimeoutResponse;
import io.rankgrove.server.pressure.Futures;
import io.rankgrove.server.pressure.SpillBuffer;
import io.rankgrove.server.pressure.SpillSpace;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.LongConsumer;
import org.eclipse.jetty.io.Content;

/**
 * A request's body, which has arrived whole before any thread or budget is spent on it. It can be
 * read once.
 */
public final class RequestBody extends InputStream implements Futures.Resource {
  private static final Duration DISCARD_FOR = Duration.ofSeconds(30);

  private final SpillBuffer bytes;
  private ByteBuffer current = ByteBuffer.allocate(0);
  private long size;

  private interface ChunkHandler {
    void accept(ByteBuffer chunk) throws IOException;
  }

  private RequestBody(SpillBuffer bytes) {
    this.bytes = bytes;
  }

  /** The check is told the declared size and then the size so far, and refuses by throwing. */
  static CompletableFuture<RequestBody> receive(
      Context request, SpillSpace space, LongConsumer sizeCheck) {
    sizeCheck.accept(request.req().getContentLengthLong());
    RequestBody body = new RequestBody(space.forBody());
    CompletableFuture<Boolean> arrived = new CompletableFuture<>();
    readOn(
        Replies.jettyRequest(request),
        chunk -> {
          body.size += chunk.remaining();
          sizeCheck.accept(body.size);
          if (!body.bytes.offer(chunk)) {
            throw space.refusal(body.size);
          }
        },
        arrived);
    return arrived
        .whenComplete(
            (whole, failure) -> {
              if (failure != null) {
                body.close();
              }
            })
        .thenApply(whole -> body);
  }

  /** In place of a body that the route has no use for. */
  static CompletableFuture<RequestBody> ignore(SpillSpace space) {
    return completedFuture(new RequestBody(space.forBody()));
  }

  /**
   * Discards the rest of a body after its refusal has gone out. Most clients read no answer until
   * they have sent all, and would otherwise see only a broken connection. One that sends {@code
   * Expect: 100-continue} waits for the answer before it sends, so it needs none of this.
   */
  public static void discardIfRefused(Context request) {
    if (request.statusCode() < HttpStatus.BAD_REQUEST.getCode()
        || request.header(Header.EXPECT) != null) {
      return;
    }
    long giveUpNs = System.nanoTime() + DISCARD_FOR.toNanos();
    Replies.after(
        request,
        () -> {
          CompletableFuture<Boolean> ended = new CompletableFuture<>();
          readOn(
              Replies.jettyRequest(request),
              chunk -> {
                if (System.nanoTime() - giveUpNs > 0) {
                  ended.complete(false);
                }
              },
              ended);
          return ended.exceptionally(clientLeft -> false);
        });
  }

  long size() {
    return size;
  }

  /** Its first few bytes, which stay to be read. */
  byte[] peek(int count) throws IOException {
    fill();
    return Arrays.copyOf(current.array(), Math.min(count, current.limit()));
  }

  @Override
  public int read() throws IOException {
    return fill() ? Byte.toUnsignedInt(current.get()) : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (length > 0 && !fill()) {
      return -1;
    }
    int count = Math.min(length, current.remaining());
    current.get(into, offset, count);
    return count;
  }

  @Override
  public byte[] readAllBytes() throws IOException {
    byte[] all = new byte[Math.toIntExact(size)];
    readNBytes(all, 0, all.length);
    return all;
  }

  @Override
  public void close() {
    bytes.close();
  }

  private boolean fill() throws IOException {
    if (!current.hasRemaining()) {
      current = bytes.take();
    }
    return current.hasRemaining();
  }

  /** Reads what has arrived, and has itself called again when there is more. */
  private static void readOn(
      Content.Source source, ChunkHandler handler, CompletableFuture<Boolean> ended) {
    while (!ended.isDone()) {
      Content.Chunk chunk = source.read();
      if (chunk == null) {
        source.demand(() -> readOn(source, handler, ended));
        return;
      }
      try {
        if (Content.Chunk.isFailure(chunk)) {
          throw chunk.getFailure() instanceof TimeoutException
              ? new RequestTimeoutResponse("nothing was stored: the body stopped arriving")
              : new BadRequestResponse("nothing was stored: the body broke off");
        }
        handler.accept(chunk.getByteBuffer());
      } catch (IOException | RuntimeException | Error e) {
        ended.completeExceptionally(e);
      } finally {
        chunk.release();
      }
      if (chunk.isLast()) {
        ended.complete(true);
      }
    }
  }
}
