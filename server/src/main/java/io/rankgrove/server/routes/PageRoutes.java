package io.rankgrove.server.routes;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.NotFoundResponse;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves the web page's files, which hold no data and so need no token. */
public final class PageRoutes implements Routes {
  private static final String FOLDER = "/io/rankgrove/server/page/";
  private static final Map<String, String> LIBRARIES =
      Map.of("lib/d3.min.js", "/META-INF/resources/webjars/d3/7.9.0/dist/d3.min.js");
  private static final Pattern FILE =
      Pattern.compile("/web/((?:[a-z]+/)?[a-z0-9-]+(?:\\.min)?\\.(js|css|svg))");
  private static final Map<String, String> CONTENT_TYPES =
      Map.of("js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

  /** With trusted types required and none allowed, no script can turn a string into markup. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  public static boolean isOfPage(String path) {
    return path.equals("/") || FILE.matcher(path).matches();
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.get("/", request -> send(request, "index.html", "text/html"));
    routes.get("/web/<file>", PageRoutes::sendFile);
  }

  private static void sendFile(Context request) {
    Matcher file = FILE.matcher(request.path());
    if (!file.matches()) {
      throw noSuchFile(request);
    }
    send(request, file.group(1), CONTENT_TYPES.getOrDefault(file.group(2), ""));
  }

  private static void send(Context request, String file, String contentType) {
    InputStream content =
        PageRoutes.class.getResourceAsStream(LIBRARIES.getOrDefault(file, FOLDER + file));
    if (content == null) {
      throw noSuchFile(request);
    }
    request
        .contentType(contentType + "; charset=utf-8")
        .header(Header.CONTENT_SECURITY_POLICY, POLICY)
        .header(Header.CACHE_CONTROL, "no-cache")
        .result(content);
  }

  private static NotFoundResponse noSuchFile(Context request) {
    return new NotFoundResponse("the page has no file " + request.path());
  }
}
