paths:
  /health/live:
    get:
      operationId: getLiveness
      summary: Whether the process answers at all
      security: []
      responses:
        "200": {description: It does.}
  /health/ready:
    get:
      operationId: getReadiness
      summary: Whether queries are answered and fragments taken in
      security: []
      responses:
        "200": {description: They are.}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/kafka:
    get:
      operationId: getKafka
      summary: Where this server's topics are
      responses:
        "200":
          description: The brokers, as clients should reach them.
          content:
            application/json:
              schema:
                type: object
                properties:
                  bootstrap: {type: string, description: A value for bootstrap.servers.}
                  topicPrefix: {type: string, description: What the topics' names start with.}
        default: {$ref: "#/components/responses/Problem"}
  /api/v1/caller:
    get:
      operationId: getCaller
      summary: What the caller may do
      responses:
        "200":
          description: What its token allows, or all for the owner of a server without one.
          content:
            application/json:
              schema:
                type: object
                properties:
                  permissions: {type: array, items: {enum: [read, send, manage]}}
        default: {$ref: "#/components/responses/Problem"}
  /metrics:
    get:
      operationId: getMetrics
      summary: This instance's counters and timings
      responses:
        "200":
          description: In Prometheus's text format.
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: "#/components/responses/Problem"}
