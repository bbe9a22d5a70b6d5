paths:
  /api/v1/jobs/{name}/export:
    get:
      operationId: exportJob
      summary: Save a job as one file
      parameters:
        - $ref: "#/components/parameters/JobName"
      responses:
        "200":
          description: The saved job, which every view reads and an upload of profiles restores.
          content:
            application/octet-stream:
              schema: {type: string, format: binary}
        default: {$ref: "#/components/responses/Problem"}
