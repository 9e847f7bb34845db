-- The engine's arithmetic where the offset is fixed, and kernels elsewhere.
-- ansi: on
-- zones: UTC, -03:25:21, America/Los_Angeles
-- expect: all fast
hour(ts)
minute(ts)
second(ts)
hour(ntz)
date_trunc('millisecond', ts)
date_trunc('minute', ts)
date_trunc('hour', ts)
date_trunc('day', ts)
date_trunc('week', ts)
date_trunc('quarter', ts)
to_date(ts)
to_date(ntz)
year(ts)
CAST(dt AS TIMESTAMP)
CAST(dt AS TIMESTAMP_NTZ)
CAST(ts AS TIMESTAMP_NTZ)
CAST(ntz AS TIMESTAMP)
CAST(ts AS BIGINT)
ts + INTERVAL '1 1' DAY TO HOUR
ntz - INTERVAL 90 MINUTES
ts - n * INTERVAL 1 DAY
ts - INTERVAL 1 MONTH
CAST(ts - CAST(dt AS TIMESTAMP) AS BIGINT)
to_date(ts, 'yyyy-MM-dd')

-- ansi: off
-- expect: all fast
dayofweek(dt)
weekday(dt)
dayofyear(dt)
date_sub(dt, n)
date_sub(dt, y)
unix_date(dt)
date_from_unix_date(h)
unix_seconds(ts)
unix_millis(ts)
unix_micros(ts)
timestamp_seconds(i)
timestamp_millis(i)
timestamp_micros(i)
dt + INTERVAL 1 YEAR
CAST(dt - DATE '2000-01-01' AS INT)
CAST(n * INTERVAL '1:30' HOUR TO MINUTE AS INT)
dt - n * INTERVAL 1 MONTH
dt - (dt - DATE '2000-01-01')
from_utc_timestamp(ts, 'Europe/Berlin')
to_utc_timestamp(ts, if(z, 'Asia/Tokyo', 'EST'))

-- Times of every magnitude, on both sides of 1970.
-- ansi: off
-- zones: +05:45
-- from: SELECT id, shiftright(xxhash64(id), int(2 + id % 50)) AS micros FROM range(3000)
-- expect: all fast
hour(timestamp_micros(micros))
second(timestamp_micros(micros))
date_trunc('week', timestamp_micros(micros))
date_trunc('hour', timestamp_micros(micros))
dayofweek(timestamp_micros(micros))
dayofyear(timestamp_micros(micros))
unix_millis(timestamp_micros(micros))
CAST(to_date(timestamp_micros(micros)) AS TIMESTAMP)
window(timestamp_micros(micros), '7 minutes', '7 minutes', '1 second')

-- This cast saturates, and the engine takes the greatest timestamp for infinity.
-- ansi: off
unix_micros(CAST(l AS TIMESTAMP))

-- ansi: off
-- set: spark.sql.legacy.timeParserPolicy=CORRECTED
to_timestamp(datetime)
to_date(datetime)
to_timestamp_ntz(datetime)
to_date(datetime, 'dd/MM/yyyy')
coalesce(try_to_timestamp(datetime, 'dd/MM/yyyy'), try_to_timestamp(datetime, 'yyyy-MM-dd'))
unix_timestamp(datetime)
date_format(dt, 'yyyyMMdd')
date_format(ts, "yyyy-MM-dd'T'HH:mm:ss.SSSXXX")
from_unixtime(i, 'MMMM d, yyyy')

-- since: 4.0
-- ansi: on
-- expect: all fast
dayname(dt)
monthname(dt)

-- ansi: on
-- expect: error CANNOT_PARSE_TIMESTAMP
-- set: spark.sql.legacy.timeParserPolicy=CORRECTED
to_timestamp(t, 'yyyy-MM-dd')

-- ansi: off
-- where: datetime = '2024-1-5'
-- set: spark.sql.legacy.timeParserPolicy=EXCEPTION
-- expect: error INCONSISTENT_BEHAVIOR_CROSS_VERSION.PARSE_DATETIME_BY_NEW_PARSER
to_date(datetime, 'yyyy-MM-dd')

-- ansi: on
-- expect: spark
date_format(ts, 'G zzz')

-- expect: all fast
window(ts, '15 minutes')

-- ansi: off
-- expect: all fast
window(ntz, '1 day', '7 hours', '-5 minutes')
