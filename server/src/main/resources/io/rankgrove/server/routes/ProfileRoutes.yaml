paths:
  /api/v1/jobs/{name}/profiles:
    post:
      operationId: sendProfiles
      summary: Add the profile files of one run to a job
      description: >-
        Answers only once Kafka has the data. If a file is bad, the answer is 400 and nothing is
        stored. An upload is known by its rank and its source, else its Idempotency-Key, else its
        content, so sending it again is safe.
      parameters:
        - $ref: "#/components/parameters/JobName"
        - name: format
          in: query
          description: The format of the files, if their content is not recognised.
          schema: {type: string}
        - name: from
          in: query
          description: The same as format.
          schema: {type: string}
        - name: rank
          in: query
          description: The rank of files that hold one process.
          schema: {type: integer, minimum: 0}
        - name: param
          in: query
          description: What was varied between runs, as NAME=VALUE.
          schema: {type: array, items: {type: string}}
        - name: source
          in: query
          description: A name under which this upload replaces the earlier one of its rank.
          schema: {type: string, minLength: 1}
        - name: sequence
          in: query
          description: >-
            The version of the source; the highest counts. By default the time of arrival in
            nanoseconds since the epoch.
          schema: {type: integer, format: int64, minimum: 0}
        - name: Idempotency-Key
          in: header
          description: Without a source, uploads with the same key and rank count once.
          schema: {type: string}
        - name: file
          in: query
          description: The name of a file that is the whole body, for formats that read ranks from it.
          schema: {type: string}
        - name: component
          in: query
          description: Read only these timemory components.
          schema: {type: array, items: {type: string}}
        - name: run
          in: query
          description: Of several runs, the one with this name or KEY=VALUE.
          schema: {type: array, items: {type: string}}
        - $ref: "#/components/parameters/Wait"
        - $ref: "#/components/parameters/Timeout"
      requestBody:
        required: true
        description: One file under any type, or several as a form. Each may be gzipped.
        content:
          application/octet-stream: {}
          multipart/form-data:
            schema:
              type: object
              additionalProperties: {type: string, format: binary}
      responses:
        "200":
          description: The merger has dealt with every record. It may have rejected some.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/UploadReport"}
        "202":
          description: Every record is stored, and some are not yet known to be merged.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/UploadReport"}
        default: {$ref: "#/components/responses/Problem"}
components:
  schemas:
    UploadReport:
      allOf:
        - $ref: "#/components/schemas/IntakeReport"
        - type: object
          properties:
            notes:
              type: array
              description: How the files were grouped, and which were left out.
              items: {type: string}
