# The head of the document, and what the parts of the other routes share.
openapi: 3.1.0
info:
  title: Rankgrove
  version: "1"
  description: Takes call-tree fragments of parallel jobs and answers for their merged trees.
  license: {name: Apache-2.0, identifier: Apache-2.0}
security: [{}, {Token: []}]
paths:
  /api/v1/openapi.json:
    get:
      operationId: getOpenApi
      summary: This document
      responses:
        "200":
          description: The description of every route.
          content:
            application/json:
              schema: {type: object}
components:
  securitySchemes:
    Token: {type: http, scheme: bearer, description: "The full, read-only or send-only token. The owner of a server without a full token needs none."}
  parameters:
    JobName:
      name: name
      in: path
      required: true
      description: "`NAME@RUN`, `NAME` for its latest run, or `NAME@prev`. Each `#KEY=VALUE` after it narrows the runs."
      schema: {type: string, minLength: 1}
  requestBodies:
    Profiles:
      description: Parts of one name are the files of one run. They are not kept.
      content:
        multipart/form-data:
          schema:
            type: object
            additionalProperties: {type: string, format: binary}
  responses:
    Problem:
      description: >-
        400 for a wrong request, 401 without the token, 403 for another user, a token that does not
        allow the request, or a foreign origin or host name, 404 for
        an unknown job, 413 for too large a body, 422 for too large a frame, 429 with Retry-After
        while the server is busy, the merger is behind or a disk is nearly full, 503 with
        Retry-After while it starts, partitions move or Kafka is away,
        and 503 without it for a query that ran out of time.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
  schemas:
    Problem:
      type: object
      description: Problem details as in RFC 9457.
      required: [type, title, status, detail]
      properties:
        type: {type: string}
        title: {type: string, description: The phrase of the status.}
        status: {type: integer}
        detail: {type: string, description: What was wrong and what to do about it.}
        option: {type: string, description: The parameter whose value is at fault.}
        limit: {type: string, description: The server's limit that the request is past.}
        cause: {type: string, enum: [backlog, disk, busy, no-match], description: "What the server lacks when it is overloaded, or that a valid filter keeps nothing."}
        file: {type: string, description: The uploaded file at fault.}
        place: {type: string, description: "Where in the file or the value, such as `line 3`."}
    Measured:
      description: Null where there is no finite number.
      type: [number, "null"]
    CallPath:
      description: Names from a root down. A node of a call graph has only its own.
      type: array
      items: {type: string}
    UnitScales:
      description: 'Each unit of time or size in the answer, in seconds or bytes: `{"msec": {"s": 0.001}, "KiB": {"B": 1024}}`.'
      type: object
      additionalProperties: {type: object, additionalProperties: {type: number}}
