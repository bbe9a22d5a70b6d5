package io.rankgrove.server.routes;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.rankgrove.views.option.Option;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;

/** The OpenAPI document, joined from resources and from the declarations of views and options. */
public final class OpenApiDocument {
  private final YAMLMapper yaml = new YAMLMapper();
  private final ObjectNode root = yaml.createObjectNode();

  /** Reads the resource that is named like the class, with {@code .yaml} added. */
  void addPartBeside(Class<?> owner) throws IOException {
    String name = owner.getSimpleName() + ".yaml";
    try (InputStream part = owner.getResourceAsStream(name)) {
      yaml.readerForUpdating(root).readValue(requireNonNull(part, name));
    }
  }

  ObjectNode addOperation(String path, String method, String id, String summary, String response) {
    ObjectNode operation = operation(path, method).put("operationId", id).put("summary", summary);
    ObjectNode responses = operation.putObject("responses");
    responses.putObject("200").put("$ref", "#/components/responses/" + response);
    responses.putObject("default").put("$ref", "#/components/responses/Problem");
    return operation;
  }

  void addOptions(String path, String method, Collection<? extends Option<?>> options) {
    options.forEach(
        option -> operation(path, method).withArrayProperty("parameters").add(parameter(option)));
  }

  /** Refers to a parameter that several operations share, declares it, and returns that. */
  ObjectNode addShared(ObjectNode operation, String name, Option<?> option) {
    ObjectNode parameter = parameter(option);
    root.withObjectProperty("components").withObjectProperty("parameters").set(name, parameter);
    refer(operation, name);
    return parameter;
  }

  static void refer(ObjectNode operation, String parameter) {
    operation
        .withArrayProperty("parameters")
        .addObject()
        .put("$ref", "#/components/parameters/" + parameter);
  }

  JsonNode toJson() {
    return root;
  }

  private ObjectNode operation(String path, String method) {
    return root.withObjectProperty("paths").withObjectProperty(path).withObjectProperty(method);
  }

  private ObjectNode parameter(Option<?> option) {
    ObjectNode parameter =
        yaml.createObjectNode()
            .put("name", option.name())
            .put("in", "query")
            .put(
                "description",
                (option.label().isEmpty() ? "" : option.label() + ". ") + option.description());
    ObjectNode schema = parameter.putObject("schema");
    switch (option.kind()) {
      case FLAG -> schema.put("type", "boolean");
      case INTEGER -> schema.put("type", "integer");
      case LIST -> schema.put("type", "array").putObject("items").put("type", "string");
      default -> schema.put("type", "string");
    }
    return parameter;
  }
}
