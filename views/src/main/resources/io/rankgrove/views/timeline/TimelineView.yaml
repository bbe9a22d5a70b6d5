components:
  responses:
    Timeline:
      description: The timeline. With CSV, warnings come in `Rankgrove-Warning` headers. A source without ranges is status 400.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Timeline"}
        text/plain: {}
        text/csv: {}
        application/vnd.apache.parquet: {}
  schemas:
    Timeline:
      type: object
      description: Times are nanoseconds since originNs.
      properties:
        job: {type: string, description: "Like state and ageMs, absent for an upload."}
        state: {type: string, enum: [running, complete, failed, hung, stalled]}
        ageMs: {type: integer}
        originNs: {type: integer, description: "The earliest rank's start, since the epoch."}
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
