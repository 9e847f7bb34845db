package dev.bellows.optimizer.store;

import java.io.IOException;
import java.lang.ref.Cleaner;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.util.ThreadUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A file that keeps a stored result from eviction. One that a crash has left runs out. */
final class Lease {
  private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
  private static final String PREFIX = "_lease-";
  private static final Duration RENEWAL = Duration.ofMinutes(1);
  static final Duration LIFETIME = Duration.ofMinutes(15);
  private static final ScheduledExecutorService TIMER =
      ThreadUtils.newDaemonSingleThreadScheduledExecutor("bellows-leases");
  private static final Cleaner CLEANER = Cleaner.create();
  private static final Set<Lease> HELD = ConcurrentHashMap.newKeySet();

  private final FileSystem files;
  private final Path file;

  static {
    var unused =
        TIMER.scheduleWithFixedDelay(
            () -> HELD.forEach(Lease::renew),
            RENEWAL.toSeconds(),
            RENEWAL.toSeconds(),
            TimeUnit.SECONDS);
  }

  Lease(FileSystem files, Path folder) throws IOException {
    this.files = files;
    file = new Path(folder, PREFIX + UUID.randomUUID());
    files.create(file).close();
    HELD.add(this);
  }

  static boolean isLive(FileStatus file) {
    return file.getPath().getName().startsWith(PREFIX) && isRecent(file);
  }

  static boolean isRecent(FileStatus file) {
    return Instant.ofEpochMilli(file.getModificationTime()).plus(LIFETIME).isAfter(Instant.now());
  }

  static void releaseAll() {
    HELD.forEach(Lease::release);
  }

  /** A data frame may be run again for as long as it lives. */
  void keepWhileReachable(Object reader) {
    CLEANER.register(reader, this::release);
  }

  synchronized void release() {
    try {
      if (HELD.remove(this)) {
        files.delete(file, false);
      }
    } catch (IOException e) {
      LOG.debug("The lease {} is left to run out", file, e);
    }
  }

  private synchronized void renew() {
    try {
      if (HELD.contains(this) && files.exists(file)) {
        files.create(file).close();
      }
    } catch (IOException e) {
      LOG.warn("Bellows cannot renew {}: {}", file, e.toString());
    }
  }
}
