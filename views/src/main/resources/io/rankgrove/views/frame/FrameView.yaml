components:
  responses:
    Frame:
      description: The frame. One that is too large is refused with status 422 and advice.
      headers:
        Rankgrove-Warning:
          description: A percent-encoded warning each, for formats that have no place for them.
          schema: {type: string}
      content:
        text/plain: {}
        text/csv: {}
        application/vnd.apache.parquet: {}
        application/octet-stream: {}
        text/html: {}
        text/vnd.graphviz: {}
        application/x-hdf5: {}
        application/json:
          schema:
            anyOf:
              - $ref: "#/components/schemas/Frame"
              - $ref: "#/components/schemas/CompactFrame"
              - description: The layout of another format that is written in JSON.
  schemas:
    Frame:
      description: The format `json`.
      type: object
      required: [exclusive, inclusive, index, units, parameters, metadata, warnings, rows]
      properties:
        exclusive: {type: array, items: {type: string}}
        inclusive: {type: array, items: {type: string}}
        index: {type: array, items: {type: string, enum: [node, rank, thread]}}
        units: {type: object, additionalProperties: {type: string}}
        combine:
          description: The metrics whose ranks and threads are not added up.
          type: object
          additionalProperties: {type: string, enum: [min, max]}
        thread_scoped: {description: The metrics whose threads stay apart., type: array, items: {type: string}}
        annotations: {description: The keys in `attributes` that do not tell nodes apart., type: array, items: {type: string}}
        parameters: {type: object, additionalProperties: {type: string}}
        metadata: {type: object, additionalProperties: {type: string}}
        warnings: {type: array, items: {type: string}}
        job: {type: string}
        state: {type: string, enum: [running, complete, failed, stalled, hung]}
        rankCount: {type: integer}
        missingRanks: {type: array, items: {type: integer}}
        ageMs: {type: integer}
        roots: {description: Only for a graph that is no tree., type: array, items: {type: string}}
        root_ids: {type: array, items: {type: integer}}
        edges: {type: array, items: {type: array, items: {type: string}}}
        edge_ids: {type: array, items: {type: array, items: {type: integer}}}
        nodes_without_rows: {description: Their paths or names., type: array, items: {}}
        rows:
          type: array
          items:
            type: object
            required: [values]
            properties:
              path: {description: In a tree., type: array, items: {type: string}}
              name: {description: In any other graph., type: string}
              id: {description: "In any other graph, and in a tree with siblings of one name.", type: integer}
              label: {description: "What identifies the node, if it is shown under another name.", type: string}
              rank: {type: integer}
              thread: {description: Absent from the index or null where threads are merged.}
              values:
                description: A number, null, "Infinity" or "-Infinity" per column.
                type: object
              attributes: {description: "Has `sampled` if the node's time comes from samples.", type: object, additionalProperties: {type: string}}
    CompactFrame:
      description: The format `compact`. `names`, `parents`, `ids` and each column's `values` have an item per node.
      type: object
      required: [caption, warnings, tree, labels, names, parents, ids, columns, available]
      properties:
        caption: {type: string, description: "Which ranks, threads and time the numbers stand for."}
        warnings: {type: array, items: {type: string}}
        tree: {type: boolean, description: "If not, a shared node is listed once, under its first caller."}
        labels: {type: array, items: {type: string}, description: Each distinct name once.}
        names: {type: array, items: {type: integer}, description: Positions in `labels`.}
        parents: {type: array, items: {type: integer}, description: "The position of an earlier node, or -1."}
        ids: {type: array, items: {type: string}, description: "Path ids, as `path` takes them. Folding and filters keep them, `squash` and `group-by` change them, and with `callers` they are of no path."}
        sampled: {type: array, items: {type: integer}, description: "The positions of the nodes whose time comes from samples. Absent if there is none."}
        folded: {type: array, items: {type: integer}, description: "The positions of the nodes that library frames were folded into, if any."}
        merged: {type: array, items: {type: integer}, description: "Those of the nodes that stand for several paths after folding or a filter, if any. Each has the id of its first."}
        callers: {type: boolean, description: "Present if each node has its callers below it."}
        wholes:
          description: Present if the values are a statistic over ranks, which must not be added up. By column, that statistic of the whole tree where it is known.
          type: object
          additionalProperties: {type: [number, "null"]}
        columns:
          description: The chosen metrics or else the default one, each in both its forms.
          type: array
          items: {$ref: "#/components/schemas/CompactColumn"}
        bytes:
          description: The inclusive bytes that MPI calls sent and received, if the frame has them.
          type: array
          items: {$ref: "#/components/schemas/CompactColumn"}
        available:
          description: What `metric` can choose, apart from per-call statistics.
          type: array
          items: {$ref: "#/components/schemas/ColumnHead"}
        unitScales: {$ref: "#/components/schemas/UnitScales"}
    CompactColumn:
      allOf: [{$ref: "#/components/schemas/ColumnHead"}]
      properties:
        values: {type: array, items: {type: [number, "null"]}, description: Null where absent or infinite.}
    ColumnHead:
      type: object
      properties:
        name: {type: string}
        kind: {type: string, enum: [inclusive, exclusive, number]}
        unit: {type: string}
