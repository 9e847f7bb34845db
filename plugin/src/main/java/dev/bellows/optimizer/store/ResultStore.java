package dev.bellows.optimizer.store;

import com.google.common.hash.Hashing;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * One user's stored results. Each is a folder of its own, {@code <key>-<random>}, so two writers
 * never meet. It counts only once its manifest, which is written last, lists the files that are
 * there.
 */
final class ResultStore {
  private static final String FORMAT = "v1";
  private static final String DATA = "data";
  private static final String MANIFEST = "_manifest";

  /** Its time is that of the last use. */
  private static final String USED = "_used";

  private static final Pattern RESULT_NAME = Pattern.compile("\\p{XDigit}{64}-[\\p{XDigit}-]{36}");

  /** A result that is safe to read until its lease is released. */
  record Held(Path folder, Lease lease) {
    Path data() {
      return new Path(folder, DATA);
    }
  }

  private record Result(Path folder, long bytes, long used) {}

  private final FileSystem files;
  private final Path root;

  ResultStore(String location, String user, Configuration hadoop) throws IOException {
    Path base = new Path(location, FORMAT);
    files = base.getFileSystem(hadoop);
    root =
        files.makeQualified(
            new Path(base, Hashing.sha256().hashString(user, StandardCharsets.UTF_8).toString()));
  }

  Path folderOf(String key) {
    return new Path(root, key);
  }

  Optional<Held> find(String key) throws IOException {
    for (FileStatus folder : results()) {
      if (folder.getPath().getName().startsWith(key)) {
        // An evictor removes the manifest before it looks for leases, so one of the two sees the
        // other.
        Held held = new Held(folder.getPath(), new Lease(files, folder.getPath()));
        if (isComplete(held.folder())) {
          files.create(new Path(held.folder(), USED)).close();
          return Optional.of(held);
        }
        held.lease().release();
      }
    }
    return Optional.empty();
  }

  /** A new folder, whose data the caller writes and then publishes or discards. */
  Held begin(String key) throws IOException {
    if (!files.exists(root)) {
      files.mkdirs(root);
      files.setPermission(root, new FsPermission(FsAction.ALL, FsAction.NONE, FsAction.NONE));
    }
    Path folder = new Path(root, key + "-" + UUID.randomUUID());
    return new Held(folder, new Lease(files, folder));
  }

  /** Evicts the results that were used longest ago to make room. False if there is none to make. */
  boolean publish(Held written, long maxBytes) throws IOException {
    long room = maxBytes - bytes(written.folder());
    if (room < 0 || !shrinkTo(room, written.folder())) {
      return false;
    }
    files.create(new Path(written.folder(), USED)).close();
    writeManifest(written.folder(), listing(written.folder()));
    return true;
  }

  void discard(Held written) throws IOException {
    written.lease().release();
    files.delete(written.folder(), true);
  }

  private boolean shrinkTo(long room, Path spared) throws IOException {
    List<Result> others = new ArrayList<>();
    for (FileStatus folder : results()) {
      Path path = folder.getPath();
      if (isComplete(path)) {
        others.add(
            new Result(
                path,
                bytes(path),
                children(path).stream()
                    .filter(file -> file.getPath().getName().equals(USED))
                    .mapToLong(FileStatus::getModificationTime)
                    .sum()));
      } else if (!path.equals(spared) && !isLeased(path) && !Lease.isRecent(folder)) {
        files.delete(path, true);
      }
    }
    others.sort(Comparator.comparingLong(Result::used));
    long total = others.stream().mapToLong(Result::bytes).sum();
    for (Result result : others) {
      total -= total > room && evict(result.folder()) ? result.bytes() : 0;
    }
    return total <= room;
  }

  private boolean evict(Path folder) throws IOException {
    if (isLeased(folder)) {
      return false;
    }
    files.delete(new Path(folder, MANIFEST), false);
    // Without its manifest, a result that was leased just now is cleared away later.
    return !isLeased(folder) && files.delete(folder, true);
  }

  private boolean isLeased(Path folder) throws IOException {
    return children(folder).stream().anyMatch(Lease::isLive);
  }

  private boolean isComplete(Path folder) throws IOException {
    try (InputStream manifest = files.open(new Path(folder, MANIFEST))) {
      return Arrays.equals(manifest.readAllBytes(), listing(folder));
    } catch (FileNotFoundException | ChecksumException | EOFException e) {
      return false;
    }
  }

  private void writeManifest(Path folder, byte[] listing) throws IOException {
    try (OutputStream manifest = files.create(new Path(folder, MANIFEST))) {
      manifest.write(listing);
    }
  }

  private byte[] listing(Path folder) throws IOException {
    return children(new Path(folder, DATA)).stream()
        .sorted()
        .map(
            file ->
                file.getPath().getName()
                    + " "
                    + file.getLen()
                    + " "
                    + file.getModificationTime()
                    + "\n")
        .collect(Collectors.joining("", "", "end\n"))
        .getBytes(StandardCharsets.UTF_8);
  }

  private long bytes(Path folder) throws IOException {
    return children(new Path(folder, DATA)).stream().mapToLong(FileStatus::getLen).sum();
  }

  private List<FileStatus> results() throws IOException {
    return children(root).stream()
        .filter(folder -> RESULT_NAME.matcher(folder.getPath().getName()).matches())
        .toList();
  }

  /** Another application may remove a folder at any time. */
  private List<FileStatus> children(Path folder) throws IOException {
    try {
      return List.of(files.listStatus(folder));
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }
}
