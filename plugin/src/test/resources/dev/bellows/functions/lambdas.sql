-- expect: all fast
transform(ints, x -> x % 7 + n)
transform(ints, (x, at) -> at)
transform(ints, x -> m * 2)
transform(ints, x -> named_struct('a', d * -0D, 'b', d * 0D))
transform(pairs, p -> p.s)
transform(pairs, (p, at) -> if(p IS NULL, NULL, named_struct('n', p.n + at, 's', md5(p.s))))
transform(array(ints, array(n)), a -> transform(a, (x, at) -> x % 5 + at + size(a) + n))
transform(ints, (x, at) -> get(strings, at))
transform(array(ints, NULL), a -> array_max(a))
transform(array(x, NULL), b -> b)
filter(strings, x -> x <> t)
filter(pairs, (p, at) -> at = 0 OR p.n > 1)
filter(ints, x -> z)
exists(ints, x -> x > n)
exists(reverse(strings), x -> x = t)
exists(array(1, 2, NULL), x -> x = n)
forall(ints, x -> x > n)
forall(pairs, p -> p.s IS NOT NULL)
aggregate(ints, 0L, (total, x) -> total + x)
aggregate(pairs, n, (total, p) -> p.n * 2 + total)
aggregate(array(d, 0.1D, -0D), -0D, (total, x) -> total + x)
aggregate(ints, l % 9, (total, x) -> total + x, total -> coalesce(total, 7) * 2)
aggregate(reverse(ints), 0D, (total, x) -> total + x, total -> total IS NULL)
zip_with(ints, strings, (a, b) -> named_struct('a', a, 'b', b))
zip_with(ints, pairs, (a, p) -> coalesce(a, p.n))

-- Spark's code is in the plan of these, for the rows whose arrays are long.
-- expect: spark
transform(strings, x -> x || s)
transform(reverse(ints), x -> size(filter(ints, y -> y > x)))
transform(ints, x -> array_position(ints, x))
aggregate(ints, n, (best, x) -> greatest(best, x))
aggregate(strings, s, (text, x) -> coalesce(x, '-') || text, text -> length(text))
aggregate(reverse(pairs), named_struct('n', 0, 'd', -0D), (a, p) -> named_struct('n', a.n + 1, 'd', a.d * p.n), a -> a.d * a.n)
aggregate(array(m, m), CAST(0 AS DECIMAL(30, 2)), (total, x) -> CAST(total + x AS DECIMAL(30, 2)))
aggregate(ints, array(0), (all, x) -> all || array(x))
transform(ints, x -> if(x > 0, strings, NULL))
transform(strings, x -> soundex(x))
array_sort(ints, (a, b) -> if(a <=> b, 0, if(a IS NULL OR a > b, -1, 1)))

-- The elements fill many vectors, and some arrays are longer than one.
-- from: SELECT id, id % 5 k, repeat('x', id % 40) s, transform(sequence(1, if(id % 997 = 0, 5000, 1 + id % 9)), x -> nullif(pmod(hash(x, id), 40), 7)) a FROM range(3000)
-- ansi: on
-- expect: spark
hash(transform(a, (x, at) -> x * k + at))
hash(transform(a, x -> s || CAST(x AS STRING)))
hash(filter(transform(a, x -> struct(x, md5(CAST(x AS STRING)))), (e, at) -> e.x % 2 = at % 2))
hash(transform(slice(a, 1, 20), x -> filter(a, y -> y > x + 35)))
hash(transform(a, (x, at) -> a[size(a) - 1 - at]))
exists(a, x -> x = k)
forall(a, x -> x > k)
aggregate(a, k, (h, x) -> (h * 31 + coalesce(x, k)) % 1000003)
aggregate(a, '', (h, x) -> if(x > 20, md5(h), h))
aggregate(array_compact(a), 0D, (total, x) -> total + x / 3)

-- ansi: off
aggregate(ints, i, (total, x) -> total + x)
aggregate(array(l, l), 0L, (total, x) -> total + x)

-- An overflow midway counts, though the sum would fit.
-- ansi: on
-- expect: error ARITHMETIC_OVERFLOW
-- where: n = 1 AND ints[0] > 3 AND size(ints) = 3
-- from: SELECT 1L id, 1 n, array(2147483647, -2147483648, 0) ints
aggregate(ints, n, (total, x) -> total + x)
transform(ints, x -> x + n)

-- So does one before a null.
-- ansi: on
-- expect: error ARITHMETIC_OVERFLOW
aggregate(array(i, 1, NULL), 0, (total, x) -> total + x)

-- The engine would hold the elements of a long constant for each of 2,048 rows.
-- ansi: on
-- expect: spark
-- where: id < 9
aggregate(sequence(1, 9000), 0L, (total, x) -> total + x * id)

-- ansi: on
-- expect: spark
-- where: id < 9
exists(if(z, sequence(1, 9000), ints), x -> x = n)
