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
  /api/v1/jobs/{name}/copies:
    post:
      operationId: copyJob
      summary: Keep a job as it is now, to ask several questions about one moment
      description: This instance keeps up to 8 copies, each for up to 12 hours or until its job is deleted. A ninth replaces the one that was used longest ago, or gets 429 if that was within 5 minutes.
      parameters:
        - $ref: "#/components/parameters/JobName"
      responses:
        "200":
          description: All views but `model` and `trend` take `copy:ID` as a source.
          content:
            application/json:
              schema:
                type: object
                required: [id]
                properties:
                  id: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /api/v1/copies/{id}:
    delete:
      operationId: deleteCopy
      summary: Drop a copy of a job
      parameters:
        - {name: id, in: path, required: true, description: The copy's id., schema: {type: string}}
      responses:
        "204": {description: The copy is gone.}
        default: {$ref: "#/components/responses/Problem"}
