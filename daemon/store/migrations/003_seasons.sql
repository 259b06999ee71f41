-- Format 1 did not note which end of a season it awaited. `format` is still the old one here.
UPDATE seasons SET rules = '{"end_unknown":true}'
WHERE ended_at IS NULL AND (SELECT format FROM kitqueue) = 1;
