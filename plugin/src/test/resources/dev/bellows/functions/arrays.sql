-- expect: all fast
concat(strings, array(s, t), strings)
concat(pairs, array(pair))
flatten(array(ints, array(i, n)))
slice(strings, -2, 5)
slice(pairs, 2, 2147483647)
reverse(array(w, NULL, m))
array_repeat(pair, n)
array_remove(array(d, 0D, NULL, double('nan')), d)
array_prepend(strings, s)
array_compact(pairs)
arrays_zip(ints, strings, pairs)
arrays_zip(ints, strings).strings
sort_array(array(s, t, url), false)
sort_array(array(m, NULL, -m))
array_sort(pairs)
array_sort(array(1L, 0L, coalesce(l, 0L)))
array_distinct(array(x, NULL, x, X'61'))
array_union(pairs, array(pair))
array_intersect(strings, array(t, NULL, 'a'))
array_except(ints, array(i))
arrays_overlap(ints, array(i, n))
array_join(strings, t, s)
array_join(strings, ', ')
array_contains(strings, t)
array_contains(array(d, 1D), 0D)
array_contains(array(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, NULL), n)
array_position(array(1, 5, 3, 4, 5, 6, 7, 8, 9, 10, 1), n)
array_position(pairs, pair)
array_min(array(d, 0D, -d))
array_max(array(f, 0F, NULL))
array_max(pairs).s
sequence(n, 3)
sequence(y, y)
sequence(dt, date_add(dt, n))
sequence(dt, date_add(dt, 20), INTERVAL 7 DAYS)
get(strings, n)
get(ints, i)
get(reverse(pairs), n)
size(reverse(ints))
coalesce(ints, array(1, NULL))
coalesce(array(d), array(-0D))
if(z, pairs, array(named_struct('n', 1, 's', 'a')))
CAST(ints AS ARRAY<DOUBLE>)
CAST(pairs AS ARRAY<STRUCT<a: INT, b: STRING>>)
CAST(pair AS STRUCT<a: INT, b: STRING>).b

-- ansi: off
-- where: n <> 0
element_at(strings, n)
element_at(reverse(strings), n)
ints[n]
ints[l]
reverse(ints)[l]
array_insert(ints, n, i)
sort_array(array(d, 0D, -d))
array_distinct(array(d, 0D, double(f)))
array_union(array(array(f)), array(array(0F)))

-- Only the rows that reach an index are held to it.
-- ansi: on
-- expect: all fast
CASE WHEN n BETWEEN 0 AND size(ints) - 1 THEN ints[n] END
CASE WHEN n <> 0 AND abs(n) <= size(strings) THEN element_at(strings, n) END
CASE WHEN size(ints) > 1 THEN reverse(ints)[1] END
CASE WHEN ints IS NULL THEN element_at(ints, n) + ints[n] END

-- ansi: on
-- expect: error INVALID_ARRAY_INDEX
-- where: n < 0
ints[n]
reverse(ints)[n]

-- ansi: on
-- expect: error INVALID_ARRAY_INDEX_IN_ELEMENT_AT
-- where: n = -20
element_at(ints, n)

-- ansi: off
-- expect: error INVALID_INDEX_OF_ZERO
element_at(ints, n)
element_at(reverse(ints), n)
