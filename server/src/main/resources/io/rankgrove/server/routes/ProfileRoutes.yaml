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
        - name: Idempotency-Key
          in: header
          description: Uploads with the same key and rank count once. If their files or parameters differ, the answer is 422.
          schema: {type: string}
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
            job: {type: string, description: "The job that has the files; with `new`, the name that it was given."}
            notes:
              type: array
              description: How the files were grouped, and which were left out.
              items: {type: string}
