-- For wrk: each request posts one new run.
local sent, prefix = 0, nil

function init(args)
    prefix = args[1]
end

function request()
    sent = sent + 1
    return wrk.format("POST", "/v1/runs", nil, string.format(
        '{"agent": "simulated-%d", "benchmark": "simulated", "task": "t%d", "id": "%s-%d", ' ..
        '"success": %s, "confidence": 0.7, "actions": ["search", "book", "respond"]}',
        sent % 4, sent % 101, prefix, sent, tostring(sent % 3 > 0)))
end
