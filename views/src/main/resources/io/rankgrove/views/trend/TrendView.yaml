components:
  responses:
    Trend:
      description: >-
        Each path over the runs. A job's name stands for all its runs. An uploaded run is labelled with
        the name of its part, percent-decoded. With `csv`, warnings come in `Rankgrove-Warning` headers.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Trend"}
        text/plain: {}
        text/csv: {}
        application/vnd.apache.parquet: {}
  schemas:
    Trend:
      type: object
      properties:
        metric: {type: string}
        unit: {type: string}
        unitScales: {$ref: "#/components/schemas/UnitScales"}
        reduce: {enum: [mean, max, sum]}
        by: {type: [string, "null"]}
        order: {type: string, description: "What the runs are ordered by, in words."}
        groupKeys:
          description: Those of `group`, and then those in which the runs were found to take turns.
          type: array
          items: {type: string}
        warnings: {type: array, items: {type: string}}
        leftOut:
          type: array
          items:
            type: object
            properties:
              source: {type: string}
              reason: {type: string}
        groups: {type: array, items: {$ref: "#/components/schemas/TrendGroup"}}
    TrendGroup:
      description: One series of runs. Elsewhere in it, a run is given by its position in `runs`.
      type: object
      properties:
        keys: {type: object, additionalProperties: {type: string}}
        runs:
          type: array
          items:
            type: object
            properties:
              source: {type: string}
              at: {type: string, description: "Its value of `by`, or else its label."}
              timeMs: {type: [integer, "null"], description: Since the epoch; null if nothing tells.}
              parameters: {type: object, additionalProperties: {type: string}}
              changedKeys:
                description: The parameters and steady metadata that are new in this run, each with its earlier value.
                type: object
                additionalProperties: {type: string}
        sharedSteps:
          description: The runs at which most paths step together.
          type: array
          items: {type: integer}
        pathCount: {type: integer, description: "How many series there are without `top`, besides the total."}
        series:
          description: The total if the metric adds up, the paths that changed, and then the others by their share.
          type: array
          items: {$ref: "#/components/schemas/TrendSeries"}
    TrendSeries:
      type: object
      properties:
        path: {type: array, items: {type: string}, description: The names from a root down; none for the total.}
        withCallees: {type: boolean, description: Whether the values of its callees are added to its own.}
        sharePercent: {type: number}
        values: {type: array, items: {type: number}, description: For each run; 0 where it lacks the path.}
        levels: {type: array, items: {type: number}, description: "For each run, the fitted value."}
        outliers: {type: array, items: {type: integer}}
        changes:
          description: Without those that its callees account for, unless it is the total.
          type: array
          items:
            type: object
            properties:
              kind: {enum: [step, drift, appears, disappears]}
              run: {type: integer, description: "The first run with the new level, or of the drift."}
              before: {type: number}
              after: {type: number}
              percent: {$ref: "#/components/schemas/Measured"}
              confirmed: {type: boolean, description: False with fewer than three runs on one side.}
              pValue: {type: number, description: The chance that noise gives this one series such a change at any run.}
