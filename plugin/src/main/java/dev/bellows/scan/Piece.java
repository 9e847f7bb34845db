package dev.bellows.scan;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** The row groups of a file whose middles lie in a range of bytes, which is how Spark splits. */
record Piece<F>(F file, long start, long length) implements Serializable {
  /** Runs of equal bytes, which together cover the pieces once. */
  static <F> List<List<Piece<F>>> shares(List<Piece<F>> pieces, int count) {
    long size = pieces.stream().mapToLong(Piece::length).sum() / count + 1;
    List<List<Piece<F>>> shares = new ArrayList<>();
    for (int share = 0; share < count; share++) {
      shares.add(between(pieces, size * share, size * (share + 1)));
    }
    return shares;
  }

  private static <F> List<Piece<F>> between(List<Piece<F>> pieces, long first, long last) {
    List<Piece<F>> run = new ArrayList<>();
    long offset = 0;
    for (Piece<F> piece : pieces) {
      long start = Math.max(0, first - offset);
      long end = Math.min(piece.length(), last - offset);
      if (start < end) {
        run.add(new Piece<>(piece.file(), piece.start() + start, end - start));
      }
      offset += piece.length();
    }
    return run;
  }
}
