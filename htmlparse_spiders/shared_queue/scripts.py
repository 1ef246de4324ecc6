"""The changes to Redis that must happen whole or not at all.

An unfinished input has a *slot*: its host, a NUL, 12 digits that give its turn, and its key.
The slot is in `waiting`, which sorts as text and so by host, or in `leases`, by expiry.
One that is put off until all others are done is in `leases`, at infinity.

For following links, `found` has each link's depth or the limit that stopped it, and `pages` has
each start URL's count of records. `claims` has each claim's link group, depth and, if it is
reserved, record; and, under "entry" and its key, a mark for each unfinished entry that is counted.

`origins` has the origins that the user listed, in order. Only they get a worker's headers.
"""

PARTS = (
    *("version", "inputs", "entries", "waiting", "hosts", "leases"),
    *("records", "outcomes", "starts", "abandoned", "stream"),
    *("found", "claims", "pages", "limits", "examples", "origins"),
)
"""A queue's keys. Every script but the last two gets them all, under these names."""

_NOW = """
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
"""

LOST = "QUEUELOST"
"""The error of every script on a queue whose keys are gone, or no longer agree."""

_QUEUE = f"""
local {", ".join(PARTS)} = unpack(KEYS)
local unfinished, lined_up = redis.call('HLEN', entries), redis.call('ZCARD', waiting)
if redis.call('EXISTS', version) == 0
  or unfinished ~= lined_up + redis.call('ZCARD', leases)
  or (lined_up > 0 and redis.call('EXISTS', hosts) == 0)
  or (redis.call('EXISTS', stream) == 0
    and redis.call('SCARD', inputs) ~= unfinished + redis.call('HLEN', records))
then return redis.error_reply('{LOST}') end
{_NOW}
local function key_of(slot) return string.sub(slot, -16) end
local function line_up(slot)
  redis.call('ZADD', waiting, 0, slot)
  redis.call('ZADD', hosts, 'NX', now, string.sub(slot, 1, -30))
end
local function add(key, host, entry, turn)
  redis.call('HSET', entries, key, entry)
  line_up(host .. '\\0' .. string.format('%012d', turn) .. key)
end
local function note_limit(name, url)
  redis.call('HINCRBY', limits, name, 1)
  redis.call('HSETNX', examples, name, url)
end
local function reservation(key) return ' 0 ' .. key end
local function claim_on(key)
  return redis.call('HGET', claims, key)
    or redis.call('SISMEMBER', inputs, key) == 1 and reservation(key)
end
local function pages_of(start) return tonumber(redis.call('HGET', pages, start) or 0) end
"""

# ARGV: origin...
ADD_ORIGINS = f"""local {", ".join(PARTS)} = unpack(KEYS)
for _, origin in ipairs(ARGV) do
  redis.call('ZADD', origins, 'NX', redis.call('ZCARD', origins), origin)
end
"""

# ARGV, for each input: key, host, entry, and another key to reserve for it or ''.
# Gives the number that were new.
ADD = f"""{_QUEUE}
local added = 0
for i = 1, #ARGV, 4 do
  if redis.call('SADD', inputs, ARGV[i]) == 1 then
    add(ARGV[i], ARGV[i + 1], ARGV[i + 2], redis.call('SCARD', inputs))
    if ARGV[i + 3] ~= '' then redis.call('HSETNX', claims, ARGV[i + 3], reservation(ARGV[i])) end
    added = added + 1
  end
end
return added
"""

# ARGV: 1 if a lower depth replaces a higher; then for each link: its name in `found`, its depth or
# its limit, and either a key, a host and an entry, or '', '' and its URL.
ADD_LINKS = f"""{_QUEUE}
for i = 2, #ARGV, 5 do
  local before, state, key = redis.call('HGET', found, ARGV[i]), ARGV[i + 1], ARGV[i + 2]
  local old_depth, depth = tonumber(before or ''), tonumber(state)
  if not before or depth and (not old_depth or ARGV[1] == '1' and depth < old_depth) then
    redis.call('HSET', found, ARGV[i], state)
    if before and not old_depth then redis.call('HINCRBY', limits, before, -1) end
    if not depth then
      note_limit(state, ARGV[i + 4])
    elseif key ~= '' and redis.call('SADD', inputs, key) == 1 then
      add(key, ARGV[i + 3], ARGV[i + 4], redis.call('SCARD', inputs))
    end
  end
end
"""

# ARGV, for each query: its start URL, its entry's key, its number of keys, and those.
# Gives, for each: the start URL's pages, 1 if the entry is among them, and each key's claim.
LOOK_UP = f"""{_QUEUE}
local rows, i = {{}}, 1
while i <= #ARGV do
  local row = {{pages_of(ARGV[i]), redis.call('HEXISTS', claims, 'entry' .. ARGV[i + 1])}}
  for k = 1, tonumber(ARGV[i + 2]) do table.insert(row, claim_on(ARGV[i + 2 + k]) or '') end
  table.insert(rows, row)
  i = i + 3 + ARGV[i + 2]
end
return rows
"""

# ARGV: a query whose keys must have no claim, what the count of pages must not pass or '' to count
# nothing, the claim, and the keys to put it under. Gives 1 if it was done.
CLAIM = f"""{_QUEUE}
local start, mark, last = ARGV[1], 'entry' .. ARGV[2], 3 + ARGV[3]
for i = 4, last do
  if claim_on(ARGV[i]) then return 0 end
end
local most = tonumber(ARGV[last + 1])
if most then
  if pages_of(start) >= most or redis.call('HSETNX', claims, mark, 1) == 0 then return 0 end
  redis.call('HINCRBY', pages, start, 1)
end
for i = last + 3, #ARGV do redis.call('HSET', claims, ARGV[i], ARGV[last + 2]) end
return 1
"""

# ARGV: stream id, key, host, entry, stream id... Moves entries out of version 1's stream.
MIGRATE = f"""{_QUEUE}
for i = 1, #ARGV, 4 do
  if redis.call('XDEL', stream, ARGV[i]) == 1 then
    add(ARGV[i + 1], ARGV[i + 2], ARGV[i + 3], redis.call('HLEN', entries))
  end
end
if redis.call('XLEN', stream) == 0 then redis.call('DEL', stream) end
"""

# ARGV: lease in milliseconds, how many in all, how many of a host, hosts to leave out...
# Gives, for each entry: its slot, its text, and its counts in `starts` and `abandoned`.
TAKE = f"""{_QUEUE}
for _, slot in ipairs(redis.call('ZRANGEBYSCORE', leases, '-inf', now, 'LIMIT', 0, 1000)) do
  redis.call('ZREM', leases, slot)
  redis.call('HINCRBY', abandoned, key_of(slot), 1)
  line_up(slot)
end
if redis.call('ZCARD', waiting) + redis.call('ZCOUNT', leases, '-inf', '(inf') == 0 then
  for _, slot in ipairs(redis.call('ZRANGE', leases, 0, 999)) do
    redis.call('ZREM', leases, slot)
    line_up(slot)
  end
end
local most, share, full, taken = tonumber(ARGV[2]), tonumber(ARGV[3]), {{}}, {{}}
for i = 4, #ARGV do full[ARGV[i]] = true end
for _, host in ipairs(redis.call('ZRANGE', hosts, 0, most + #ARGV)) do
  if #taken >= most then break end
  if not full[host] then
    local slots = redis.call(
      'ZRANGEBYLEX', waiting, '[' .. host .. '\\0', '(' .. host .. '\\1', 'LIMIT', 0, share)
    if #slots < share then
      redis.call('ZREM', hosts, host)
    else
      redis.call('ZADD', hosts, now, host)
    end
    for _, slot in ipairs(slots) do
      local key = key_of(slot)
      redis.call('ZREM', waiting, slot)
      redis.call('ZADD', leases, now + ARGV[1], slot)
      table.insert(taken, {{
        slot, redis.call('HGET', entries, key),
        tonumber(redis.call('HGET', starts, key) or 0),
        tonumber(redis.call('HGET', abandoned, key) or 0)}})
    end
  end
end
return taken
"""

# ARGV: lease in milliseconds, slot...
RENEW = f"""{_QUEUE}
for i = 2, #ARGV do redis.call('ZADD', leases, 'XX', now + ARGV[1], ARGV[i]) end
"""

# ARGV: slot, record, outcome, the limit that stopped its link or '', and its URL.
FINISH = f"""{_QUEUE}
local key = key_of(ARGV[1])
redis.call('SADD', inputs, key)  -- a restart may have cost Redis its last second
if redis.call('HSETNX', records, key, ARGV[2]) == 1 then
  redis.call('HINCRBY', outcomes, ARGV[3], 1)
  if ARGV[4] ~= '' then note_limit(ARGV[4], ARGV[5]) end
end
redis.call('HDEL', claims, 'entry' .. key)
for _, hash in ipairs({{entries, starts, abandoned}}) do redis.call('HDEL', hash, key) end
for _, set in ipairs({{waiting, leases}}) do redis.call('ZREM', set, ARGV[1]) end
"""

# ARGV: slot, and its new entry.
PUT_OFF = f"""{_QUEUE}
if redis.call('ZSCORE', leases, ARGV[1]) then
  redis.call('ZADD', leases, 'inf', ARGV[1])
  redis.call('HSET', entries, key_of(ARGV[1]), ARGV[2])
  redis.call('HDEL', starts, key_of(ARGV[1]))
end
"""

# ARGV: slot...
PUT_BACK = f"""{_QUEUE}
for _, slot in ipairs(ARGV) do
  if redis.call('ZREM', leases, slot) == 1 then line_up(slot) end
end
"""

STATUS = f"""{_QUEUE}
return {{redis.call('SCARD', inputs), redis.call('ZCARD', waiting), redis.call('ZCARD', leases),
  redis.call('HGETALL', outcomes)}}
"""

# KEYS: a host's leases, and its pause. ARGV: limit, lease name, its milliseconds, the delay's.
# Gives 0 if the lease is granted, the milliseconds left of a pause, or -1 if the host is busy.
LEASE = f"""{_NOW}
local pause = redis.call('PTTL', KEYS[2])
if pause > 0 then return pause end
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now)
if redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[1]) then return -1 end
redis.call('ZADD', KEYS[1], now + ARGV[3], ARGV[2])
if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[3]) then
  redis.call('PEXPIRE', KEYS[1], ARGV[3])
end
if tonumber(ARGV[4]) > 0 then redis.call('SET', KEYS[2], 1, 'PX', ARGV[4]) end
return 0
"""

# KEYS: the same. ARGV: lease name, milliseconds to pause for.
RELEASE = """
redis.call('ZREM', KEYS[1], ARGV[1])
if tonumber(ARGV[2]) > math.max(0, redis.call('PTTL', KEYS[2])) then
  redis.call('SET', KEYS[2], 1, 'PX', ARGV[2])
end
"""
