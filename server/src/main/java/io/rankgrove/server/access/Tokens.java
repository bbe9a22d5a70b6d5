package io.rankgrove.server.access;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The secrets that a server accepts.
 *
 * @param full allows everything. Without one, the user who started the server may do everything
 * @param generatedIn the file that holds the full token, if the server made that up itself
 */
public record Tokens(
    @Nullable String full,
    @Nullable String readOnly,
    @Nullable String sendOnly,
    @Nullable Path generatedIn) {
  public static final Tokens NONE = new Tokens(null, null, null, null);

  public Tokens withGenerated(String token, Path file) {
    return new Tokens(token, readOnly, sendOnly, file);
  }

  public boolean hasLimited() {
    return readOnly != null || sendOnly != null;
  }

  @Override
  public String toString() {
    return "Tokens[hidden]";
  }
}
