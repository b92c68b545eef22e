openapi: 3.1.0
info:
  title: partylog
  version: '1'
  description: >-
    Every HTTP route of `partylog serve`. Later releases add fields, and values to the lists of
    commands, pushes, reasons and causes, so a client must ignore those that it does not know.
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
        default: &problem {$ref: '#/components/responses/Problem'}
  /v1/socket:
    get:
      tags: [native]
      summary: A WebSocket for lines and pushes
      description: >-
        The client sends `{"token":"..."}`, and then each `Line` with a `tag` of its choice. The
        server sends `SocketMessage`s.
      security: []
      responses: &upgrade
        '101': {description: The WebSocket is open}
        default: *problem

  /v1/parties:
    post:
      tags: [gg-scale]
      summary: Create a party
      parameters: [&key {$ref: '#/components/parameters/Key'}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [settings]
              properties: {settings: &ticketRequest {$ref: '#/components/schemas/GgTicketRequest'}}
      responses: &party
        '200':
          description: The party
          content: {application/json: {schema: {$ref: '#/components/schemas/GgParty'}}}
        default: *problem
  /v1/parties/current:
    get: {tags: [gg-scale], summary: Get one's party, responses: *party}
  /v1/parties/join:
    post:
      tags: [gg-scale]
      summary: Join by a code
      parameters: [*key]
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [code], properties: {code: {type: string}}}
      responses: *party
  /v1/parties/{id}:
    parameters: [&id {$ref: '#/components/parameters/Id'}]
    get: {tags: [gg-scale], summary: Get one's party by its id, responses: *party}
    patch:
      tags: [gg-scale]
      summary: Change the settings
      parameters: [*key]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [expected_version, settings]
              properties: {expected_version: {type: integer}, settings: *ticketRequest}
      responses: *party
    delete:
      tags: [gg-scale]
      summary: Disband
      parameters: [*key]
      requestBody: &versioned {$ref: '#/components/requestBodies/Versioned'}
      responses: *party
  /v1/parties/{id}/members/me:
    parameters: [*id]
    delete:
      {tags: [gg-scale], summary: Leave, parameters: [*key], requestBody: *versioned, responses: *party}
  /v1/parties/{id}/members/{player_id}:
    parameters: [*id, {name: player_id, in: path, required: true, schema: {type: string}}]
    delete:
      {tags: [gg-scale], summary: Kick, parameters: [*key], requestBody: *versioned, responses: *party}
  /v1/parties/{id}/members/me/ready:
    parameters: [*id]
    put:
      tags: [gg-scale]
      summary: Set one's readiness
      parameters: [*key]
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
                properties: &properties {$ref: '#/components/schemas/Properties'}
      responses: *party
  /v1/parties/{id}/heartbeat:
    parameters: [*id]
    post: {tags: [gg-scale], summary: Keep one's seat, requestBody: *versioned, responses: *party}
  /v1/parties/{id}/invites:
    parameters: [*id]
    post:
      tags: [gg-scale]
      summary: Invite
      parameters: [*key]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [expected_version, player_id]
              properties:
                expected_version: {type: integer}
                player_id: &ggPlayer {$ref: '#/components/schemas/GgPlayerId'}
      responses:
        '200':
          description: The invite
          content: {application/json: {schema: &ggInvite {$ref: '#/components/schemas/GgInvite'}}}
        default: *problem
  /v1/party-invites:
    get:
      tags: [gg-scale]
      summary: List one's pending invites
      responses:
        '200':
          description: The invites
          content: {application/json: {schema: {type: array, items: *ggInvite}}}
        default: *problem
  /v1/party-invites/{id}:
    parameters: [*id]
    delete:
      tags: [gg-scale]
      summary: Decline or revoke an invite
      parameters: [*key]
      requestBody: *versioned
      responses:
        '200': {description: It has ended, content: {application/json: {schema: {type: 'null'}}}}
        default: *problem
  /v1/party-invites/{id}/accept:
    parameters: [*id]
    post:
      {tags: [gg-scale], summary: Accept, parameters: [*key], requestBody: *versioned, responses: *party}
  /v1/parties/{id}/invite-codes:
    parameters: [*id]
    post:
      tags: [gg-scale]
      summary: Create a join code
      parameters: [*key]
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
                  expires_at: &deadline {$ref: '#/components/schemas/Deadline'}
                  party_version: {type: integer}
        default: *problem
  /v1/parties/{id}/invite-codes/{code_id}:
    parameters: [*id, {name: code_id, in: path, required: true, schema: {type: integer}}]
    delete:
      tags: [gg-scale]
      summary: Revoke a join code
      parameters: [*key]
      requestBody: *versioned
      responses: *party
  /v1/parties/{id}/queue:
    parameters: [*id]
    post:
      tags: [gg-scale]
      summary: Queue the party
      parameters: [&neededKey {$ref: '#/components/parameters/NeededKey'}]
      requestBody: *versioned
      responses: *party
    delete:
      tags: [gg-scale]
      summary: Take the party out of the queue
      parameters: [*key]
      requestBody: *versioned
      responses: *party
  /v1/parties/{id}/rematch:
    parameters: [*id]
    post:
      tags: [gg-scale]
      summary: Queue the party again after a match
      parameters: [*neededKey]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [expected_version, last_match_id]
              properties: {expected_version: {type: integer}, last_match_id: {type: string}}
      responses: *party
  /v1/matchmaker/tickets:
    post:
      tags: [gg-scale]
      summary: Queue alone
      parameters: [*key]
      requestBody: {content: {application/json: {schema: *ticketRequest}}}
      responses:
        '201': &ticket
          description: The ticket
          content: {application/json: {schema: {$ref: '#/components/schemas/GgTicket'}}}
        default: *problem
  /v1/matchmaker/tickets/{id}:
    parameters: [*id]
    get:
      tags: [gg-scale]
      summary: Get one's ticket, for up to ten minutes after it ends
      responses: {'200': *ticket, default: *problem}
    delete:
      tags: [gg-scale]
      summary: Cancel one's ticket
      parameters: [*key]
      responses: {'204': {description: It is cancelled}, default: *problem}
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
        default: *problem
  /v1/ws:
    get:
      tags: [gg-scale]
      summary: A WebSocket for events
      security: [{apiKey: [], sessionToken: []}, {socketTicket: []}]
      responses: *upgrade

  /v1/rpc:
    get: &rpc {tags: [citadel], summary: A WebSocket for frames, security: [], responses: *upgrade}
  /:
    get: *rpc

  /v1/admin/apply:
    post:
      tags: [admin]
      summary: Run any line of `partylog apply`
      security: &admin [{adminKey: []}]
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
        default: *problem
  /v1/admin/prune:
    post:
      tags: [admin]
      summary: Drop old commits. Repeat the request until it gets 200
      security: *admin
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [before]
              properties: {before: {type: string}, dry_run: {type: boolean}}
      responses: &job
        '200':
          description: The work is done
          content: &progress {application/json: {schema: {$ref: '#/components/schemas/Job'}}}
        '202': {description: The work is under way, content: *progress}
        default: *problem
  /v1/admin/erase:
    post:
      tags: [admin]
      summary: Request an erasure
      security: *admin
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [players]
              properties:
                players: {type: array, items: *ggPlayer}
                origin: {type: string}
                dry_run: {type: boolean}
      responses: *job
  /v1/admin/erasures/{position}:
    parameters: [{name: position, in: path, required: true, schema: {type: integer}}]
    get:
      tags: [admin]
      summary: Whether the erasures that were requested up to this position are finished
      security: *admin
      responses: *job

  /v1/healthz:
    get:
      tags: [operations]
      summary: Whether this node can serve
      security: []
      responses:
        '200':
          description: It can
          content:
            application/json:
              schema: {type: object, required: [status], properties: {status: {const: ok}}}
        default: *problem
  /metrics:
    get:
      tags: [operations]
      summary: Metrics for Prometheus
      security: []
      responses:
        '200': {description: The metrics, content: {text/plain: {schema: {type: string}}}}
        default: *problem
  /v1/openapi.yaml:
    get:
      tags: [operations]
      summary: This file
      security: []
      responses:
        '200': {description: The file, content: {application/yaml: {schema: {type: string}}}}
        default: *problem
  /v1/node:
    post:
      tags: [operations]
      summary: A call that another node of the cluster forwards. Only partylog itself should use it
      security: [{clusterKey: []}]
      responses: {2XX: {description: The reply to the call}, default: *problem}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, bearerFormat: JWT, description: The player's token}
    apiKey: {type: http, scheme: bearer, description: PARTYLOG_API_KEY}
    sessionToken: {type: apiKey, in: header, name: X-Session-Token, description: The player's token}
    socketTicket: {type: apiKey, in: query, name: ticket}
    adminKey: {type: http, scheme: bearer, description: PARTYLOG_ADMIN_KEY}
    clusterKey: {type: http, scheme: bearer, description: PARTYLOG_CLUSTER_KEY}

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
        mode: &mode {$ref: '#/components/schemas/Mode'}
        fleet: &text {type: string}
        region: *text
        game_mode: *text
        min_count: &integer {type: integer}
        max_count: *integer
        count_multiple: *integer
        allow_cross_region: &boolean {type: boolean}
        query: *text
    Properties:
      type: object
      properties:
        string_properties: &textMap {$ref: '#/components/schemas/TextMap'}
        numeric_properties: &numberMap {type: object, additionalProperties: {type: number}}
        attributes: {}
    Job:
      type: object
      required: [done]
      properties: {done: *boolean, reached: *integer, end: *integer, failure: *text}
      additionalProperties: true

    # The native API.

    Line:
      anyOf:
        - $ref: '#/components/schemas/Command'
        - $ref: '#/components/schemas/Query'
        - type: object
          required: [say]
          properties: {say: {description: Any JSON value of up to 1024 bytes}}
    Command:
      allOf:
        - type: object
          properties:
            party: {type: integer, description: Refuse unless the player is in this party}
            expected_version: {type: integer, description: Refuse unless the party has this version}
            request_id: {type: string, description: Makes the command safe to retry}
        - oneOf:
            - type: object
              required: [do]
              properties: {do: {enum: [heartbeat, leave, disband, cancel_queue]}}
            - type: object
              required: [do, target]
              properties:
                do: {enum: [suggest, dismiss, kick, promote, approve, reject, ban, unban]}
                target: *text
            - type: object
              required: [do, target]
              properties: {do: {const: invite}, target: *text, with_party: *boolean}
            - type: object
              required: [do]
              properties: {do: {enum: [accept, decline]}, invite: *integer, from: *text}
            - type: object
              required: [do]
              properties: {do: {const: revoke}, invite: *integer, target: *text}
            - type: object
              required: [do]
              properties:
                do: {const: create}
                settings: &settings {$ref: '#/components/schemas/Settings'}
                max_size: *integer
                access: &access {$ref: '#/components/schemas/Access'}
                listed: *boolean
                data: *textMap
                tags: *textMap
            - type: object
              required: [do]
              properties:
                {do: {const: configure}, access: *access, listed: *boolean, max_size: *integer}
            - type: object
              required: [do]
              properties: {do: {enum: [enter, ask_to_join]}, player: *text, with_party: *boolean}
            - type: object
              required: [do, party]
              properties: {do: {const: withdraw}, party: *integer}
            - type: object
              required: [do]
              properties:
                {do: {const: set_data}, data: *textMap, tags: *textMap, keep_ready: *boolean}
            - type: object
              required: [do]
              properties: {do: {const: set_member_data}, data: *textMap}
            - type: object
              required: [do]
              properties:
                do: {const: start_ready_check}
                ttl: &duration {$ref: '#/components/schemas/Duration'}
            - type: object
              required: [do]
              properties: {do: {const: create_code}, max_uses: *integer}
            - type: object
              required: [do, code_id]
              properties: {do: {const: revoke_code}, code_id: *integer}
            - type: object
              required: [do, code]
              properties: {do: {const: join}, code: *text}
            - type: object
              required: [do, settings]
              properties: {do: {const: set_settings}, settings: *settings}
            - type: object
              required: [do, ready]
              properties: {do: {const: set_ready}, ready: *boolean, properties: *properties}
            - type: object
              required: [do]
              properties: {do: {const: queue}, settings: *settings, ttl: *duration}
            - type: object
              required: [do, match]
              properties: {do: {const: rematch}, match: *text, ttl: *duration}
            - type: object
              required: [do]
              properties:
                do: {const: queue_solo}
                settings: *settings
                ttl: *duration
                properties: *properties
            - type: object
              required: [do, ticket]
              properties: {do: {const: cancel_ticket}, ticket: *integer}
            - type: object
              required: [do, token]
              properties: {do: {const: accept_match}, token: *text}
    Query:
      oneOf:
        - type: object
          required: [ask]
          properties: {ask: {enum: [party_of, members, invites, ticket]}}
        - type: object
          required: [ask, other]
          properties: {ask: {const: same_party}, other: *text}
        - type: object
          required: [ask, party]
          properties: {ask: {const: view}, party: *integer}
        - type: object
          required: [ask]
          properties:
            {ask: {const: find}, tags: *textMap, seats: *integer, limit: *integer, after: *integer}
    Answer:
      type: object
      required: [ok]
      properties:
        type: {const: answer, description: Only on the socket}
        tag: {description: Only on the socket}
        ok: *boolean
        reason: {type: string, description: Why it was refused}
        message: {type: string, description: A sentence that can be shown to the player}
        retry_after: {type: integer, description: In seconds}
        retry_after_ms: *integer
        repeated: {type: boolean, description: This was a retry}
        position: *integer
        at: &time {$ref: '#/components/schemas/Time'}
        party: &partyOrNull {oneOf: [{$ref: '#/components/schemas/Party'}, {type: 'null'}]}
        invite: *integer
        code: *text
        code_id: *integer
        entry: *integer
        ticket:
          description: An id after a command, and the ticket or null after a query
          oneOf: [*integer, &ticketRef {$ref: '#/components/schemas/Ticket'}, {type: 'null'}]
        members: &players {type: array, items: *text}
        same: *boolean
        received: &invites {type: array, items: &invite {$ref: '#/components/schemas/Invite'}}
        sent: *invites
        parties: {type: array, items: {$ref: '#/components/schemas/Listing'}}
    Party:
      type: object
      required:
        [id, leader, state, version, max_size, suggested, members, access, listed, requests, banned]
      properties:
        id: *integer
        leader: *text
        state: &state {enum: [idle, queued, matched, closed]}
        version: *integer
        max_size: *integer
        suggested: *players
        members: {type: array, items: {$ref: '#/components/schemas/Member'}}
        access: *access
        listed: *boolean
        requests: *players
        requests_with_party: *players
        banned: *players
        data: *textMap
        tags: *textMap
        ready_check: {type: object, required: [ends_at], properties: {ends_at: *time}}
        settings: *settings
        entry: *integer
        last_match: *text
    Member:
      type: object
      description: An invitee is shown only `id` and `name`
      required: [id, name]
      properties:
        id: *text
        name: &textOrNull {type: [string, 'null']}
        online: *boolean
        ready: *boolean
        properties: *properties
        data: *textMap
    Invite:
      type: object
      required: [id, from, to, party, expires_at]
      properties:
        id: *integer
        from: *text
        to: *text
        party: {type: [integer, 'null'], description: Null if accepting would form the party}
        expires_at: *deadline
        with_party: *boolean
    Ticket:
      type: object
      required: [id, entry, player, state]
      properties:
        id: *integer
        entry: *integer
        player: *text
        state: {enum: [queued, matched]}
        match: *text
        token: {type: string, description: For `accept_match`}
        handoff_until: *time
        data: *textMap
    Listing:
      type: object
      required: [id, leader, access, size, max_size, tags]
      properties:
        id: *integer
        leader: *text
        access: *access
        size: *integer
        max_size: *integer
        tags: *textMap
    SocketMessage:
      anyOf:
        - type: object
          required: [type, player]
          properties: {type: {const: welcome}, player: *text}
        - type: object
          required: [type, message]
          properties: {type: {const: rejected}, message: *text}
        - $ref: '#/components/schemas/Answer'
        - $ref: '#/components/schemas/PartyMessage'
        - $ref: '#/components/schemas/Push'
    PartyMessage:
      type: object
      required: [type, from, party, message]
      properties: {type: {const: message}, from: *text, party: *integer, message: {}}
    Push:
      allOf:
        - type: object
          required: [to, position]
          properties: {to: *text, position: *integer}
        - oneOf:
            - type: object
              required: [type, party]
              properties:
                type: {const: sync}
                party: *partyOrNull
                cause: *text
                by: *text
                reset: *boolean
            - type: object
              required: [type, id, invite]
              properties:
                {type: {const: invite_sync}, id: *integer, invite: {oneOf: [*invite, {type: 'null'}]}}
            - type: object
              required: [type, ticket]
              properties: {type: {const: ticket_sync}, ticket: {oneOf: [*ticketRef, {type: 'null'}]}}
            - type: object
              required: [type, invite, from_name, time_left_ms]
              properties:
                type: {const: invited}
                invite: *invite
                from_name: *textOrNull
                time_left_ms: {type: [integer, 'null']}
            - type: object
              required: [type, invite, cause]
              properties:
                type: {const: invite_ended}
                invite:
                  type: object
                  required: [id, from, to]
                  properties: {id: *integer, from: *text, to: *text}
                cause: *text
            - type: object
              required: [type, player, by]
              properties: {type: {const: suggested}, player: *text, by: *text}
            - type: object
              required: [type, party, version, sequence, online]
              properties:
                type: {const: presence}
                party: *integer
                version: *integer
                sequence: *integer
                online: *players
            - type: object
              required: [type, entry, cause]
              properties: {type: {const: queue_ended}, entry: *integer, cause: *text}
            - type: object
              required: [type, ticket, match]
              properties:
                type: {const: matched}
                ticket: *integer
                match: *text
                token: *text
                data: *textMap
            - type: object
              required: [type, player, with_party]
              properties:
                type: {const: join_requested}
                player: *text
                name: *text
                with_party: *boolean
                expires_at: *time
            - type: object
              required: [type, party, player, cause]
              properties: {type: {const: request_ended}, party: *integer, player: *text, cause: *text}
            - type: object
              required: [type, cause, waiting_for]
              properties: {type: {const: ready_check_ended}, cause: *text, waiting_for: *players}

    # gg-scale.

    GgPlayerId:
      type: [integer, string]
      description: A number if the id is a 64-bit decimal integer, and otherwise a string
    GgTicketRequest:
      type: object
      description: Zero or empty means the default. In a party's `settings`, properties are ignored
      properties:
        mode: *text
        fleet: *text
        region: *text
        game_mode: *text
        min_count: *integer
        max_count: *integer
        count_multiple: *integer
        allow_cross_region: *boolean
        query: *text
        string_properties: *textMap
        numeric_properties: *numberMap
        attributes: {}
    GgParty:
      type: object
      required:
        [id, project_id, leader_id, state, version, roster_version, settings, max_members, members]
      properties:
        id: *integer
        project_id: {const: 1}
        leader_id: *ggPlayer
        state: *state
        version: *integer
        roster_version: *integer
        settings: *settings
        max_members: *integer
        current_queue_entry_id: *integer
        last_match_id: *text
        members:
          type: array
          items:
            type: object
            required: [player_id, ready_version, joined_at, last_seen_at, disconnect_deadline]
            properties:
              player_id: *ggPlayer
              ticket_id: *integer
              ready_version: {type: integer, description: Equal to `roster_version` if ready}
              joined_at: *time
              last_seen_at: *time
              disconnect_deadline: *deadline
              string_properties: *textMap
              numeric_properties: *numberMap
              attributes: {}
    GgInvite:
      type: object
      description: Both party fields are 0 if accepting would form the party
      required: [id, party_id, party_version, target_id, expires_at]
      properties:
        id: *integer
        party_id: *integer
        party_version: *integer
        target_id: *ggPlayer
        expires_at: *deadline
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
        id: *integer
        entry_id: *integer
        party_id: {type: integer, description: 0 for a solo player}
        status: {enum: [queued, matched, cancelled, failed]}
        mode: *mode
        fleet: *text
        region: *text
        game_mode: *text
        min_count: *integer
        max_count: *integer
        count_multiple: *integer
        allow_cross_region: *boolean
        query: *text
        string_properties: *textMap
        numeric_properties: *numberMap
        attributes: {}
        created_at: *time
        expires_at: *time
        failure_reason: *text
        match_id: *text
        matched_at: *time
        host_player_id: *ggPlayer
        match_address: *text
        protocol_hint: *text
        session_id: *text
        join_code: *text
        users:
          type: array
          items:
            type: object
            required: [player_id, queue_entry_id, region]
            properties:
              player_id: *ggPlayer
              queue_entry_id: *integer
              party_id: *integer
              region: *text
              string_properties: *textMap
              numeric_properties: *numberMap
              attributes: {}
