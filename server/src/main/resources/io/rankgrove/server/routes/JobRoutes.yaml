paths:
  /api/v1/jobs:
    get:
      operationId: listJobs
      summary: Every job with its state
      responses:
        "200":
          description: The jobs by name, without their ranks.
          content:
            application/json:
              schema:
                type: object
                properties:
                  jobs:
                    type: array
                    items: {$ref: "#/components/schemas/Job"}
        default: {$ref: "#/components/responses/Problem"}
  /api/v1/jobs/{name}:
    get:
      operationId: getJob
      summary: One job's state
      parameters:
        - $ref: "#/components/parameters/JobName"
      responses:
        "200":
          description: The job.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Job"}
        "202":
          description: The latest run so far. The time of `wait` ran out, so a later one may be in the backlog.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Job"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteJob
      summary: Erase all that a job has sent so far
      description: A name with several runs is refused with 409. `NAME@*` erases them all.
      parameters:
        - $ref: "#/components/parameters/JobName"
      responses:
        "204": {description: The job is gone. Later fragments start it afresh.}
        "202": {description: The time ran out. The deletion is stored and will take effect.}
        default: {$ref: "#/components/responses/Problem"}
components:
  schemas:
    Job:
      type: object
      properties:
        job: {type: string}
        state: {type: string, enum: [running, complete, failed, stalled, hung]}
        rankCount: {type: integer, description: "As declared, and above the highest rank seen."}
        ranksSeen: {type: integer, description: How many ranks have sent something.}
        threadCount: {type: integer, description: Of all those ranks together.}
        hostCount: {type: integer, description: How many hosts they have named.}
        missingRanks: {type: array, items: {type: integer}}
        ranksWithSeveralLives:
          type: array
          items: {type: integer}
          description: Ranks whose values add up a restart, or two runs under one name.
        startedMs: {type: integer, description: "When its first process started, since the epoch. Runs are ordered by it."}
        updatedMs: {type: integer, description: "When the latest fragment came, since the epoch."}
        ageMs: {type: integer, description: The time since then.}
        mergerBehindMs: {type: integer, description: How long the oldest record of any job has been waiting to be merged.}
        failure: {$ref: "#/components/schemas/Failure"}
        counters:
          type: object
          description: Fragments. Those received are the sum of the other three.
          properties:
            received: {type: integer}
            applied: {type: integer}
            repeated: {type: integer}
            rejected: {type: integer}
        parameters: {type: object, additionalProperties: {type: string}}
        metadata: {type: object, additionalProperties: {type: string}}
        warnings: {type: array, items: {type: string}}
        ranks:
          type: array
          items:
            type: object
            properties:
              rank: {type: integer}
              host: {type: string}
              threads: {type: integer}
              lives: {type: integer}
              finished: {type: boolean}
              updatedMs: {type: integer}
              failure: {$ref: "#/components/schemas/Failure"}
    Failure:
      description: How a rank died, or null. A job's is that of the first rank.
      type: [object, "null"]
      properties:
        rank: {type: integer}
        kind: {type: string, enum: [exit, signal, abort, exception, other]}
        detail: {type: string, description: "The exit code, the signal, the error code or the exception's type."}
        timeMs: {type: integer, description: "Since the epoch, by the clock of the rank's host."}
