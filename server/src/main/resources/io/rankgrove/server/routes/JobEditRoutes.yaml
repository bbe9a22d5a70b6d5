paths:
  /api/v1/jobs/{name}/pin:
    post:
      operationId: pinJobs
      summary: Keep jobs from expiring
      description: The name may stand for several jobs.
      parameters:
        - $ref: "#/components/parameters/JobName"
      responses:
        "200": {$ref: "#/components/responses/EditedJobs"}
        "202": {$ref: "#/components/responses/EditStored"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: unpinJobs
      summary: Let jobs expire again
      description: The name may stand for several jobs.
      parameters:
        - $ref: "#/components/parameters/JobName"
      responses:
        "200": {$ref: "#/components/responses/EditedJobs"}
        "202": {$ref: "#/components/responses/EditStored"}
        default: {$ref: "#/components/responses/Problem"}
  /api/v1/jobs/{name}/rename:
    post:
      operationId: renameJob
      summary: Give a job another name
      description: A taken name is refused with 409, and so is a running job unless it was sent as `NAME@RUN`.
      parameters:
        - $ref: "#/components/parameters/JobName"
      responses:
        "200": {$ref: "#/components/responses/EditedJobs"}
        "202": {$ref: "#/components/responses/EditStored"}
        default: {$ref: "#/components/responses/Problem"}
  /api/v1/jobs/{name}/parameters:
    post:
      operationId: setJobParameters
      summary: Give jobs parameters
      description: They take the place of those that the jobs send. The name may stand for several jobs.
      parameters:
        - $ref: "#/components/parameters/JobName"
      responses:
        "200": {$ref: "#/components/responses/EditedJobs"}
        "202": {$ref: "#/components/responses/EditStored"}
        default: {$ref: "#/components/responses/Problem"}
components:
  responses:
    EditedJobs:
      description: The jobs as they are now.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/JobList"}
    EditStored:
      description: The time ran out. The edit is stored, and will take effect unless its name is taken first. The list is empty.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/JobList"}
