paths:
  /api/v1/rejections:
    get:
      operationId: listRejections
      summary: The latest records that were not merged, with their reasons
      responses:
        "200":
          description: Newest first. The records' bytes are in the topic of rejections.
          content:
            application/json:
              schema:
                type: object
                properties:
                  rejections:
                    type: array
                    items:
                      type: object
                      properties:
                        job: {type: string, description: Empty if it could not be read.}
                        rank: {type: integer, description: -1 if it could not be read.}
                        reason: {type: string}
                        message: {type: string, description: What was wrong and what to do.}
                        receivedMs: {type: integer, description: Since the epoch.}
                        size: {type: integer, description: The record's bytes.}
                        partition: {type: integer, description: Of the fragments topic.}
                        offset: {type: integer, description: In that partition.}
        default: {$ref: "#/components/responses/Problem"}
