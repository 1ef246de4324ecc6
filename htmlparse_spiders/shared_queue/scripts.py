"""The changes to Redis that must happen whole or not at all.

An unfinished input has a *place*: its host, a NUL, 12 digits that give its turn, and its key.
The place is in `waiting`, which sorts as text and so by host, or in `leases`, by expiry.

For following links, `found` has each link's depth or the limit that stopped it, `claims` has the
pages that are sure of a record, and `pages` has each start URL's count of records.
"""

PARTS = (
    *("version", "inputs", "entries", "waiting", "hosts", "leases"),
    *("records", "outcomes", "starts", "abandoned", "stream"),
    *("found", "claims", "pages", "limits", "examples"),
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
local function key_of(place) return string.sub(place, -16) end
local function line_up(place)
  redis.call('ZADD', waiting, 0, place)
  redis.call('ZADD', hosts, 'NX', now, string.sub(place, 1, -30))
end
local function add(key, host, entry, turn)
  redis.call('HSET', entries, key, entry)
  line_up(host .. '\\0' .. string.format('%012d', turn) .. key)
end
local function note_limit(name, url)
  redis.call('HINCRBY', limits, name, 1)
  redis.call('HSETNX', examples, name, url)
end
"""

# ARGV: key, host, entry, key, host, entry... Gives the number that were new.
ADD = f"""{_QUEUE}
local added = 0
for i = 1, #ARGV, 3 do
  if redis.call('SADD', inputs, ARGV[i]) == 1 then
    add(ARGV[i], ARGV[i + 1], ARGV[i + 2], redis.call('SCARD', inputs))
    added = added + 1
  end
end
return added
"""

# ARGV: the page's own link, its links' depth, 1 if a shorter way to a link counts; then for each
# link: its name in `found`, any limit that stops it, key, host, and its entry or else its URL.
ADD_LINKS = f"""{_QUEUE}
local depth = tonumber(ARGV[2])
redis.call('HSETNX', found, ARGV[1], depth - 1)
for i = 4, #ARGV, 5 do
  local before, limit = redis.call('HGET', found, ARGV[i]), ARGV[i + 1]
  local known_depth = tonumber(before or '')
  if limit ~= '' then
    if not before then
      redis.call('HSET', found, ARGV[i], limit)
      note_limit(limit, ARGV[i + 4])
    end
  elseif not known_depth or (ARGV[3] == '1' and known_depth > depth) then
    if before and not known_depth then redis.call('HINCRBY', limits, before, -1) end
    redis.call('HSET', found, ARGV[i], depth)
    if redis.call('SADD', inputs, ARGV[i + 2]) == 1 then
      add(ARGV[i + 2], ARGV[i + 3], ARGV[i + 4], redis.call('SCARD', inputs))
    end
  end
end
"""

# ARGV: the entry's key, its territory, its site, the site's most pages or 0, its URL, how many of
# the page's keys can lose it its record, and those keys. Gives '' if it is to have one.
# Without keys, it only asks whether there is room.
CLAIM = f"""{_QUEUE}
local owner = ARGV[1]
if redis.call('HEXISTS', claims, 'entry' .. owner) == 1 then return '' end
for i = 7, 6 + tonumber(ARGV[6]) do
  local holder = redis.call('HGET', claims, ARGV[i])
  if holder then return holder == ARGV[2] and 'read' or 'repeated' end
end
if #ARGV > 6 and ARGV[7] ~= owner and redis.call('SISMEMBER', inputs, ARGV[7]) == 1 then
  return 'repeated'
end
local most = tonumber(ARGV[4])
if most > 0 and tonumber(redis.call('HGET', pages, ARGV[3]) or 0) >= most then
  note_limit('max_pages', ARGV[5])
  return 'over_limit'
end
if #ARGV > 6 then
  redis.call('HINCRBY', pages, ARGV[3], 1)
  redis.call('HSET', claims, 'entry' .. owner, 1)
  for i = 7, #ARGV do redis.call('HSETNX', claims, ARGV[i], ARGV[2]) end
end
return ''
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
# Gives, for each entry: its place, its text, and its counts in `starts` and `abandoned`.
TAKE = f"""{_QUEUE}
for _, place in ipairs(redis.call('ZRANGEBYSCORE', leases, '-inf', now, 'LIMIT', 0, 1000)) do
  redis.call('ZREM', leases, place)
  redis.call('HINCRBY', abandoned, key_of(place), 1)
  line_up(place)
end
local most, share, full, taken = tonumber(ARGV[2]), tonumber(ARGV[3]), {{}}, {{}}
for i = 4, #ARGV do full[ARGV[i]] = true end
for _, host in ipairs(redis.call('ZRANGE', hosts, 0, most + #ARGV)) do
  if #taken >= most then break end
  if not full[host] then
    local places = redis.call(
      'ZRANGEBYLEX', waiting, '[' .. host .. '\\0', '(' .. host .. '\\1', 'LIMIT', 0, share)
    if #places < share then
      redis.call('ZREM', hosts, host)
    else
      redis.call('ZADD', hosts, now, host)
    end
    for _, place in ipairs(places) do
      local key = key_of(place)
      redis.call('ZREM', waiting, place)
      redis.call('ZADD', leases, now + ARGV[1], place)
      table.insert(taken, {{
        place, redis.call('HGET', entries, key),
        tonumber(redis.call('HGET', starts, key) or 0),
        tonumber(redis.call('HGET', abandoned, key) or 0)}})
    end
  end
end
return taken
"""

# ARGV: lease in milliseconds, place...
RENEW = f"""{_QUEUE}
for i = 2, #ARGV do redis.call('ZADD', leases, 'XX', now + ARGV[1], ARGV[i]) end
"""

# ARGV: place, record, outcome.
FINISH = f"""{_QUEUE}
local key = key_of(ARGV[1])
redis.call('SADD', inputs, key)  -- a restart may have cost Redis its last second
if redis.call('HSETNX', records, key, ARGV[2]) == 1 then
  redis.call('HINCRBY', outcomes, ARGV[3], 1)
end
redis.call('HDEL', claims, 'entry' .. key)
for _, hash in ipairs({{entries, starts, abandoned}}) do redis.call('HDEL', hash, key) end
for _, set in ipairs({{waiting, leases}}) do redis.call('ZREM', set, ARGV[1]) end
"""

# ARGV: place...
PUT_BACK = f"""{_QUEUE}
for _, place in ipairs(ARGV) do
  if redis.call('ZREM', leases, place) == 1 then line_up(place) end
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
