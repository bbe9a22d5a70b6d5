package io.rankgrove.remote;

import io.rankgrove.model.internal.base.OperationFailedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;

/** A successful answer of the server, whose body has yet to be read. */
public final class Reply implements AutoCloseable {
  private static final int BUFFER_SIZE = 1 << 16;

  private final String server;
  private final HttpURLConnection connection;
  private final InputStream body;

  Reply(String server, HttpURLConnection connection) throws IOException {
    this.server = server;
    this.connection = connection;
    this.body = connection.getInputStream();
  }

  String server() {
    return server;
  }

  int status() throws IOException {
    return connection.getResponseCode();
  }

  /** The values of a header, in the order sent. */
  public List<String> headers(String name) {
    List<String> values = new ArrayList<>();
    for (int i = 0; connection.getHeaderField(i) != null; i++) {
      if (name.equalsIgnoreCase(connection.getHeaderFieldKey(i))) {
        values.add(connection.getHeaderField(i));
      }
    }
    return values;
  }

  public InputStream body() {
    return body;
  }

  /** Streams the body, and tells a reply that breaks off from an output that fails. */
  public void copyTo(OutputStream out) throws IOException {
    byte[] buffer = new byte[BUFFER_SIZE];
    for (int count = read(buffer); count >= 0; count = read(buffer)) {
      out.write(buffer, 0, count);
    }
  }

  private int read(byte[] buffer) {
    try {
      return body.read(buffer);
    } catch (IOException e) {
      throw new OperationFailedException(
          "the reply from " + server + " broke off, so the output is incomplete", e);
    }
  }

  @Override
  public void close() throws IOException {
    body.close();
  }
}
