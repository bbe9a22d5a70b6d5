paths:
  /:
    get:
      operationId: getPage
      summary: The web page
      security: []
      responses:
        "200":
          description: It asks this API for all that it shows.
          content:
            text/html: {}
  /web/{file}:
    get:
      operationId: getPageFile
      summary: A script, style sheet or image of the web page
      security: []
      parameters:
        - {name: file, in: path, required: true, description: Names may change in any release., schema: {type: string}}
      responses:
        "200": {description: The file.}
        default: {$ref: "#/components/responses/Problem"}
