-- expect: all fast
md5(s)
md5(x)
md5(md5(s) || t)
