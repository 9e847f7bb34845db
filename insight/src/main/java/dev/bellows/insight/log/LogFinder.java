package dev.bellows.insight.log;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/** Turns a file or a folder into logs, by the names that Spark and Databricks give their parts. */
final class LogFinder {
  /** Also ends a cycle of links. */
  private static final int MAX_DEPTH = 8;

  private static final Pattern URL = Pattern.compile("[a-zA-Z][\\w+.-]*:/.*");
  private static final Pattern ROLLED = Pattern.compile("events_(\\d{1,9})_(.+)");
  private static final Pattern CODEC =
      Pattern.compile("\\.(gz|zstd?|lz4|lzf|snappy)(?=$|\\.compact$)");
  private static final Pattern DATED = Pattern.compile("eventlog-\\d{4}-\\d\\d-\\d\\d--.+");

  /** Checksums, and markers that hold no events. */
  private static final Pattern IGNORED =
      Pattern.compile("\\..*|_SUCCESS|appstatus_.*|.*\\.compact\\.inprogress");

  private final FileSystem files;
  private final BiConsumer<String, String> skipped;
  private final List<EventLog> found = new ArrayList<>();

  private LogFinder(FileSystem files, BiConsumer<String, String> skipped) {
    this.files = files;
    this.skipped = skipped;
  }

  static List<EventLog> find(
      String location, Configuration hadoop, BiConsumer<String, String> skipped)
      throws IOException {
    Path path =
        URL.matcher(location).matches() ? new Path(location) : new Path(new File(location).toURI());
    FileSystem files = path.getFileSystem(hadoop);
    // The checksum file of a log that is still being written lags behind it.
    LogFinder finder =
        new LogFinder(files instanceof LocalFileSystem local ? local.getRaw() : files, skipped);
    finder.visit(location, finder.files.getFileStatus(path), 0);
    if (finder.found.isEmpty()) {
      skipped.accept(location, "the folder holds no files");
    }
    return finder.found;
  }

  private void visit(String name, FileStatus entry, int depth) {
    if (!entry.isDirectory()) {
      found.add(new EventLog(name, files, List.of(entry.getPath()), List.of()));
    } else if (depth > MAX_DEPTH) {
      skipped.accept(name, "it is more than " + MAX_DEPTH + " folders deep");
    } else {
      try {
        visitFolder(name, files.listStatus(entry.getPath()), depth);
      } catch (IOException | RuntimeException e) {
        skipped.accept(name, String.valueOf(e.getMessage()));
      }
    }
  }

  private void visitFolder(String name, FileStatus[] entries, int depth) {
    Arrays.sort(entries);
    Map<String, List<Path>> rolled = new TreeMap<>();
    List<Path> dated = new ArrayList<>();
    Set<String> parts = new HashSet<>();
    for (FileStatus entry : entries) {
      String child = entry.getPath().getName();
      String part = CODEC.matcher(child).replaceFirst("");
      boolean isRolled = ROLLED.matcher(part).matches();
      if (IGNORED.matcher(child).matches()) {
        continue;
      }
      if (!entry.isFile()
          || !(isRolled || part.equals("eventlog") || DATED.matcher(part).matches())) {
        visit(name + (name.endsWith("/") ? "" : "/") + child, entry, depth + 1);
      } else if (parts.add(part)) {
        // Otherwise it is a part that lies beside its unpacked copy.
        (isRolled ? rolled.computeIfAbsent(application(part), unused -> new ArrayList<>()) : dated)
            .add(entry.getPath());
      }
    }
    rolled.values().forEach(ofOne -> found.add(rolling(name, ofOne)));
    if (!dated.isEmpty()) {
      // The part with no date is the newest.
      dated.sort(Comparator.comparing(part -> part.getName().equals("eventlog")));
      found.add(new EventLog(name, files, dated, List.of()));
    }
  }

  private EventLog rolling(String name, List<Path> all) {
    all.sort(Comparator.comparingInt(LogFinder::number).thenComparing(LogFinder::isCompact));
    // A compacted part replaces all before it.
    int first = IntStream.range(0, all.size()).filter(i -> isCompact(all.get(i))).max().orElse(0);
    List<Path> parts = all.subList(first, all.size());
    List<String> gaps = new ArrayList<>();
    int expected = 1;
    for (Path part : parts) {
      if (isCompact(part)) {
        gaps.add("the History Server has compacted it, which drops finished jobs");
      } else if (number(part) > expected) {
        gaps.add("part " + expected + " is missing");
      }
      expected = number(part) + 1;
    }
    return new EventLog(name, files, parts, gaps);
  }

  private static int number(Path part) {
    return Integer.parseInt(ROLLED.matcher(part.getName()).replaceFirst("$1"));
  }

  private static String application(String part) {
    return ROLLED.matcher(part).replaceFirst("$2").replaceFirst("\\.compact$", "");
  }

  private static boolean isCompact(Path part) {
    return part.getName().endsWith(".compact");
  }
}
