paths:
  /api/v1/fragments:
    post:
      operationId: sendFragments
      summary: Store fragments in Kafka
      description: >-
        Answers only once Kafka has every record. Sending a fragment again is safe. If the records
        cannot be told apart, the answer is 400 and none is stored.
      requestBody:
        required: true
        description: >-
          Records of the fragments topic, at most 32 MiB, gzipped or not. The form is told by the
          content: Avro's single-object encoding, one after another; an Avro container file; or
          Fragment and Ranges records as JSON, in which fields with defaults may be left out.
        content:
          application/octet-stream: {}
          application/avro: {}
          application/json:
            schema: {type: [object, array], items: {type: object}}
            example:
              job: run1
              source: c81f02
              sequence: 0
              columns: [{name: time (inc), unit: sec, values: [4.0, 2.5]}]
              shape: {labels: [main, solve], parents: [-1, 0]}
          application/x-ndjson: {}
      responses:
        "200":
          description: The merger has dealt with every record. It may have rejected some.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/IntakeReport"}
        "202":
          description: Every record is stored, and some are not yet known to be merged.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/IntakeReport"}
        default: {$ref: "#/components/responses/Problem"}
components:
  schemas:
    IntakeReport:
      type: object
      properties:
        applied: {type: integer, description: Fragments that were merged.}
        repeated: {type: integer, description: Fragments that were seen before or superseded.}
        rejected: {type: integer, description: Records that were refused.}
        pending: {type: integer, description: Above 0 if the merger has not dealt with all.}
        removedEarlier:
          type: boolean
          description: Whether a revision took the place of its source's earlier version.
        outdated:
          type: boolean
          description: Whether a profile is left out, as the job has a later version or snapshot of it.
        rejections:
          type: array
          maxItems: 100
          items:
            type: object
            properties:
              job: {type: string}
              rank: {type: integer}
              reason: {type: string}
              message: {type: string}
