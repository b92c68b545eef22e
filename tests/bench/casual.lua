-- One command of the casual rules. ARGV: verb, time in ms, actor, other, request id.
-- Returns "ok" or the reason.
--   online: set   seat: hash, player to party   leader: hash, party to player
--   m:PARTY: list of members   to:PLAYER: hash, inviter to expiry   from:PLAYER: set of targets
--   done:PLAYER:REQUEST: what was asked, for as long as it can be retried
---@type string, number, string, string, string
local verb, now, actor, other, request = ARGV[1], tonumber(ARGV[2]), ARGV[3], ARGV[4], ARGV[5]
local call = redis.call
local max_size, invite_ttl, request_window = 4, 60000, 600000

---@param from string
---@param to string
local function end_invite(from, to)
  if call('HDEL', 'to:' .. to, from) == 1 then call('SREM', 'from:' .. from, to) end
end

---@param player string
---@param party string
local function remove(player, party)
  call('HDEL', 'seat', player)
  call('LREM', 'm:' .. party, 1, player)
  if call('HGET', 'leader', party) ~= player then return end
  local heir = call('LINDEX', 'm:' .. party, 0)
  if heir then call('HSET', 'leader', party, heir) else call('HDEL', 'leader', party) end
end

---@return boolean
local function is_invited()
  local expiry = call('HGET', 'to:' .. actor, other)
  return expiry and tonumber(expiry) > now
end

---@type table<string, fun(own: string|false): string|nil>
local verbs = {}

function verbs.disconnect(own)
  call('SREM', 'online', actor)
  for _, to in ipairs(call('SMEMBERS', 'from:' .. actor)) do end_invite(actor, to) end
  for _, from in ipairs(call('HKEYS', 'to:' .. actor)) do end_invite(from, actor) end
  if own then remove(actor, own) end
end

function verbs.invite(own)
  if other == actor then return 'self' end
  if call('SISMEMBER', 'online', other) == 0 then return 'no_target' end
  if own and call('LLEN', 'm:' .. own) >= max_size then return 'party_full' end
  if own and call('HGET', 'seat', other) == own then return 'already_member' end
  call('HSET', 'to:' .. other, actor, now + invite_ttl)
  call('SADD', 'from:' .. actor, other)
end

function verbs.accept(own)
  if not is_invited() then return 'no_invite' end
  local party = call('HGET', 'seat', other)
  local members = party and call('LRANGE', 'm:' .. party, 0, -1) or { other }
  if #members >= max_size then return 'party_full' end
  if own then remove(actor, own) end
  if party then
    call('RPUSH', 'm:' .. party, actor)
    call('HSET', 'seat', actor, party)
  else
    party = call('INCR', 'last_party')
    call('HSET', 'leader', party, other)
    call('RPUSH', 'm:' .. party, other, actor)
    call('HSET', 'seat', other, party, actor, party)
  end
  for _, member in ipairs(members) do
    end_invite(member, actor)
    end_invite(actor, member)
  end
end

function verbs.decline(_)
  if not is_invited() then return 'no_invite' end
  end_invite(other, actor)
end

function verbs.leave(own)
  if not own then return 'not_in_party' end
  remove(actor, own)
end

function verbs.kick(own)
  if not own or other == actor or call('HGET', 'leader', own) ~= actor then return 'not_leader' end
  if call('HGET', 'seat', other) ~= own then return 'not_member' end
  remove(other, own)
end

function verbs.promote(own)
  if not own or call('HGET', 'leader', own) ~= actor then return 'not_leader' end
  if call('HGET', 'seat', other) ~= own then return 'not_member' end
  call('HSET', 'leader', own, other)
end

local receipt, asked = 'done:' .. actor .. ':' .. request, verb .. other
local earlier = call('GET', receipt)
if earlier then return earlier == asked and 'ok' or 'request_id_reused' end

local outcome = 'ok'
if verb == 'connect' then
  call('SADD', 'online', actor)
elseif call('SISMEMBER', 'online', actor) == 0 then
  outcome = 'not_connected'
else
  outcome = verbs[verb](call('HGET', 'seat', actor)) or 'ok'
end
if outcome == 'ok' then call('SET', receipt, asked, 'PX', request_window) end
call('XADD', 'audit', '*', 'at', ARGV[2], 'do', verb, 'actor', actor, 'other', other, 'request', request,
  'outcome', outcome)
return outcome
