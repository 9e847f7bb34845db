-- ansi: on
get_json_object(json, '$.id')
get_json_object(json, '$.user.city')
get_json_object(json, '$.tags[*]')
get_json_object(get_json_object(json, '$.user'), '$.id')
json_array_length(json)
json_object_keys(json)
from_json(json, 'id INT, name STRING, price DECIMAL(5, 1), tags ARRAY<STRING>, user STRUCT<id: LONG, city: STRING>')
from_json(json, 'id INT, bad STRING', map('columnNameOfCorruptRecord', 'bad'))
from_json(json, 'MAP<STRING, STRING>')
from_json(json, 'ARRAY<STRUCT<id: INT>>')
from_json(json, 'id INT, price DOUBLE').price

-- ansi: on
-- zones: UTC, America/Los_Angeles
to_json(pair)
to_json(pairs, map('ignoreNullFields', 'false'))
to_json(dict)
to_json(from_json(json, 'id INT, tags ARRAY<STRING>'))
to_json(struct(z, y, l, f, d, m, w, s, x))
to_json(struct(dt, ts, ntz))

-- ansi: on
-- expect: all fast
json_tuple(concat('{"n":', id, ',"s":"x"}'), 's')

-- ansi: on
-- expect: spark
get_json_object(json, s)
get_json_object(json, '$.*')
to_json(pair, map('pretty', 'true'))

-- ansi: on
-- expect: error CANNOT_PARSE_JSON_FIELD
from_json(concat('{"id":"', id, '"}'), 'id INT', map('mode', 'FAILFAST'))

-- since: 4.0
variant_get(try_parse_json(json), '$.user.city', 'string')
try_variant_get(try_parse_json(json), '$.id', 'int')
try_cast(variant_get(try_parse_json(json), '$.price') AS DOUBLE)

-- since: 4.0
-- ansi: on
-- expect: error MALFORMED_RECORD_IN_PARSING
variant_get(parse_json(json), '$.name', 'string')

-- since: 4.0
-- ansi: off
-- expect: error INVALID_VARIANT_CAST
variant_get(try_parse_json(json), '$.name', 'int')
