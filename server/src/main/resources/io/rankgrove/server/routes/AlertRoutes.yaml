paths:
  /api/v1/alerts:
    get:
      operationId: listAlerts
      summary: The stragglers, hangs, failures and silent ranks that the server has found
      responses:
        "200":
          description: One for each episode. The one that began, changed or ended last comes first.
          content:
            application/json:
              schema:
                type: object
                properties:
                  alerts:
                    type: array
                    items: {$ref: "#/components/schemas/Alert"}
        default: {$ref: "#/components/responses/Problem"}
components:
  schemas:
    Alert:
      type: object
      properties:
        id: {type: string, description: The same from the episode's start to its end.}
        job: {type: string}
        renamedFrom: {type: string, description: "Only for a renamed job: its first name, which the topic and the webhook give as `job`."}
        kind: {type: string, enum: [straggler, held-up, hung, failed, silent]}
        ranks:
          type: array
          items: {type: integer}
          description: The ranks to look at, up to 1,024. Empty for a hang in which no rank stands out.
        path:
          type: array
          items: {type: string}
          description: Where they are or lose their time, as its last 64 names. Empty if that is not known.
        sinceMs: {type: integer, description: "When the trouble began, since the epoch."}
        raisedMs: {type: integer, description: When the server found it.}
        untilMs: {type: [integer, "null"], description: When it was over. Null while it lasts.}
        message: {type: string, description: The evidence as of when it was raised or its ranks last changed.}
