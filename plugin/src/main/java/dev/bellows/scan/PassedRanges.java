package dev.bellows.scan;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The bytes of a local file that have lately passed one kind of check, and have not been written
 * since. Every write moves a file's time of change, which, unlike its time of modification, no
 * program can set back.
 */
final class PassedRanges {
  /** A failing disk changes bytes and no time, so a pass does not last. */
  private static final Duration LIFETIME = Duration.ofMinutes(1);

  /** A file system's clock is coarse: a second write this soon may get the time of the first. */
  static final Duration SETTLING = Duration.ofSeconds(2);

  private static final int MAX_FILES = 10_000;

  private static final LoadingCache<List<Object>, PassedRanges> KNOWN =
      CacheBuilder.newBuilder()
          .maximumSize(MAX_FILES)
          .expireAfterWrite(LIFETIME)
          .build(CacheLoader.from(PassedRanges::new));

  private final RangeSet<Long> passed = TreeRangeSet.create();

  private PassedRanges() {}

  /**
   * @param kind equal for checks that ask the same
   * @param files all that the verdict depends on
   */
  static PassedRanges of(Object kind, Path... files) throws IOException {
    Instant settled = Instant.now().minus(SETTLING);
    List<Object> key = new ArrayList<>(List.of(kind));
    for (Path file : files) {
      if (!file.getFileSystem().supportedFileAttributeViews().contains("unix")) {
        return new PassedRanges();
      }
      Map<String, Object> version =
          Files.readAttributes(file, "unix:dev,ino,size,lastModifiedTime,ctime");
      if (!(version.get("ctime") instanceof FileTime changed
          && changed.toInstant().isBefore(settled))) {
        return new PassedRanges();
      }
      key.addAll(List.of(file, version));
    }
    return KNOWN.getUnchecked(key);
  }

  /** Those of these bytes that still need the check. */
  synchronized RangeSet<Long> missing(RangeSet<Long> bytes) {
    RangeSet<Long> missing = TreeRangeSet.create(bytes);
    missing.removeAll(passed);
    return missing;
  }

  synchronized boolean has(Range<Long> bytes) {
    return passed.encloses(bytes);
  }

  /** The check of these bytes, which notes it here if they pass. */
  FetchOrCheck check(Range<Long> bytes, FetchOrCheck.Action action) {
    return new FetchOrCheck(
        bytes.upperEndpoint() - bytes.lowerEndpoint(),
        () -> {
          action.run();
          add(bytes);
        });
  }

  private synchronized void add(Range<Long> bytes) {
    passed.add(bytes);
  }
}
