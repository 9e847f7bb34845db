-- expect: all fast
map('a', s, 'b', t)
map(id, ints, -1L, NULL)
map_keys(dict)
map_values(dict)
map_entries(dict)
map_contains_key(dict, t)
map_from_arrays(map_keys(dict), map_values(dict))
map_from_entries(array(if(z, NULL, struct(id, s)), struct(-1L AS id, t AS s)))
map_concat(dict, map('another', n))
dict[t]
element_at(dict, s)
map(0D, 'zero', double('nan'), 'not a number')[d]
map(1, 'a', 2, 'b', 3, 'c', 4, 'd', 5, NULL, 6, 'f', 7, 'g', 8, 'h', 12, 'l')[n]
size(map('a', s))
coalesce(dict, map('a', 1))
map_filter(dict, (k, v) -> v > n OR k = t)
transform_values(dict, (k, v) -> length(k) + v % 7)
transform_keys(dict, (k, v) -> k || 'x')

-- set: spark.sql.mapKeyDedupPolicy=LAST_WIN
-- where: t IS NOT NULL AND d IS NOT NULL
map('a', 1, t, 2)
map(0D, 1, d, 2)
map_concat(dict, map(t, n))
transform_keys(dict, (k, v) -> length(k))
str_to_map(s)
str_to_map(url, '&', '=')
str_to_map(s, 'ab', ' ')

-- ansi: off
-- expect: error DUPLICATED_MAP_KEY
-- where: t IS NOT NULL
map('a', 1, t, 2)
str_to_map(s, ',', ':')

-- ansi: off
-- expect: error NULL_MAP_KEY
map(t, 2)

-- ansi: off
-- expect: spark
-- set: spark.sql.mapKeyDedupPolicy=LAST_WIN
str_to_map(s, '[ ,]', ':')
