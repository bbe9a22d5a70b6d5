components:
  responses:
    Models:
      description: >-
        The models. An uploaded run's parameters come from the name of its file or its part, such as
        `app.p8.n20.r1`. With `csv` and `extrap`, warnings come in `Rankgrove-Warning` headers.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Models"}
        text/plain: {}
        text/csv: {}
        application/vnd.apache.parquet: {}
  schemas:
    Point:
      description: A value for each parameter.
      type: array
      items: {type: number}
    Models:
      type: object
      properties:
        parameters: {type: array, items: {type: string}}
        points: {type: array, items: {$ref: "#/components/schemas/Point"}}
        runs:
          description: Empty for Extra-P's files.
          type: array
          items:
            type: object
            properties:
              source: {type: string}
              point: {$ref: "#/components/schemas/Point"}
        scaling: {enum: [weak, weak-threaded, strong, null]}
        measure: {enum: [mean, median, min, max], description: Which number of each measurement was fitted.}
        negativeExponents: {type: boolean}
        at: {$ref: "#/components/schemas/Point"}
        sort: {enum: [growth, prediction]}
        warnings: {type: array, items: {type: string}}
        smallPathCount: {type: integer, description: How many paths `min-share` dropped.}
        unitScales: {$ref: "#/components/schemas/UnitScales"}
        seriesCount: {type: integer, description: How many series there are without `top`.}
        series:
          description: By metric, the default first, and within each in the order of `sort`.
          type: array
          items: {$ref: "#/components/schemas/ModelSeries"}
    ModelSeries:
      type: object
      properties:
        callpath: {type: string, description: "The names of `path`, joined by `->`."}
        path: {$ref: "#/components/schemas/CallPath"}
        metric: {type: string}
        unit: {type: string}
        measurements:
          type: array
          items:
            type: object
            properties:
              point: {$ref: "#/components/schemas/Point"}
              mean: {$ref: "#/components/schemas/Measured"}
              median: {$ref: "#/components/schemas/Measured"}
              min: {$ref: "#/components/schemas/Measured"}
              max: {$ref: "#/components/schemas/Measured"}
              std: {$ref: "#/components/schemas/Measured"}
              repetitions: {type: integer}
              fitted: {$ref: "#/components/schemas/Measured"}
        model:
          type: object
          description: The constant plus, for each term, its coefficient times each factor's x^exponent * log2(x)^log.
          properties:
            constant: {$ref: "#/components/schemas/Measured"}
            terms:
              type: array
              items:
                type: object
                properties:
                  coefficient: {$ref: "#/components/schemas/Measured"}
                  factors:
                    type: array
                    items:
                      type: object
                      properties:
                        parameter: {type: string}
                        poly: {type: string, description: "The exponent as a fraction, such as 3/2."}
                        log: {type: integer}
                        exponent: {type: number}
            smape: {$ref: "#/components/schemas/Measured"}
            rss: {$ref: "#/components/schemas/Measured"}
            ar2: {$ref: "#/components/schemas/Measured"}
            text: {type: string, description: The formula with every digit.}
            formula: {type: string, description: The formula with four digits.}
        growth: {type: string, description: "The fastest term's factors, or constant, falls or levels off."}
        prediction: {$ref: "#/components/schemas/Measured"}
        predictedSharePercent: {$ref: "#/components/schemas/Measured"}
        notes: {type: array, items: {enum: [poor-fit, few-points, missing-points, below-zero]}}
        missingPoints: {type: array, items: {$ref: "#/components/schemas/Point"}}
