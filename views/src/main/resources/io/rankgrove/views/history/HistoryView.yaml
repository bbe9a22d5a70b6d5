components:
  responses:
    History:
      description: A point for each window, oldest first. Older windows are wider. Without a stretch, they cover the whole job.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/History"}
        text/plain: {}
        text/csv: {}
        application/vnd.apache.parquet: {}
  schemas:
    History:
      type: object
      properties:
        path: {type: array, items: {type: string}}
        metric: {type: string}
        unit: {type: string}
        unitScales: {$ref: "#/components/schemas/UnitScales"}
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
