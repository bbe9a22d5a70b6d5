paths:
  /health/live:
    get:
      operationId: getLiveness
      summary: Whether the process answers at all
      responses:
        "200": {description: It does.}
  /health/ready:
    get:
      operationId: getReadiness
      summary: Whether queries are answered
      responses:
        "200": {description: They are.}
        "503": {$ref: "#/components/responses/Problem"}
  /api/v1/kafka:
    get:
      operationId: getKafka
      summary: Where this server's topics are
      responses:
        "200":
          description: The brokers, as the server reaches them.
          content:
            application/json:
              schema:
                type: object
                properties:
                  bootstrap: {type: string, description: A value for bootstrap.servers.}
        default: {$ref: "#/components/responses/Problem"}
