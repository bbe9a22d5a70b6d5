package io.rankgrove.remote;

import io.rankgrove.model.BadInputException;
import java.net.HttpURLConnection;

/** The server found fault with a request. The message is the server's. */
public final class RefusedException extends BadInputException {
  private final int status;

  RefusedException(int status, String detail) {
    super(detail);
    this.status = status;
  }

  public boolean isForbidden() {
    return status == HttpURLConnection.HTTP_FORBIDDEN;
  }

  public boolean isNotFound() {
    return status == HttpURLConnection.HTTP_NOT_FOUND;
  }
}
