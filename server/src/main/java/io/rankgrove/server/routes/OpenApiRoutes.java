package io.rankgrove.server.routes;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.javalin.config.RoutesConfig;
import io.rankgrove.views.option.Setting;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;

/** Serves the OpenAPI document, which it joins from the part beside each group of routes. */
public final class OpenApiRoutes implements Routes {
  private final List<Routes> others;

  public OpenApiRoutes(List<Routes> others) {
    this.others = others;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.get("/api/v1/openapi.json", request -> request.json(document()));
  }

  /** Describes an option of a command as a query parameter. A flag has an empty label. */
  static void addParameter(JsonNode operation, String word, String label, String description) {
    operation
        .withArrayProperty("parameters")
        .addObject()
        .put("name", word)
        .put("in", "query")
        .put("description", (label.isEmpty() ? "" : label + ". ") + description)
        .putObject("schema")
        .put("type", label.isEmpty() ? "boolean" : label.equals("N") ? "integer" : "string");
  }

  /** Adds the settings of a report to each operation of a path. */
  static void addSettings(ObjectNode document, String path, List<Setting> settings) {
    for (JsonNode operation : document.path("paths").path(path)) {
      settings.forEach(s -> addParameter(operation, s.word(), s.valueLabel(), s.description()));
    }
  }

  private JsonNode document() throws IOException {
    YAMLMapper yaml = new YAMLMapper();
    ObjectNode document = yaml.createObjectNode();
    for (Routes group : Stream.concat(Stream.of(this), others.stream()).toList()) {
      String name = group.getClass().getSimpleName() + ".yaml";
      try (InputStream part = OpenApiRoutes.class.getResourceAsStream(name)) {
        yaml.readerForUpdating(document).readValue(requireNonNull(part, name));
      }
      group.describe(document);
    }
    return document;
  }
}
