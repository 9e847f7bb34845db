-- ansi: on
ts - ntz > INTERVAL 30 MINUTES
ts - ntz <=> n * INTERVAL 1 DAY
n * INTERVAL 1 DAY IN (INTERVAL 1 DAY, INTERVAL -2 DAYS, NULL)
greatest(ts - ntz, INTERVAL 0 SECONDS)

-- A list of over 16 goes to the kernel, as does any set of floating-point numbers.
i IN (0, 1, 3, 4, 5, 6, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, -2147483648)
l NOT IN (0, -3, 3, 4, 5, 6, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 5000000000, NULL)
y IN (0Y, -1Y, 3Y, 4Y, 5Y, 6Y, 8Y, 9Y, 10Y, 11Y, 12Y, 13Y, 14Y, 15Y, 16Y, 17Y, -128Y)
m IN (0, 0.05, -0.5, 4, 5, 6, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18)
w IN (1.5, 123456789012345678.5, 3, 4, 5, 6, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18)
d IN (0D, -1.5D, double('NaN'), 4D, 5D, 6D, 8D, 9D, 10D, 11D, 12D)
f IN (-0.0F, -1.5F, 0.1F, 4F, 5F, 6F, 8F, 9F, 10F, 11F, 12F)
s IN ('', 'a', 'é', 'thirteen byte', '5', '6', '7', '8', '9', '10', '11', '12', '13', '14', '15', '16', '17')
x IN (X'', X'FF', X'03', X'04', X'05', X'06', X'07', X'08', X'09', X'10', X'11', X'12', X'13', X'14', X'15', X'16', X'17')
