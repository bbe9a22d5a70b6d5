# The parameters that these routes share with the command line are added from their definitions.
paths:
  /api/v1/jobs/{name}/ranks:
    get:
      operationId: getRanks
      summary: How each call path of a job is spread over its ranks, and which rank is slow
      description: The parameters are the options of `rankgrove ranks`.
      parameters:
        - $ref: "#/components/parameters/JobName"
      responses:
        "200": {$ref: "#/components/responses/Ranks"}
        default: {$ref: "#/components/responses/Problem"}
  /api/v1/ranks:
    post:
      operationId: computeRanks
      summary: The same for an uploaded profile
      parameters:
        - name: source
          in: query
          required: true
          description: "`upload:PART` for the files in the body's parts of that name, or `job:NAME`."
          schema: {type: string}
        - $ref: "#/components/parameters/UploadFormat"
        - $ref: "#/components/parameters/UploadComponents"
      requestBody: {$ref: "#/components/requestBodies/Profiles"}
      responses:
        "200": {$ref: "#/components/responses/Ranks"}
        default: {$ref: "#/components/responses/Problem"}
  /api/v1/jobs/{name}/history:
    get:
      operationId: getHistory
      summary: One call path's value over time, summed over ranks and threads
      description: "`path` is required. Without a stretch, the answer covers the whole job."
      parameters:
        - $ref: "#/components/parameters/JobName"
      responses:
        "200":
          description: A point for each window, oldest first. Older windows are wider.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/History"}
            text/plain: {}
            text/csv: {}
        default: {$ref: "#/components/responses/Problem"}
  /api/v1/jobs/{name}/timeline:
    get:
      operationId: getTimeline
      summary: When each rank of a job was busy with what
      description: The parameters are the options of `rankgrove timeline`.
      parameters:
        - $ref: "#/components/parameters/JobName"
      responses:
        "200": {$ref: "#/components/responses/Timeline"}
        default: {$ref: "#/components/responses/Problem"}
  /api/v1/timeline:
    post:
      operationId: computeTimeline
      summary: The same for an uploaded trace
      parameters:
        - name: source
          in: query
          required: true
          description: "`upload:PART` for the files in the body's parts of that name, or `job:NAME`."
          schema: {type: string}
        - $ref: "#/components/parameters/UploadFormat"
        - $ref: "#/components/parameters/UploadComponents"
      requestBody: {$ref: "#/components/requestBodies/Profiles"}
      responses:
        "200": {$ref: "#/components/responses/Timeline"}
        default: {$ref: "#/components/responses/Problem"}
  /api/v1/diff:
    get:
      operationId: getDiff
      summary: What changed from some jobs to others
      description: The parameters are the options of `rankgrove diff`.
      parameters:
        - $ref: "#/components/parameters/BaseRuns"
        - $ref: "#/components/parameters/NewRuns"
      responses:
        "200": {$ref: "#/components/responses/Diff"}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: computeDiff
      summary: The same for any mix of jobs and uploaded profiles
      parameters:
        - $ref: "#/components/parameters/BaseRuns"
        - $ref: "#/components/parameters/NewRuns"
        - $ref: "#/components/parameters/UploadFormat"
        - $ref: "#/components/parameters/UploadComponents"
      requestBody: {$ref: "#/components/requestBodies/Profiles"}
      responses:
        "200": {$ref: "#/components/responses/Diff"}
        default: {$ref: "#/components/responses/Problem"}
components:
  parameters:
    BaseRuns:
      name: base
      in: query
      required: true
      description: "`job:NAME`, in which `*` and `?` are wildcards, or `upload:PART`. May be repeated."
      schema: {type: array, items: {type: string}}
    NewRuns:
      name: new
      in: query
      required: true
      description: The runs to compare with the base, named in the same way.
      schema: {type: array, items: {type: string}}
    UploadFormat: {name: from, in: query, description: The format of the uploads., schema: {type: string}}
    UploadComponents:
      name: component
      in: query
      description: Read only these timemory components of the uploads.
      schema: {type: array, items: {type: string}}
  requestBodies:
    Profiles:
      description: Parts of one name are the files of one run. They are not kept.
      content:
        multipart/form-data:
          schema:
            type: object
            additionalProperties: {type: string, format: binary}
  responses:
    Timeline:
      description: The timeline. With CSV, warnings come in `Rankgrove-Warning` headers. A source without ranges is status 400.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Timeline"}
        text/plain: {}
        text/csv: {}
    Ranks:
      description: The view. With CSV, warnings come in `Rankgrove-Warning` headers.
      content:
        application/json:
          schema:
            oneOf:
              - $ref: "#/components/schemas/Ranks"
              - $ref: "#/components/schemas/WhereNow"
        text/plain: {}
        text/csv: {}
    Diff:
      description: The diff, whether or not it fails a gate. Nothing comparable is status 400.
      headers:
        Rankgrove-Gate:
          description: Present only if `fail-above` was exceeded.
          schema: {type: string, enum: [failed]}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Diff"}
        text/plain: {}
        text/csv: {}
  schemas:
    Timeline:
      type: object
      description: Times are nanoseconds since originNs.
      properties:
        job: {type: string, description: "Like state and ageMs, absent for an upload."}
        state: {type: string, enum: [running, complete, stalled]}
        ageMs: {type: integer}
        originNs: {type: integer, description: "The start of the earliest window, since the epoch."}
        startNs: {type: integer, description: Where the first bin starts.}
        endNs: {type: integer, description: "Where the stretch shown ends, which the last bin may pass."}
        resolutionNs: {type: integer, description: "1 if the answer is exact, else the distance between the samples of its coarsest data."}
        warnings: {type: array, items: {type: string}}
        categories: {type: array, items: {type: string}}
        measure: {type: string, enum: [coverage, load], description: "Like binWidthNs and binCount, absent with `ranges` or `summary`."}
        binWidthNs: {type: integer}
        binCount: {type: integer}
        rows:
          description: Absent with `summary`.
          type: array
          items:
            type: object
            properties:
              rank: {type: integer}
              lastRank: {type: integer, description: Present if `rows` has joined ranks.}
              category: {type: string, description: An overlap is `A&B`.}
              coveredNs: {type: integer, description: "The length of the category's union, summed over the row's ranks."}
              percent:
                description: By bin, unrounded. Null where nothing was observed.
                type: array
                items: {$ref: "#/components/schemas/Measured"}
              ranges:
                description: With `ranges`, each start and end in place of `percent`.
                type: array
                items: {type: array, items: {type: integer}}
        summary:
          type: array
          items:
            type: object
            properties:
              rank: {type: integer}
              startNs: {type: integer}
              endNs: {type: integer}
              observedNs: {type: integer}
              busyNs: {type: integer}
              idleNs: {type: integer}
              computeNs: {type: integer}
              communicationNs: {type: integer}
              hiddenNs: {type: integer, description: Communication during compute.}
              exposedNs: {type: integer, description: The rest of the communication.}
    History:
      type: object
      properties:
        path: {type: array, items: {type: string}}
        metric: {type: string}
        unit: {type: string}
        combine: {type: [string, "null"], description: "How windows combine: `sum`, `min` or `max`; null if they do not."}
        warnings: {type: array, items: {type: string}}
        points:
          type: array
          items:
            type: object
            properties:
              startMs: {type: integer, description: Since the epoch.}
              endMs: {type: integer}
              value: {type: [number, "null"], description: Null if the path did not run.}
    WhereNow:
      type: object
      description: The answer to `where-now`.
      required: [groups]
      properties:
        job: {type: string}
        state: {type: string}
        ageMs: {type: integer}
        rankCount: {type: integer}
        missingRanks: {type: array, items: {type: integer}}
        staleRanks: {type: array, items: {type: integer}}
        finishedRanks: {type: array, items: {type: integer}}
        outsideRanks: {type: array, items: {type: integer}, description: "Unfinished, and in no region."}
        warnings: {type: array, items: {type: string}}
        groups:
          type: array
          description: One for each open path, that with the fewest ranks first.
          items:
            type: object
            properties:
              path: {type: array, items: {type: string}}
              ranks: {type: array, items: {type: integer}}
              threads: {type: integer}
              hosts: {type: array, items: {type: string}}
              stayedMs: {type: integer, description: "For how long, at least, each thread has been in one call of the path."}
              silentMs: {type: integer, description: "For how long, at least, each thread has sent nothing; 0 unless that is past stale-after. Silent threads are a group of their own."}
    Measured:
      description: Null where there is no finite number.
      type: [number, "null"]
    CallPath:
      description: Names from a root down. A node of a call graph has only its own.
      type: array
      items: {type: string}
    Ranks:
      type: object
      properties:
        job: {type: string, description: "Like state and ageMs, absent for an upload."}
        state: {type: string, enum: [running, complete, stalled]}
        ageMs: {type: integer}
        metric: {type: string}
        unit: {type: string}
        scaling: {enum: [weak, weak-threaded, strong, null]}
        rankCount: {type: integer}
        missingRanks: {type: array, items: {type: integer}}
        staleRanks: {type: array, items: {type: integer}}
        reduced:
          description: Whether the rows are a profiler's own statistics over ranks, which name no rank.
          type: boolean
        warnings: {type: array, items: {type: string}}
        slowRank:
          description: The rank that works longest. Null if the metric does not add up.
          type: [object, "null"]
          properties:
            rank: {type: integer}
            host: {type: string}
            path:
              description: Where its work is farthest above the mean.
              anyOf: [{$ref: "#/components/schemas/CallPath"}, {type: "null"}]
            id: {type: [string, "null"], description: That path's id.}
            work: {type: number}
            waiting: {type: number}
            meanWork: {type: number}
            meanWaiting: {type: number}
            imbalance: {$ref: "#/components/schemas/Measured"}
        pathCount: {type: integer, description: How many rows there are without `top`.}
        rows:
          type: array
          items:
            type: object
            description: A group of ranks is named by its first.
            properties:
              path: {$ref: "#/components/schemas/CallPath"}
              id: {type: string, description: "The path id of merged trees, in hexadecimal."}
              waiting: {type: boolean}
              ranks: {type: integer, description: How many ranks ran the path.}
              count: {type: integer, description: How many values the statistics cover.}
              saving: {type: number, description: The maximum less the mean.}
              imbalance: {$ref: "#/components/schemas/Measured"}
              sum: {type: number}
              mean: {type: number}
              stddev: {$ref: "#/components/schemas/Measured"}
              min: {$ref: "#/components/schemas/Measured"}
              max: {type: number}
              median: {$ref: "#/components/schemas/Measured"}
              minRank: {type: integer}
              maxRank: {type: integer}
              outlierCount: {type: integer}
              outliers: {type: array, items: {type: integer}, description: The 16 farthest ranks.}
              minThread: {type: integer, description: Only with weak or weak-threaded scaling.}
              maxThread: {type: integer}
              outlierThreads: {type: array, items: {type: integer}}
              values: {type: array, items: {$ref: "#/components/schemas/Measured"}, description: "Only with `grid`: one for each of `places`."}
            patternProperties:
              "^p[0-9.]+$": {type: number, description: A percentile.}
        places:
          description: Only with `grid`. As `values` below, without `value`.
          type: array
          items: {type: object}
        values:
          description: Only with `path`.
          type: array
          items:
            type: object
            properties:
              rank: {type: integer}
              thread: {type: integer}
              lastRank: {type: integer, description: Only for groups of ranks.}
              host: {type: string}
              value: {$ref: "#/components/schemas/Measured"}
    Change:
      type: object
      properties:
        base: {$ref: "#/components/schemas/Measured"}
        new: {$ref: "#/components/schemas/Measured"}
        change: {type: number}
        percent: {$ref: "#/components/schemas/Measured"}
        baseSpread: {$ref: "#/components/schemas/Measured"}
        newSpread: {$ref: "#/components/schemas/Measured"}
        withinSpread: {type: boolean, description: The runs differ enough to explain the change.}
    Runs:
      type: array
      items:
        type: object
        properties:
          source: {type: string}
          ranks: {type: integer}
    Diff:
      type: object
      properties:
        metric: {type: string}
        unit: {type: string}
        reduce: {type: string, enum: [mean, max, sum]}
        baseRuns: {$ref: "#/components/schemas/Runs"}
        newRuns: {$ref: "#/components/schemas/Runs"}
        baseMatchedPercent: {type: number, description: The share on paths that both sides have.}
        newMatchedPercent: {type: number}
        total:
          anyOf: [{$ref: "#/components/schemas/Change"}, {type: "null"}]
        gate:
          type: [object, "null"]
          properties:
            failed: {type: boolean}
            failingPaths: {type: integer}
            totalFails: {type: boolean}
            failAbovePercent: {type: number}
            minSharePercent: {type: number}
        warnings: {type: array, items: {type: string}}
        pathCount: {type: integer, description: How many rows there are without `top` and `min-share`.}
        rows:
          type: array
          items:
            allOf: [{$ref: "#/components/schemas/Change"}]
            properties:
              path: {$ref: "#/components/schemas/CallPath"}
              presence: {type: string, enum: [both, new, vanished]}
              sharePercent: {$ref: "#/components/schemas/Measured"}
              fails: {type: boolean}
