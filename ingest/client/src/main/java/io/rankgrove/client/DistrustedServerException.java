package io.rankgrove.client;

import io.rankgrove.model.Internal;
import java.io.IOException;

/** The default port is not held by the user's own server. The message says what to do. */
@Internal
public final class DistrustedServerException extends IOException {
  DistrustedServerException(String message) {
    super(message);
  }
}
