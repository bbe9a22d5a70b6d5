package io.rankgrove.server.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.BadInputException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.util.Base64;

/** The URL of a webhook. Any part of it may be a secret, so it is in no message and no text. */
public final class WebhookAddress {

  private static final int MAX_PORT = 65_535;

  private final URI url;

  private WebhookAddress(URI url) {
    this.url = url;
  }

  /** Throws {@link BadInputException} unless it is an HTTP or HTTPS URL. */
  @SuppressWarnings("UnusedException") // Its message repeats the URL.
  public static WebhookAddress of(String text) {
    try {
      URI url = new URI(text.strip());
      if (url.getHost() == null
          || !String.valueOf(url.getScheme()).matches("(?i)https?")
          || url.getPort() > MAX_PORT) {
        throw notAnAddress();
      }
      return new WebhookAddress(url);
    } catch (URISyntaxException e) {
      throw notAnAddress();
    }
  }

  /** A user and password in the URL become basic authentication. */
  HttpRequest.Builder newRequest() {
    HttpRequest.Builder request = HttpRequest.newBuilder(url);
    String login = url.getUserInfo();
    return login == null
        ? request
        : request.header(
            "Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
  }

  private static BadInputException notAnAddress() {
    return new BadInputException(
        "the webhook must be one URL that starts with http:// or https:// and a host; write a space in it as %20");
  }
}
