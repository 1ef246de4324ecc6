"""The changes to Redis that must happen whole or not at all."""

# KEYS: inputs, stream. ARGV: key, entry, key, entry... Gives the number that were new.
ADD = """
local added = 0
for i = 1, #ARGV, 2 do
  if redis.call('SADD', KEYS[1], ARGV[i]) == 1 then
    redis.call('XADD', KEYS[2], '*', 'entry', ARGV[i + 1])
    added = added + 1
  end
end
return added
"""

# KEYS: stream, records, outcomes, starts. ARGV: group, entry id, key, record, outcome.
FINISH = """
if redis.call('HSETNX', KEYS[2], ARGV[3], ARGV[4]) == 1 then
  redis.call('HINCRBY', KEYS[3], ARGV[5], 1)
end
redis.call('HDEL', KEYS[4], ARGV[3])
redis.call('XACK', KEYS[1], ARGV[1], ARGV[2])
redis.call('XDEL', KEYS[1], ARGV[2])
"""

# KEYS: stream. ARGV: group, entry id... Moves the entries to the back, for any worker to take.
PUT_BACK = """
for i = 2, #ARGV do
  local found = redis.call('XRANGE', KEYS[1], ARGV[i], ARGV[i])[1]
  if found then
    redis.call('XADD', KEYS[1], '*', 'entry', found[2][2])
  end
  redis.call('XACK', KEYS[1], ARGV[1], ARGV[i])
  redis.call('XDEL', KEYS[1], ARGV[i])
end
"""

# KEYS: a host's leases. ARGV: limit, lease name, milliseconds. Gives 1 if the lease is granted.
LEASE = """
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now)
if redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[1]) then
  return 0
end
redis.call('ZADD', KEYS[1], now + ARGV[3], ARGV[2])
if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[3]) then
  redis.call('PEXPIRE', KEYS[1], ARGV[3])
end
return 1
"""
