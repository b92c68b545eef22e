openapi: 3.1.0
info:
  title: partylog
  version: '1'
  description: >-
    Every HTTP route of `partylog serve`. Later releases add fields, and values to the lists of
    commands, pushes, reasons and causes, so a client must ignore those that it does not know. A
    route whose key the server was not given answers 404.
tags:
  - {name: native, description: Every command and query of a player}
  - {name: gg-scale, description: The party API of gg-scale}
  - {name: citadel, description: The RPC of Citadel}
  - {name: admin, description: For the game's backend}
  - {name: operations, description: For operators and other nodes}
security: [{apiKey: [], sessionToken: []}]

paths:
  /v1/apply:
    post:
      tags: [native]
      summary: Run a command or a query as the token's player, or send a message to their party
      security: [{token: []}, {apiKey: [], sessionToken: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Line'}}}
      responses:
        '200':
          description: The answer, also if it is a refusal
          content: {application/json: {schema: {$ref: '#/components/schemas/Answer'}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/socket:
    get:
      tags: [native]
      summary: A WebSocket for lines and pushes
      description: >-
        The client sends `{"token":"..."}`, and then each `Line` with a `tag` of its choice. The
        server sends `SocketMessage`s. The socket closes when the token ends, unless the client has
        sent a new one in the same way. `expiring` asks for that, and `renewed` confirms it.
      security: []
      parameters:
        - name: changes
          in: query
          description: Send a `Change` in place of a `sync` where possible, and no party in an answer
          schema: {type: boolean}
      responses:
        '101': {$ref: '#/components/responses/Upgrade'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/parties:
    post:
      tags: [gg-scale]
      summary: Create a party
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [settings]
              properties: {settings: {$ref: '#/components/schemas/GgTicketRequest'}}
      responses:
        '200': {$ref: '#/components/responses/GgParty'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/parties/current:
    get:
      tags: [gg-scale]
      summary: Get one's party
      responses:
        '200': {$ref: '#/components/responses/GgParty'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/parties/join:
    post:
      tags: [gg-scale]
      summary: Join by a code
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [code], properties: {code: {type: string}}}
      responses:
        '200': {$ref: '#/components/responses/GgParty'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/parties/{id}:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      tags: [gg-scale]
      summary: Get one's party by its id
      responses:
        '200': {$ref: '#/components/responses/GgParty'}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      tags: [gg-scale]
      summary: Change the settings
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [expected_version, settings]
              properties:
                expected_version: {type: integer}
                settings: {$ref: '#/components/schemas/GgTicketRequest'}
      responses:
        '200': {$ref: '#/components/responses/GgParty'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [gg-scale]
      summary: Disband
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody: {$ref: '#/components/requestBodies/Versioned'}
      responses:
        '200': {$ref: '#/components/responses/GgParty'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/parties/{id}/members/me:
    parameters: [{$ref: '#/components/parameters/Id'}]
    delete:
      tags: [gg-scale]
      summary: Leave
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody: {$ref: '#/components/requestBodies/Versioned'}
      responses:
        '200': {$ref: '#/components/responses/GgParty'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/parties/{id}/members/{player_id}:
    parameters:
      - {$ref: '#/components/parameters/Id'}
      - {name: player_id, in: path, required: true, schema: {type: string}}
    delete:
      tags: [gg-scale]
      summary: Kick
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody: {$ref: '#/components/requestBodies/Versioned'}
      responses:
        '200': {$ref: '#/components/responses/GgParty'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/parties/{id}/members/me/ready:
    parameters: [{$ref: '#/components/parameters/Id'}]
    put:
      tags: [gg-scale]
      summary: Set one's readiness
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [expected_version, ready]
              properties:
                expected_version: {type: integer}
                ready: {type: boolean}
                properties: {$ref: '#/components/schemas/Properties'}
      responses:
        '200': {$ref: '#/components/responses/GgParty'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/parties/{id}/heartbeat:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      tags: [gg-scale]
      summary: Keep one's seat
      requestBody: {$ref: '#/components/requestBodies/Versioned'}
      responses:
        '200': {$ref: '#/components/responses/GgParty'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/parties/{id}/invites:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      tags: [gg-scale]
      summary: Invite
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [expected_version, player_id]
              properties:
                expected_version: {type: integer}
                player_id: {$ref: '#/components/schemas/GgPlayerId'}
      responses:
        '200':
          description: The invite
          content: {application/json: {schema: {$ref: '#/components/schemas/GgInvite'}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/party-invites:
    get:
      tags: [gg-scale]
      summary: List one's pending invites
      responses:
        '200':
          description: The invites
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/GgInvite'}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/party-invites/{id}:
    parameters: [{$ref: '#/components/parameters/Id'}]
    delete:
      tags: [gg-scale]
      summary: Decline or revoke an invite
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody: {$ref: '#/components/requestBodies/Versioned'}
      responses:
        '200': {description: It has ended, content: {application/json: {schema: {type: 'null'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/party-invites/{id}/accept:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      tags: [gg-scale]
      summary: Accept
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody: {$ref: '#/components/requestBodies/Versioned'}
      responses:
        '200': {$ref: '#/components/responses/GgParty'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/parties/{id}/invite-codes:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      tags: [gg-scale]
      summary: Create a join code
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [expected_version]
              properties: {expected_version: {type: integer}, max_uses: {type: integer}}
      responses:
        '200':
          description: The code, which a retry does not show again
          content:
            application/json:
              schema:
                type: object
                required: [id, expires_at, party_version]
                properties:
                  id: {type: integer}
                  code: {type: string}
                  expires_at: {$ref: '#/components/schemas/Deadline'}
                  party_version: {type: integer}
        default: {$ref: '#/components/responses/Problem'}
  /v1/parties/{id}/invite-codes/{code_id}:
    parameters:
      - {$ref: '#/components/parameters/Id'}
      - {name: code_id, in: path, required: true, schema: {type: integer}}
    delete:
      tags: [gg-scale]
      summary: Revoke a join code
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody: {$ref: '#/components/requestBodies/Versioned'}
      responses:
        '200': {$ref: '#/components/responses/GgParty'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/parties/{id}/queue:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      tags: [gg-scale]
      summary: Queue the party
      parameters: [{$ref: '#/components/parameters/NeededKey'}]
      requestBody: {$ref: '#/components/requestBodies/Versioned'}
      responses:
        '200': {$ref: '#/components/responses/GgParty'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [gg-scale]
      summary: Take the party out of the queue
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody: {$ref: '#/components/requestBodies/Versioned'}
      responses:
        '200': {$ref: '#/components/responses/GgParty'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/parties/{id}/rematch:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      tags: [gg-scale]
      summary: Queue the party again after a match
      parameters: [{$ref: '#/components/parameters/NeededKey'}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [expected_version, last_match_id]
              properties: {expected_version: {type: integer}, last_match_id: {type: string}}
      responses:
        '200': {$ref: '#/components/responses/GgParty'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/matchmaker/tickets:
    post:
      tags: [gg-scale]
      summary: Queue alone
      parameters: [{$ref: '#/components/parameters/Key'}]
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/GgTicketRequest'}}}
      responses:
        '201': {$ref: '#/components/responses/GgTicket'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/matchmaker/tickets/{id}:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      tags: [gg-scale]
      summary: Get one's ticket, for up to ten minutes after it ends
      responses:
        '200': {$ref: '#/components/responses/GgTicket'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [gg-scale]
      summary: Cancel one's ticket
      parameters: [{$ref: '#/components/parameters/Key'}]
      responses:
        '204': {description: It is cancelled}
        default: {$ref: '#/components/responses/Problem'}
  /v1/ws/ticket:
    post:
      tags: [gg-scale]
      summary: Get a secret that opens `/v1/ws` once
      responses:
        '201':
          description: The socket ticket
          content:
            application/json:
              schema:
                type: object
                required: [ticket, expires_in_seconds]
                properties: {ticket: {type: string}, expires_in_seconds: {type: integer}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/ws:
    get:
      tags: [gg-scale]
      summary: A WebSocket for events
      description: It closes when the player's token ends, unless the client sends a new `{"token":"..."}`.
      security: [{apiKey: [], sessionToken: []}, {socketTicket: []}]
      responses:
        '101': {$ref: '#/components/responses/Upgrade'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/rpc:
    get:
      tags: [citadel]
      summary: A WebSocket for frames
      security: []
      responses:
        '101': {$ref: '#/components/responses/Upgrade'}
        default: {$ref: '#/components/responses/Problem'}
  /:
    get:
      tags: [citadel]
      summary: The same as `/v1/rpc`
      security: []
      responses:
        '101': {$ref: '#/components/responses/Upgrade'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/admin/apply:
    post:
      tags: [admin]
      summary: Run any line of `partylog apply`
      security: [{adminKey: []}]
      requestBody: {required: true, content: {application/json: {schema: {type: object}}}}
      responses:
        '200':
          description: The answer of `partylog apply --json`, also if it is a refusal
          content:
            application/json:
              schema:
                type: object
                required: [ok, fired, pushes]
                properties:
                  ok: {type: boolean}
                  fired: {type: array, items: {type: object}}
                  pushes: {type: array, items: {$ref: '#/components/schemas/Push'}}
                additionalProperties: true
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/feed:
    get:
      tags: [admin]
      summary: Follow the durable commits. It needs the scope `read`
      security: [{adminKey: []}]
      parameters:
        - {name: event, in: query, description: 'Such as `Left` or `Left:expired`', schema: {type: string}}
        - {name: after, in: query, description: A cursor or a position. By default now, schema: {type: string}}
        - {name: Last-Event-ID, in: header, description: In place of `after`, schema: {type: string}}
      responses:
        '200':
          description: Each message has a cursor as its `id`, and a line of `history --json` as its `data`
          content: {text/event-stream: {schema: {type: string}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/read:
    get:
      tags: [admin]
      summary: Where the log begins and ends. It needs the scope `read`
      security: [{adminKey: []}]
      responses:
        '200':
          description: The first and the last commit
          content:
            application/json:
              schema:
                type: object
                required: [first, last]
                properties:
                  first: {type: integer}
                  last: {type: integer}
                  first_at: {type: [string, 'null'], format: date-time}
                  last_at: {type: [string, 'null'], format: date-time}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/read/{question}:
    parameters:
      - name: question
        in: path
        required: true
        schema:
          enum: [show, rules, history, players, teammates, timeline, why, diff, stats, report, replay, extract, verify]
    get:
      tags: [admin]
      summary: Ask what the subcommand of that name answers. It needs the scope `read`
      security: [{adminKey: []}]
      parameters:
        - name: flags
          in: query
          description: The subcommand's flags, without their dashes
          schema: {type: object, additionalProperties: {type: string}}
      responses:
        '200':
          description: What it prints with `--json`. A `Link` header has the query of any next page
          content: {application/x-ndjson: {schema: {type: string}}}
        '409':
          description: The same, if it stops at damage or has found a difference
          content: {application/x-ndjson: {schema: {type: string}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/prune:
    post:
      tags: [admin]
      summary: Drop old commits. Repeat the request until it gets 200
      security: [{adminKey: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [before]
              properties: {before: {type: string}, dry_run: {type: boolean}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        '202': {$ref: '#/components/responses/UnderWay'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/erase:
    post:
      tags: [admin]
      summary: Request an erasure
      security: [{adminKey: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [players]
              properties:
                players: {type: array, items: {$ref: '#/components/schemas/GgPlayerId'}}
                origin: {type: string}
                dry_run: {type: boolean}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        '202': {$ref: '#/components/responses/UnderWay'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/erasures/{position}:
    parameters: [{name: position, in: path, required: true, schema: {type: integer}}]
    get:
      tags: [admin]
      summary: Whether the erasures that were requested up to this position are finished
      security: [{adminKey: []}]
      responses:
        '200': {$ref: '#/components/responses/Done'}
        '202': {$ref: '#/components/responses/UnderWay'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/healthz:
    get:
      tags: [operations]
      summary: Whether this node can serve, and can verify logins
      security: []
      responses:
        '200':
          description: It can
          content:
            application/json:
              schema: {type: object, required: [status], properties: {status: {const: ok}}}
        default: {$ref: '#/components/responses/Problem'}
  /metrics:
    get:
      tags: [operations]
      summary: Metrics for Prometheus
      security: [{metricsKey: []}, {adminKey: []}]
      responses:
        '200': {description: The metrics, content: {text/plain: {schema: {type: string}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/openapi.yaml:
    get:
      tags: [operations]
      summary: This file
      security: []
      responses:
        '200': {description: The file, content: {application/yaml: {schema: {type: string}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/node:
    post:
      tags: [operations]
      summary: The link from another node of the cluster. Only partylog itself should use it
      description: All that it carries is encrypted and authenticated under PARTYLOG_CLUSTER_KEY.
      security: []
      responses:
        '101': {description: The connection has become a link}
        default: {$ref: '#/components/responses/Problem'}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, bearerFormat: JWT, description: The player's token}
    apiKey: {type: http, scheme: bearer, description: PARTYLOG_API_KEY}
    sessionToken: {type: apiKey, in: header, name: X-Session-Token, description: The player's token}
    socketTicket: {type: apiKey, in: query, name: ticket}
    adminKey: {type: http, scheme: bearer, description: PARTYLOG_ADMIN_KEY or one of `--admin-keys`}
    metricsKey: {type: http, scheme: bearer, description: PARTYLOG_METRICS_KEY}

  parameters:
    Id: {name: id, in: path, required: true, schema: {type: integer}}
    Key: {name: Idempotency-Key, in: header, schema: {type: string, maxLength: 128}}
    NeededKey:
      {name: Idempotency-Key, in: header, required: true, schema: {type: string, maxLength: 128}}

  requestBodies:
    Versioned:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [expected_version]
            properties: {expected_version: {type: integer}}

  responses:
    Upgrade: {description: The WebSocket is open}
    GgParty:
      description: The party
      content: {application/json: {schema: {$ref: '#/components/schemas/GgParty'}}}
    GgTicket:
      description: The ticket
      content: {application/json: {schema: {$ref: '#/components/schemas/GgTicket'}}}
    Done:
      description: The work is done
      content: {application/json: {schema: {$ref: '#/components/schemas/Job'}}}
    UnderWay:
      description: The work is under way
      content: {application/json: {schema: {$ref: '#/components/schemas/Job'}}}
    Problem:
      description: An error. A 429, 503 or 504 comes with `Retry-After`
      content:
        application/problem+json:
          schema:
            type: object
            required: [status, detail, message]
            properties:
              title: {type: string}
              status: {type: integer}
              detail: {type: string, description: The error's code}
              message: {type: string, description: A sentence for people}
              code: {type: string, description: 'In a 400 of the gg-scale routes, `message` again'}
              errors:
                type: array
                items:
                  type: object
                  required: [location, message]
                  properties: {location: {type: string}, message: {type: string}, value: {}}
              ok: {const: false, description: For an invalid line}
              reason: {const: invalid}

  schemas:
    Time: {type: string, format: date-time}
    Deadline: {type: [string, 'null'], format: date-time, description: Null if there is none}
    Duration: {type: string, description: Such as `90s` or `2m`}
    TextMap: {type: object, additionalProperties: {type: string}}
    Access: {enum: [invite, request, friends, open, locked]}
    Mode: {enum: [match_only, game_session, fleet_allocation]}
    Settings:
      type: object
      properties:
        mode: {$ref: '#/components/schemas/Mode'}
        fleet: {type: string}
        region: {type: string}
        game_mode: {type: string}
        min_count: {type: integer}
        max_count: {type: integer}
        count_multiple: {type: integer}
        allow_cross_region: {type: boolean}
        query: {type: string}
        queue: {type: string, description: One of the rules' queues}
    Properties:
      type: object
      properties:
        string_properties: {$ref: '#/components/schemas/TextMap'}
        numeric_properties: {type: object, additionalProperties: {type: number}}
        attributes: {}
    Job:
      type: object
      required: [done]
      properties:
        done: {type: boolean}
        reached: {type: integer}
        end: {type: integer}
        failure: {type: string}
        erased: {type: integer}
        unknown:
          description: Of a finished erasure, the places in its list of the ids that the log did not have
          type: array
          items: {type: integer}
      additionalProperties: true

    # The native API.

    Line:
      anyOf:
        - $ref: '#/components/schemas/Command'
        - $ref: '#/components/schemas/Query'
        - type: object
          required: [say]
          properties:
            say: {description: Any JSON value of up to 1024 bytes}
            meant_for: {type: integer, description: As in a command}
    Command:
      allOf:
        - type: object
          properties:
            party: {type: integer, description: Refuse unless the player is in this party}
            expected_version: {type: integer, description: Refuse unless the party has this version}
            request_id: {type: string, description: Makes the command safe to retry}
            meant_for:
              type: integer
              description: >-
                The party that the player believes to be in, or 0 for none. A command about their
                own party is refused in any other
        - oneOf:
            - type: object
              required: [do]
              properties: {do: {enum: [heartbeat, leave, disband, cancel_queue]}}
            - type: object
              required: [do, target]
              properties:
                do: {enum: [suggest, dismiss, kick, promote, approve, reject, ban, unban]}
                target: {type: string}
            - type: object
              required: [do, target]
              properties: {do: {const: invite}, target: {type: string}, with_party: {type: boolean}}
            - type: object
              required: [do]
              properties:
                do: {enum: [accept, decline]}
                invite: {type: integer}
                from: {type: string}
            - type: object
              required: [do]
              properties: {do: {const: revoke}, invite: {type: integer}, target: {type: string}}
            - type: object
              required: [do]
              properties:
                do: {const: create}
                settings: {$ref: '#/components/schemas/Settings'}
                max_size: {type: integer}
                access: {$ref: '#/components/schemas/Access'}
                listed: {type: boolean}
                data: {$ref: '#/components/schemas/TextMap'}
                tags: {$ref: '#/components/schemas/TextMap'}
            - type: object
              required: [do]
              properties:
                do: {const: configure}
                access: {$ref: '#/components/schemas/Access'}
                listed: {type: boolean}
                max_size: {type: integer}
            - type: object
              required: [do]
              properties:
                do: {enum: [enter, ask_to_join]}
                player: {type: string}
                with_party: {type: boolean}
            - type: object
              required: [do]
              properties:
                do: {const: quick_join}
                tags: {$ref: '#/components/schemas/TextMap'}
            - type: object
              required: [do, party]
              properties: {do: {const: withdraw}, party: {type: integer}}
            - type: object
              required: [do]
              properties:
                do: {const: set_data}
                data: {$ref: '#/components/schemas/TextMap'}
                tags: {$ref: '#/components/schemas/TextMap'}
                keep_ready: {type: boolean}
            - type: object
              required: [do]
              properties:
                do: {const: set_member_data}
                data: {$ref: '#/components/schemas/TextMap'}
            - type: object
              required: [do]
              properties:
                do: {const: start_ready_check}
                ttl: {$ref: '#/components/schemas/Duration'}
            - type: object
              required: [do]
              properties: {do: {const: create_code}, max_uses: {type: integer}}
            - type: object
              required: [do, code_id]
              properties: {do: {const: revoke_code}, code_id: {type: integer}}
            - type: object
              required: [do, code]
              properties: {do: {const: join}, code: {type: string}}
            - type: object
              required: [do, settings]
              properties:
                do: {const: set_settings}
                settings: {$ref: '#/components/schemas/Settings'}
            - type: object
              required: [do, ready]
              properties:
                do: {const: set_ready}
                ready: {type: boolean}
                properties: {$ref: '#/components/schemas/Properties'}
            - type: object
              required: [do]
              properties:
                do: {const: queue}
                settings: {$ref: '#/components/schemas/Settings'}
                ttl: {$ref: '#/components/schemas/Duration'}
            - type: object
              required: [do, match]
              properties:
                do: {const: rematch}
                match: {type: string}
                ttl: {$ref: '#/components/schemas/Duration'}
            - type: object
              required: [do]
              properties:
                do: {const: queue_solo}
                settings: {$ref: '#/components/schemas/Settings'}
                ttl: {$ref: '#/components/schemas/Duration'}
                properties: {$ref: '#/components/schemas/Properties'}
            - type: object
              required: [do, ticket]
              properties: {do: {const: cancel_ticket}, ticket: {type: integer}}
            - type: object
              required: [do, token]
              properties: {do: {const: accept_match}, token: {type: string}}
            - type: object
              required: [do]
              properties:
                do: {enum: [confirm_match, decline_match, leave_match]}
                match: {type: string, description: Refuse unless this is the player's match}
    Query:
      oneOf:
        - type: object
          required: [ask]
          properties: {ask: {enum: [party_of, members, invites, ticket, match, queues, code]}}
        - type: object
          required: [ask, other]
          properties: {ask: {const: same_party}, other: {type: string}}
        - type: object
          required: [ask, party]
          properties: {ask: {const: view}, party: {type: integer}}
        - type: object
          required: [ask]
          properties:
            ask: {const: find}
            tags: {$ref: '#/components/schemas/TextMap'}
            seats: {type: integer}
            ranges:
              type: object
              description: By tag. Both ends are included
              additionalProperties:
                type: object
                properties: {min: {type: number}, max: {type: number}}
            open: {type: boolean}
            friends: {type: array, maxItems: 1000, items: {type: string}}
            order: {enum: [oldest, newest, fullest]}
            limit: {type: integer}
            after: {type: integer}
            after_seats: {type: integer}
    Reason:
      description: Why a line was refused. Later releases add reasons
      enum:
        [invalid, rate_limited, forbidden, request_id_reused, not_connected, party_not_found,
         not_in_party, not_leader, stale_version, party_busy, already_in_party,
         ticket_already_active, self, no_target, already_invited, party_full, already_member,
         vetoed, not_friends, attitude, too_many_invites, no_invite, not_allowed, no_suggestion,
         not_member, invalid_code, code_redemption_cooldown, party_enqueue_disabled,
         party_exceeds_mode_capacity, not_ready, party_member_must_leave, no_ticket,
         party_ticket_requires_leader_cancel, no_handoff, too_many_request_ids, party_private,
         approval_needed, party_locked, too_many_members, banned, not_banned, too_many_bans,
         cooldown, already_asked, too_many_requests, no_request, too_much_data, no_queue,
         party_size, no_profile, no_region, no_match, in_match, attributes_differ, suspended,
         not_suspended, unauthorized, unavailable, outcome_unknown, internal]
    Answer:
      type: object
      required: [ok]
      properties:
        type: {const: answer, description: Only on the socket}
        tag: {description: Only on the socket}
        ok: {type: boolean}
        reason: {$ref: '#/components/schemas/Reason'}
        message: {type: string, description: A sentence that can be shown to the player}
        retry_after: {type: integer, description: In seconds}
        retry_after_ms: {type: integer}
        repeated: {type: boolean, description: This was a retry}
        position: {type: integer}
        at: {$ref: '#/components/schemas/Time'}
        party: {oneOf: [{$ref: '#/components/schemas/Party'}, {type: 'null'}]}
        invite: {type: integer}
        code: {type: string}
        code_id: {type: integer}
        moved_to:
          type: integer
          description: After a line with `meant_for`, the party that it took the player to, or 0
        entry: {type: integer}
        ticket:
          description: An id after a command, and the ticket or null after a query
          oneOf: [{type: integer}, {$ref: '#/components/schemas/Ticket'}, {type: 'null'}]
        members: {type: array, items: {type: string}}
        same: {type: boolean}
        received: {type: array, items: {$ref: '#/components/schemas/Invite'}}
        sent: {type: array, items: {$ref: '#/components/schemas/Invite'}}
        parties: {type: array, items: {$ref: '#/components/schemas/Listing'}}
        match: {oneOf: [{$ref: '#/components/schemas/Match'}, {type: 'null'}]}
        queues: {type: array, items: {$ref: '#/components/schemas/QueueStatus'}}
        suspension:
          description: Only for the backend, since a suspended player gets no answer
          type: [object, 'null']
          properties: {id: {type: string}, until: {$ref: '#/components/schemas/Deadline'}}
    Party:
      type: object
      required:
        [id, leader, state, version, max_size, suggested, members, access, listed, requests, banned]
      properties:
        id: {type: integer}
        leader: {type: string}
        state: {enum: [idle, queued, matched, playing, closed]}
        version: {type: integer}
        max_size: {type: integer}
        suggested: {type: array, items: {type: string}}
        members: {type: array, items: {$ref: '#/components/schemas/Member'}}
        access: {$ref: '#/components/schemas/Access'}
        listed: {type: boolean}
        requests: {type: array, items: {type: string}}
        requests_with_party: {type: array, items: {type: string}}
        banned: {type: array, items: {type: string}}
        data: {$ref: '#/components/schemas/TextMap'}
        tags: {$ref: '#/components/schemas/TextMap'}
        host_data: {$ref: '#/components/schemas/TextMap'}
        ready_check:
          type: object
          required: [ends_at]
          properties: {ends_at: {$ref: '#/components/schemas/Time'}}
        settings: {$ref: '#/components/schemas/Settings'}
        entry: {type: integer}
        last_match: {type: string}
    Member:
      type: object
      description: An invitee is shown only `id` and `name`
      required: [id, name]
      properties:
        id: {type: string}
        name: {type: [string, 'null']}
        online: {type: boolean}
        ready: {type: boolean}
        properties: {$ref: '#/components/schemas/Properties'}
        data: {$ref: '#/components/schemas/TextMap'}
        host_data: {$ref: '#/components/schemas/TextMap'}
    Invite:
      type: object
      required: [id, from, to, party, expires_at]
      properties:
        id: {type: integer}
        from: {type: string}
        to: {type: string}
        party: {type: [integer, 'null'], description: Null if accepting would form the party}
        expires_at: {$ref: '#/components/schemas/Deadline'}
        with_party: {type: boolean}
    Ticket:
      type: object
      required: [id, entry, player, state]
      properties:
        id: {type: integer}
        entry: {type: integer}
        player: {type: string}
        state: {enum: [queued, matched]}
        match: {type: string}
        token: {type: string, description: For `accept_match`}
        handoff_until: {$ref: '#/components/schemas/Time'}
        data: {$ref: '#/components/schemas/TextMap'}
        queue: {type: string, description: Set while the player plays a match of that queue}
    Match:
      type: object
      required: [id, queue, state, region, teams, data, ends_at]
      properties:
        id: {type: string}
        queue: {type: string}
        state: {enum: [accepting, playing]}
        region: {type: [string, 'null']}
        teams:
          description: Until all have confirmed, each stranger is null
          type: array
          items: {type: array, items: {type: [string, 'null']}}
        data: {$ref: '#/components/schemas/TextMap'}
        ends_at: {$ref: '#/components/schemas/Deadline'}
        token: {type: string, description: For `accept_match`}
        confirmed: {type: integer}
        has_confirmed: {type: boolean}
    QueueStatus:
      type: object
      required: [name, waiting, median_wait_ms]
      properties:
        name: {type: string}
        waiting: {type: integer, description: How many players wait in it}
        median_wait_ms: {type: [integer, 'null']}
    Listing:
      type: object
      required: [id, leader, access, size, max_size, seats, tags]
      properties:
        id: {type: integer}
        leader: {type: string}
        access: {$ref: '#/components/schemas/Access'}
        size: {type: integer}
        max_size: {type: integer}
        seats: {type: integer, description: How many are free}
        tags: {$ref: '#/components/schemas/TextMap'}
    SocketMessage:
      anyOf:
        - type: object
          required: [type, player]
          properties: {type: {const: welcome}, player: {type: string}}
        - type: object
          required: [type, message]
          properties: {type: {const: rejected}, message: {type: string}}
        - type: object
          required: [type]
          properties: {type: {enum: [expiring, renewed]}}
        - $ref: '#/components/schemas/Answer'
        - $ref: '#/components/schemas/PartyMessage'
        - $ref: '#/components/schemas/Push'
        - $ref: '#/components/schemas/Change'
    Change:
      type: object
      description: A `sync` that builds on the party that the client has
      required: [to, type, party, since, position]
      properties:
        to: {type: string}
        type: {const: change}
        since: {type: integer, description: The version of the party that it builds on}
        party:
          $ref: '#/components/schemas/Party'
          description: >-
            Its `members` are those who have joined or changed. Each `data`, `host_data` and `tags`
            in it has only the keys that have changed, with an empty value for one that has gone
        left: {type: array, items: {type: string}}
        offline: {type: array, items: {type: string}}
        position: {type: integer}
    PartyMessage:
      type: object
      required: [type, from, party, message]
      properties:
        type: {const: message}
        from: {type: string}
        party: {type: integer}
        message: {}
    Push:
      allOf:
        - type: object
          required: [to, position]
          properties: {to: {type: string}, position: {type: integer}}
        - oneOf:
            - type: object
              required: [type, party]
              properties:
                type: {const: sync}
                party: {oneOf: [{$ref: '#/components/schemas/Party'}, {type: 'null'}]}
                cause: {type: string}
                by: {type: string}
                reset: {type: boolean}
            - type: object
              required: [type, id, invite]
              properties:
                type: {const: invite_sync}
                id: {type: integer}
                invite: {oneOf: [{$ref: '#/components/schemas/Invite'}, {type: 'null'}]}
            - type: object
              required: [type, ticket]
              properties:
                type: {const: ticket_sync}
                ticket: {oneOf: [{$ref: '#/components/schemas/Ticket'}, {type: 'null'}]}
            - type: object
              required: [type, invite, from_name, time_left_ms]
              properties:
                type: {const: invited}
                invite: {$ref: '#/components/schemas/Invite'}
                from_name: {type: [string, 'null']}
                time_left_ms: {type: [integer, 'null']}
            - type: object
              required: [type, invite, cause]
              properties:
                type: {const: invite_ended}
                invite:
                  type: object
                  required: [id, from, to]
                  properties: {id: {type: integer}, from: {type: string}, to: {type: string}}
                cause: {type: string}
            - type: object
              required: [type, player, by]
              properties: {type: {const: suggested}, player: {type: string}, by: {type: string}}
            - type: object
              required: [type, party, version, sequence, online]
              properties:
                type: {const: presence}
                party: {type: integer}
                version: {type: integer}
                sequence: {type: integer}
                online: {type: array, items: {type: string}}
            - type: object
              required: [type, entry, cause]
              properties:
                type: {const: queue_ended}
                entry: {type: integer}
                cause: {type: string}
                by: {type: array, items: {type: string}}
            - type: object
              required: [type, match]
              properties:
                type: {const: match_sync}
                match: {oneOf: [{$ref: '#/components/schemas/Match'}, {type: 'null'}]}
            - type: object
              required: [type, match, confirmed]
              properties:
                type: {const: match_confirmed}
                match: {type: string}
                confirmed: {type: integer}
            - type: object
              required: [type, match, cause]
              properties:
                type: {const: match_ended}
                match: {type: string}
                cause: {type: string}
                data: {$ref: '#/components/schemas/TextMap'}
            - type: object
              required: [type, ticket, match]
              properties:
                type: {const: matched}
                ticket: {type: integer}
                match: {type: string}
                token: {type: string}
                data: {$ref: '#/components/schemas/TextMap'}
            - type: object
              required: [type, player, with_party]
              properties:
                type: {const: join_requested}
                player: {type: string}
                name: {type: string}
                with_party: {type: boolean}
                expires_at: {$ref: '#/components/schemas/Time'}
            - type: object
              required: [type, party, player, cause]
              properties:
                type: {const: request_ended}
                party: {type: integer}
                player: {type: string}
                cause: {type: string}
            - type: object
              required: [type, cause, waiting_for]
              properties:
                type: {const: ready_check_ended}
                cause: {type: string}
                waiting_for: {type: array, items: {type: string}}

    # gg-scale.

    GgPlayerId:
      type: [integer, string]
      description: A number if the id is a 64-bit decimal integer, and otherwise a string
    GgTicketRequest:
      type: object
      description: Zero or empty means the default. In a party's `settings`, properties are ignored
      properties:
        mode: {type: string}
        fleet: {type: string}
        region: {type: string}
        game_mode: {type: string}
        min_count: {type: integer}
        max_count: {type: integer}
        count_multiple: {type: integer}
        allow_cross_region: {type: boolean}
        query: {type: string}
        string_properties: {$ref: '#/components/schemas/TextMap'}
        numeric_properties: {type: object, additionalProperties: {type: number}}
        attributes: {}
    GgParty:
      type: object
      required:
        [id, project_id, leader_id, state, version, roster_version, settings, max_members, members]
      properties:
        id: {type: integer}
        project_id: {const: 1}
        leader_id: {$ref: '#/components/schemas/GgPlayerId'}
        state: {enum: [idle, queued, matched, closed]}
        version: {type: integer}
        roster_version: {type: integer}
        settings: {$ref: '#/components/schemas/Settings'}
        max_members: {type: integer}
        current_queue_entry_id: {type: integer}
        last_match_id: {type: string}
        members:
          type: array
          items:
            type: object
            required: [player_id, ready_version, joined_at, last_seen_at, disconnect_deadline]
            properties:
              player_id: {$ref: '#/components/schemas/GgPlayerId'}
              ticket_id: {type: integer}
              ready_version: {type: integer, description: Equal to `roster_version` if ready}
              joined_at: {$ref: '#/components/schemas/Time'}
              last_seen_at: {$ref: '#/components/schemas/Time'}
              disconnect_deadline: {$ref: '#/components/schemas/Deadline'}
              string_properties: {$ref: '#/components/schemas/TextMap'}
              numeric_properties: {type: object, additionalProperties: {type: number}}
              attributes: {}
    GgInvite:
      type: object
      description: Both party fields are 0 if accepting would form the party
      required: [id, party_id, party_version, target_id, expires_at]
      properties:
        id: {type: integer}
        party_id: {type: integer}
        party_version: {type: integer}
        target_id: {$ref: '#/components/schemas/GgPlayerId'}
        expires_at: {$ref: '#/components/schemas/Deadline'}
    GgTicket:
      type: object
      required:
        - id
        - entry_id
        - party_id
        - status
        - mode
        - region
        - game_mode
        - min_count
        - max_count
        - count_multiple
        - allow_cross_region
        - match_address
        - created_at
      properties:
        id: {type: integer}
        entry_id: {type: integer}
        party_id: {type: integer, description: 0 for a solo player}
        status: {enum: [queued, matched, cancelled, failed]}
        mode: {$ref: '#/components/schemas/Mode'}
        fleet: {type: string}
        region: {type: string}
        game_mode: {type: string}
        min_count: {type: integer}
        max_count: {type: integer}
        count_multiple: {type: integer}
        allow_cross_region: {type: boolean}
        query: {type: string}
        queue: {type: string}
        string_properties: {$ref: '#/components/schemas/TextMap'}
        numeric_properties: {type: object, additionalProperties: {type: number}}
        attributes: {}
        created_at: {$ref: '#/components/schemas/Time'}
        expires_at: {$ref: '#/components/schemas/Time'}
        failure_reason: {type: string}
        match_id: {type: string}
        matched_at: {$ref: '#/components/schemas/Time'}
        host_player_id: {$ref: '#/components/schemas/GgPlayerId'}
        match_address: {type: string}
        protocol_hint: {type: string}
        session_id: {type: string}
        join_code: {type: string}
        users:
          type: array
          items:
            type: object
            required: [player_id, queue_entry_id, region]
            properties:
              player_id: {$ref: '#/components/schemas/GgPlayerId'}
              queue_entry_id: {type: integer}
              party_id: {type: integer}
              region: {type: string}
              string_properties: {$ref: '#/components/schemas/TextMap'}
              numeric_properties: {type: object, additionalProperties: {type: number}}
              attributes: {}
