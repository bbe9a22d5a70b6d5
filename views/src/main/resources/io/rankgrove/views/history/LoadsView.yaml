components:
  responses:
    Loads:
      description: >-
        The seconds of each rank's synchronising thread in each window. Older windows are wider. Without a stretch, they cover the
        whole job, and JSON has no windows if the job has no history of its ranks. CSV has a row for each rank and window, and text each rank's totals.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Loads"}
        text/plain: {}
        text/csv: {}
        application/vnd.apache.parquet: {}
  schemas:
    Stretch:
      description: The time that was read, if a stretch was asked for.
      type: object
      properties:
        sinceMs: {type: integer, description: Since the epoch.}
        untilMs: {type: integer}
        resolutionMs: {type: integer, description: The width of its widest window.}
    SecondsByWindow:
      type: array
      items: {type: [number, "null"], description: Null where the rank sent nothing.}
    Loads:
      type: object
      properties:
        metric: {type: string}
        unit: {type: string}
        warnings: {type: array, items: {type: string}}
        windows:
          type: array
          items:
            type: object
            properties:
              startMs: {type: integer, description: Since the epoch. The oldest window comes first.}
              endMs: {type: integer}
              medianWork: {type: [number, "null"], description: Of the ranks that have sent the whole window.}
        ranks:
          type: array
          items:
            type: object
            properties:
              rank: {type: integer}
              lastRank: {type: integer, description: Only where `rows` has joined ranks.}
              busiest: {type: array, items: {type: integer}, description: "With lastRank: for each window, the rank with the most work, whose seconds these are."}
              host: {type: string, description: Empty if joined ranks have several.}
              mergedUntilMs: {type: integer, description: A window that ends later is not whole for this rank unless it has finished.}
              finished: {type: boolean}
              work: {$ref: "#/components/schemas/SecondsByWindow"}
              waiting: {$ref: "#/components/schemas/SecondsByWindow"}
              mixed: {$ref: "#/components/schemas/SecondsByWindow"}
