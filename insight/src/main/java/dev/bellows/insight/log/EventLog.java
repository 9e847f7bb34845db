package dev.bellows.insight.log;

import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * The files of one application's log.
 *
 * @param parts in the order in which they were written
 * @param gaps what the names of the files show to be missing
 */
record EventLog(String name, FileSystem files, List<Path> parts, List<String> gaps) {}
