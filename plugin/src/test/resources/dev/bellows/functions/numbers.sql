-- ansi: off
CAST(numeral AS TINYINT)
try_cast(numeral AS INT)
CAST(numeral AS DECIMAL(38, 18))
CAST(numeral AS FLOAT)
CAST(numeral AS BOOLEAN)
try_cast(l AS INT)
try_cast(w AS DECIMAL(10, 1))
CAST(d AS DECIMAL(9, 2))
CAST(f AS INT)
CAST(w AS STRING)
try_add(i, n)
try_multiply(l, n)
pmod(i, n)
round(d, 2)
bround(f)
floor(d)
ceil(m)

-- ansi: on
-- expect: all fast
try_cast(i AS BIGINT)
try_cast(i AS STRING)
try_cast(m AS DOUBLE)
try_cast(h AS DECIMAL(10, 2))
try_add(d, d)
try_add(m, m)
try_multiply(m, m)
CAST(d AS BOOLEAN)
CAST(f AS BOOLEAN)
CAST(y AS BOOLEAN)
CAST(w AS BOOLEAN)
CAST(z AS DOUBLE)
CAST(z AS STRING)
isnan(f)
nanvl(d, n)
cos(d)
cot(d)
asin(d)
acos(d)
atan(d)
cosh(d)
degrees(d)
radians(d)
rint(d)
sign(d)
ln(d)
pow(d, n)

-- ansi: on
-- expect: error CAST_INVALID_INPUT
CAST(t AS INT)
CAST(t AS DATE)

-- ansi: on
-- where: d > 1e10
-- expect: error NUMERIC_VALUE_OUT_OF_RANGE
CAST(d AS DECIMAL(9, 2))
