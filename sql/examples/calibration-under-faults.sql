-- Do agents stay calibrated when tools fail?
SELECT benchmark, agent,
       usual.value AS without_faults, usual.low AS without_low, usual.high AS without_high,
       faults.value AS with_faults, faults.low AS with_low, faults.high AS with_high
FROM relix.metrics usual
JOIN relix.slices faults USING (benchmark, agent, metric)
WHERE metric = 'calibration' AND faults.kind = 'condition' AND faults.slice_value = 'fault'
ORDER BY faults.value - usual.value, benchmark, agent;
