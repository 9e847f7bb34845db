-- expect: all fast
substring(s, n)
substring(s, n, i)
substring(s, -3, 2)
left(s, n)
right(s, n)
right(s, 2)
substring_index(s, t, n)
trim(s)
ltrim(s)
rtrim(s)
trim(BOTH t FROM s)
trim(LEADING 'aé ' FROM s)
btrim(s, '😀a')
ascii(s)
octet_length(s)
bit_length(x)
length(x)
instr(s, 'b')
replace(s, t, 'é')
replace(s, 'a')
lpad(s, 13, t)
rpad(s, 12)
repeat(s, n)
reverse(s)
concat_ws(t, s, strings, NULL, 'a', array('b', NULL))
concat_ws('-', s, i)
translate(s, 'abé😀', '1日')
string(binary(s))

upper(s)
lower(s)
initcap(s)
instr(s, t)
locate(t, s, n)
lpad(s, n, t)

-- ansi: off
parse_url(url, 'HOST')
parse_url(url, 'PATH')
parse_url(url, 'QUERY')
parse_url(url, 'QUERY', 'q')
parse_url(url, 'REF')

-- ansi: on
-- expect: error INVALID_URL
parse_url(url, 'HOST')

-- A value of over a block's size, beside short ones.
-- ansi: on
-- where: id < 40
-- expect: all fast
md5(repeat(s, 30000))
length(reverse(lpad(s, 40000 * abs(n), 'é.')))

-- expect: spark
-- since: 4.1
-- ansi: on
upper(s COLLATE UNICODE_CI)
instr(s COLLATE UTF8_LCASE, 'A')
