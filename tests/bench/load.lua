-- For wrk: each request is another player's, with a token from the file that is the first argument.

local requests, sent = {}, 0

function init(arguments)
  for token in io.lines(arguments[1]) do
    local headers = {Authorization = "Bearer " .. arguments[2], ["X-Session-Token"] = token}
    requests[#requests + 1] = wrk.format(arguments[3], nil, headers, arguments[4])
  end
end

function request()
  sent = sent + 1
  return requests[(sent - 1) % #requests + 1]
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format('{"requests":%d,"rate":%f,"p99":%f,"errors":%d}', summary.requests, summary.requests / summary.duration * 1e6,
    latency:percentile(99) / 1e3, errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
