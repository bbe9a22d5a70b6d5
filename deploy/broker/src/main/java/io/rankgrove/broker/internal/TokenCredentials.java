package io.rankgrove.broker.internal;

import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Map;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.scram.ScramCredential;
import org.apache.kafka.common.security.scram.ScramCredentialCallback;
import org.apache.kafka.common.security.scram.internals.ScramFormatter;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.jspecify.annotations.Nullable;

/**
 * Admits those who know the listener's own password, whatever user they name. Kafka would look in
 * its metadata log, where a token would outlive a change and which needs a login to be read.
 */
public final class TokenCredentials implements AuthenticateCallbackHandler {
  private static final ScramMechanism MECHANISM = ScramMechanism.SCRAM_SHA_256;

  private @Nullable ScramCredential credential;

  @Override
  public void configure(
      Map<String, ?> settings, String mechanism, List<AppConfigurationEntry> logins) {
    String token = String.valueOf(logins.get(0).getOptions().get("password"));
    try {
      credential =
          new ScramFormatter(MECHANISM).generateCredential(token, MECHANISM.minIterations());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }

  @Override
  public void handle(Callback[] callbacks) throws UnsupportedCallbackException {
    for (Callback callback : callbacks) {
      if (callback instanceof ScramCredentialCallback asked) {
        asked.scramCredential(credential);
      } else if (!(callback instanceof NameCallback)) {
        throw new UnsupportedCallbackException(callback);
      }
    }
  }

  @Override
  public void close() {}
}
