components:
  responses:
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
        application/vnd.apache.parquet: {}
  schemas:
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
          stretch: {$ref: "#/components/schemas/Stretch"}
          scale: {type: number, description: What a stretch's numbers were multiplied by.}
    Diff:
      type: object
      properties:
        metric: {type: string}
        unit: {type: string}
        unitScales: {$ref: "#/components/schemas/UnitScales"}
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
