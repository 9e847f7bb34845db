package dev.bellows.scan;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** The row groups of a file whose middles lie in a range of bytes, which is how Spark splits. */
record FileRange<F>(F file, long start, long length) implements Serializable {
  /** Runs of equal bytes, which together cover the ranges once. */
  static <F> List<List<FileRange<F>>> shares(List<FileRange<F>> ranges, int count) {
    long size = ranges.stream().mapToLong(FileRange::length).sum() / count + 1;
    List<List<FileRange<F>>> shares = new ArrayList<>();
    for (int share = 0; share < count; share++) {
      shares.add(between(ranges, size * share, size * (share + 1)));
    }
    return shares;
  }

  private static <F> List<FileRange<F>> between(List<FileRange<F>> ranges, long first, long last) {
    List<FileRange<F>> run = new ArrayList<>();
    long offset = 0;
    for (FileRange<F> range : ranges) {
      long start = Math.max(0, first - offset);
      long end = Math.min(range.length(), last - offset);
      if (start < end) {
        run.add(new FileRange<>(range.file(), range.start() + start, end - start));
      }
      offset += range.length();
    }
    return run;
  }
}
