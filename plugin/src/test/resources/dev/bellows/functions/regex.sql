-- expect: all fast
s RLIKE '^a.?$'
s RLIKE '(?i)HELLO|é'
url RLIKE 'utm_source=[a-z]+(#|$)'
regexp_extract(s, '(\\pL+) (\\w+)', 2)
regexp_extract(url, '^(https?)://([^/:]+)(:\\d+)?', 3)
regexp_extract_all(s, '([a-z])\\d+', 1)
regexp_replace(s, '\\s+', '_')
regexp_replace(s, '([a-z])(\\d+)', '$2\\$$1')
split(s, ',')
split(s, '[ ,.]+', 3)
split(s, ',')[0]
try_element_at(split(s, ' '), 2)
try_element_at(split(s, ' '), -1)
split_part(s, '.', 2)
split_part(s, 'ab', -1)
regexp_substr(s, '\\d+')

-- ansi: off
s RLIKE '\\bb'
regexp_replace(s, 'a*', '-')
regexp_instr(s, 'x|b')
split(s, '(?<=a)')
split(s, ',')[3]

-- ansi: on
-- expect: error INVALID_ARRAY_INDEX
split(s, ',')[3]

-- ansi: on
-- expect: error INVALID_PARAMETER_VALUE
regexp_extract(s, 'a', 1)

-- ansi: on
-- expect: spark
s RLIKE t
regexp_replace(s, '(.)\\1', '$1')
split(s, '')
split_part(s, t, 1)

-- A term that can fail sees only the rows that the earlier ones leave.
-- set: spark.sql.subexpressionElimination.enabled=false
-- ansi: on
-- expect: all fast
s RLIKE ',' AND split(s, ',')[1] = 'b'
z AND NOT s RLIKE '^[^,]*\\z' AND split(s, ',')[1] RLIKE 'b' AND id > 3
NOT contains(s, ',') OR split(s, ',')[1] = 'b' OR split(s, ', ?')[1] = ''
IF(s RLIKE ',', split(s, ',')[1], t)
