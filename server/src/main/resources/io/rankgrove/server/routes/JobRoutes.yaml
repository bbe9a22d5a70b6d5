paths:
  /api/v1/jobs:
    get:
      operationId: listJobs
      summary: The jobs with their state
      description: With no parameters it gives every job, by name and then by start.
      responses:
        "200":
          description: The jobs, without their ranks.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/JobList"}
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
    JobList:
      type: object
      properties:
        jobs:
          type: array
          items: {$ref: "#/components/schemas/Job"}
        total: {type: integer, description: How many jobs match on all pages together.}
        next: {type: string, description: The value of `after` for the next page. The last page has none.}
    Job:
      type: object
      properties:
        job: {type: string}
        sentAs: {type: string, description: The name that its data was sent under. It differs from `job` after a rename.}
        state: {type: string, enum: [running, complete, failed, stalled, hung]}
        pinned: {type: boolean, description: Whether it is kept from expiring.}
        rankCount: {type: integer, description: "As declared, and above the highest rank seen."}
        rankCountKnown: {type: boolean, description: "False while further ranks may exist, since no sender gave their count."}
        ranksSeen: {type: integer, description: How many ranks have sent something.}
        threadCount: {type: integer, description: Of all those ranks together.}
        hostCount: {type: integer, description: How many hosts they have named.}
        missingRanks: {type: array, items: {type: integer}}
        ranksWithSeveralLives:
          type: array
          items: {type: integer}
          description: Ranks whose values add up a restart, or two runs under one name.
        startedMs: {type: integer, description: "When its first process started, since the epoch. Runs are ordered by it."}
        durationMs: {type: [integer, "null"], description: "How long it ran, or has run so far. Null if its data has no times, as with profile files."}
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
