paths:
  /ingest:
    post:
      operationId: pyroscopeIngest
      summary: Add one profile of a Pyroscope agent to a job
      description: >-
        Answers once Kafka has the profile. Sending it again is safe. The token may also be the
        password of basic authentication. Parameters that are not listed are ignored.
      parameters:
        - name: name
          in: query
          required: true
          description: "The job and any labels, as in solver{rank=3,env=test}. For folded stacks, the job may be followed by their type, as in solver.wall."
          schema: {type: string}
        - name: from
          in: query
          description: The start of the time covered, as a Unix time in seconds, milliseconds, microseconds or nanoseconds.
          schema: {type: string}
        - name: until
          in: query
          description: Its end. By default that of a pprof profile, or else the time of arrival.
          schema: {type: string}
        - name: format
          in: query
          description: By default pprof for a form, and folded for any other body.
          schema: {type: string, enum: [folded, pprof, jfr]}
        - name: sampleRate
          in: query
          description: "The samples per second of folded stacks and flight recordings (default: 100)."
          schema: {type: number}
        - name: units
          in: query
          description: "What folded stacks count, if the name has no type (default: samples)."
          schema: {type: string}
        - name: aggregationType
          in: query
          description: With average, folded stacks are a level, of which the latest counts.
          schema: {type: string, enum: [sum, average]}
        - name: spyName
          in: query
          description: The agent, whose labels are then known not to change while it runs.
          schema: {type: string}
      requestBody:
        required: true
        description: The profile under any type, or a form. Each file may be gzipped.
        content:
          application/octet-stream: {}
          multipart/form-data:
            schema:
              type: object
              properties:
                profile: {type: string, format: binary, description: A pprof profile.}
                prev_profile: {type: string, format: binary, description: "The one before it, whose counts are subtracted."}
                sample_type_config: {type: string, format: binary, description: "JSON with each sample type's display-name, aggregation and cumulative."}
                jfr: {type: string, format: binary, description: A flight recording.}
      responses:
        "200":
          description: The profile is stored.
        default: {$ref: "#/components/responses/Problem"}
  /push.v1.PusherService/Push:
    post:
      operationId: pyroscopePush
      summary: Add pprof profiles to the jobs that their labels name
      description: >-
        Pyroscope's call in the Connect protocol. The label service_name is the job. If a profile
        cannot be read, none is stored. Sending the request again is safe.
      requestBody:
        required: true
        description: A push.v1.PushRequest of up to 1,000 profiles, which may be gzipped.
        content:
          application/proto: {}
          application/json: {}
      responses:
        "200":
          description: The profiles are stored. The body is an empty message.
          content:
            application/proto: {}
            application/json: {}
        default:
          description: An error in Connect's form.
          content:
            application/json:
              schema:
                type: object
                properties:
                  code: {type: string, description: "Such as invalid_argument, resource_exhausted or unavailable."}
                  message: {type: string, description: What is wrong and what to do.}
