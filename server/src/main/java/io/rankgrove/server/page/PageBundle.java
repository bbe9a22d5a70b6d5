package io.rankgrove.server.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.rankgrove.views.format.ExportedPage;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Joins files of the web page into one script or one style sheet. It knows the forms that the page
 * uses, as its formatter writes them: named imports, and exported declarations, without cycles.
 */
public final class PageBundle implements ExportedPage {
  private static final String FOLDER = "/io/rankgrove/server/page/";
  private static final Pattern STYLE_IMPORT = Pattern.compile("(?m)^@import \"(.+)\";");
  private static final Pattern IMPORT = Pattern.compile("(?m)^import (\\{[^}]*}) from \"(.+)\";");
  private static final Pattern EXPORT =
      Pattern.compile("(?m)^export ((?:async function|function|class|const) (\\w+))");

  /** Forms that it does not know, and text that would end or unsettle an inline element. */
  private static final Pattern UNFIT =
      Pattern.compile("(?im)^(import|export)\\b.*|</?script|</style|<!--");

  private final Set<String> linked = new HashSet<>();
  private final StringBuilder script = new StringBuilder("const modules = {};\n");

  /** The export's module and all that it imports, each in a scope of its own. */
  @Override
  public String script() {
    link("export/main.js");
    return checked(script.toString());
  }

  @Override
  public String styles() {
    return styles("css/export.css");
  }

  /** The style sheet with those that it imports in their places. */
  private static String styles(String sheet) {
    return checked(
        STYLE_IMPORT
            .matcher(read(sheet))
            .replaceAll(found -> Matcher.quoteReplacement(styles(beside(sheet, found.group(1))))));
  }

  /** With line feeds alone, as a browser has the text when it checks its hash. */
  private static String read(String file) {
    try (InputStream in = PageBundle.class.getResourceAsStream(FOLDER + file)) {
      return new String(requireNonNull(in, file).readAllBytes(), UTF_8).replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void link(String module) {
    if (!linked.add(module)) {
      return;
    }
    String body =
        IMPORT
            .matcher(read(module))
            .replaceAll(
                found -> {
                  String imported = beside(module, found.group(2));
                  link(imported);
                  String names = found.group(1).replace(" as ", ": ");
                  return "const %s = modules[\"%s\"];".formatted(names, imported);
                });
    String exported =
        EXPORT.matcher(body).results().map(one -> one.group(2)).collect(Collectors.joining(", "));
    script.append(
        "modules[\"%s\"] = (() => {\n%sreturn { %s };\n})();\n"
            .formatted(module, EXPORT.matcher(body).replaceAll("$1"), exported));
  }

  private static String beside(String file, String relative) {
    return URI.create(file).resolve(relative).getPath();
  }

  private static String checked(String text) {
    Matcher unfit = UNFIT.matcher(text);
    if (unfit.find()) {
      throw new IllegalStateException("the page's files cannot be inlined with " + unfit.group());
    }
    return text;
  }
}
