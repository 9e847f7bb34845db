-- expect: all fast
md5(s)
md5(x)
md5(md5(s) || t)
sha1(s)
sha2(s, 0)
sha2(x, 224)
sha2(s, 384)
sha2(s, 512)
crc32(s)
crc32(x)
hash(z, y, h, i, l, f, d, m, w, s, x, dt, ts, ntz)
xxhash64(z, y, h, i, l, f, d, m, w, s, x, dt, ts, ntz)
hash(ints, strings, pair, pairs, 'a', 1.5, array(1, NULL), named_struct('a', 1))
xxhash64(ints, strings, pair, pairs)
base64(x)
base64(repeat(s, 9))
unbase64(base64(repeat(s, 9)))
hex(s)
hex(x)
hex(l)
hex(i)
unhex(hex(x))

-- set: spark.sql.chunkBase64String.enabled=false
-- set: spark.sql.legacy.allowHashOnMapType=true
-- ansi: off
base64(repeat(s, 9))
hash(dict)
unhex(s)

-- expect: spark
sha2(s, n)

-- expect: spark
-- since: 4.1
hash(s COLLATE UTF8_LCASE)
