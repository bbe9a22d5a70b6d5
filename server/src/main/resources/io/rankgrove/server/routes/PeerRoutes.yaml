paths:
  /internal/partition:
    post:
      operationId: askPartition
      summary: For other instances only
      description: Its format is private, and may change with any release.
      responses:
        "200": {description: What this instance holds of a job in one partition.}
        default: {$ref: "#/components/responses/Problem"}
