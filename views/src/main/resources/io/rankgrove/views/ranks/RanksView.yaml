components:
  responses:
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
        application/vnd.apache.parquet: {}
  schemas:
    Ranks:
      type: object
      properties:
        job: {type: string, description: "Like state and ageMs, absent for an upload."}
        state: {type: string, enum: [running, complete, failed, hung, stalled]}
        ageMs: {type: integer}
        metric: {type: string}
        unit: {type: string}
        unitScales: {$ref: "#/components/schemas/UnitScales"}
        scaling: {enum: [weak, weak-threaded, strong, null]}
        rankCount: {type: integer}
        missingRanks: {type: array, items: {type: integer}}
        staleRanks: {type: array, items: {type: integer}}
        stretch: {$ref: "#/components/schemas/Stretch"}
        reduced:
          description: Whether the rows are a profiler's own statistics over ranks, which name no rank.
          type: boolean
        sampled: {type: boolean, description: "Only for a sampled job."}
        warnings: {type: array, items: {type: string}}
        failure:
          description: The first rank that died, if any did.
          type: [object, "null"]
          properties:
            rank: {type: integer}
            host: {type: string}
            timeMs: {type: integer, description: Since the epoch.}
            message: {type: string, description: "How it died, as in `warnings`."}
        verdict: {enum: [slow, balanced, unknown], description: Whether any rank holds the others up.}
        reason:
          description: Why the verdict is unknown and what would settle it, or where a slow rank holds all others up at this moment.
          type: [string, "null"]
        slowRanks: {type: array, items: {type: integer}, description: Empty unless the verdict is slow.}
        slowHost: {type: string, description: The host of all slow ranks; empty if they have several or none.}
        episodes:
          description: Up to 20 times in which ranks were slow together, the ongoing ones first and then the costliest.
          type: array
          items:
            type: object
            properties:
              ranks: {type: array, items: {type: integer}}
              host: {type: string}
              sinceMs: {type: integer}
              untilMs: {type: integer}
              ongoing: {type: boolean, description: Whether they were still slow in the job's newest data.}
              imbalance: {type: number, description: The slowest one's work in that time over the mean.}
              path: {type: array, items: {type: string}, description: Where its excess was. Empty after the first three.}
        slowRank:
          description: The first rank to look at if the verdict is slow, and else only the one with the most work. Null if the metric does not add up.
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
            medianWork: {type: number}
            meanWaiting: {type: number}
            imbalance: {$ref: "#/components/schemas/Measured"}
            balanced: {type: boolean, description: Whether the verdict is balanced.}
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
              sampled: {type: boolean, description: "Whether its time comes from samples. Like `background`, only for a sampled job."}
              background: {type: boolean, description: Whether no main thread ran it.}
              ranks: {type: integer, description: How many ranks ran the path.}
              count: {type: integer, description: How many values the statistics cover.}
              saving: {type: number, description: "The maximum less the mean of all ranks, with zero for those that did not run the path."}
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
        holdup:
          description: Who waits for whom. Null while the job makes progress.
          type: [object, "null"]
          properties:
            kind: {enum: [held-up, deadlock, never-entered, all-waiting]}
            ranks: {type: array, items: {type: integer}, description: The cause; empty if it is not known.}
            waitingRanks: {type: array, items: {type: integer}}
            path: {type: array, items: {type: string}, description: "Where the cause is, or else where the ranks wait."}
            lastedMs: {type: integer}
            message: {type: string}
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
              stayedMs: {type: integer, description: "For how long, at least, each thread has been in one call of the path, or blocked at a sampled one."}
              silentMs: {type: integer, description: "For how long, at least, each thread has sent nothing; 0 unless that is past stale-after. Silent threads are a group of their own."}
              sampled: {type: boolean, description: Whether the path is a sampled stack. Absent if no group's is.}
              calls:
                description: The MPI calls that the recorders describe. Absent if no group has any.
                type: array
                items:
                  type: object
                  properties:
                    rank: {type: integer}
                    thread: {type: integer}
                    peer: {type: [integer, string, "null"], description: "A rank of MPI_COMM_WORLD, or `any`."}
                    tag: {type: [integer, string, "null"], description: "A number, or `any`."}
                    communicator: {type: [string, "null"]}
