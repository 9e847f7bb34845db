package dev.bellows.cli;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import dev.bellows.cli.sql.SqlFailure;
import dev.bellows.lake.IngestException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.parser.ParseException;

/** Finds, in a chain of exceptions, the words that tell the user what to change. */
final class FailureMessage {
  /** The name of a setting, and not of a class in org.apache.spark. */
  private static final Pattern SETTING = Pattern.compile("(?<![\\w.])spark\\.\\w");

  private FailureMessage() {}

  static String of(Throwable failure) {
    if (failure instanceof IngestException) {
      return String.valueOf(failure.getMessage());
    }
    if (failure instanceof SqlFailure) {
      Throwable cause = failure.getCause();
      return failure.getMessage() + (cause == null ? "" : ": " + of(cause));
    }
    List<Throwable> chain = Throwables.getCausalChain(failure);
    Throwable root = chain.get(chain.size() - 1);
    if (root instanceof OutOfMemoryError && !(root instanceof SparkThrowable)) {
      return "out of memory. Ask for fewer rows, or for more heap with BELLOWS_JAVA_OPTS=-Xmx8g.";
    }
    Throwable telling = chain.stream().filter(FailureMessage::isForUsers).findFirst().orElse(root);
    String message = text(telling);
    // Spark says which file it could not read, and only the root cause says why.
    boolean needsCause = message.startsWith("[FAILED_READ_FILE") && !root.equals(telling);
    return needsCause ? message + "\n" + text(root) : message;
  }

  private static boolean isForUsers(Throwable failure) {
    if (failure instanceof SparkThrowable spark && spark.getCondition() != null) {
      return !spark.isInternalError() && !spark.getCondition().startsWith("_LEGACY");
    }
    return failure instanceof IllegalArgumentException
        && SETTING.matcher(String.valueOf(failure.getMessage())).find();
  }

  private static String text(Throwable failure) {
    if (failure instanceof NoSuchFileException missing) {
      return missing.getFile()
          + ": no such file or folder. Check the path; a relative one starts at "
          + Path.of("").toAbsolutePath()
          + ".";
    } else if (failure instanceof AccessDeniedException denied) {
      return denied.getFile() + ": permission denied";
    } else if (failure instanceof FileAlreadyExistsException taken) {
      return taken.getFile() + ": not a folder";
    } else if (failure instanceof ClassNotFoundException) {
      return "no such class: " + failure.getMessage();
    } else if (failure instanceof AnalysisException analysis
        && !(failure instanceof ParseException)) {
      // The full message ends with the whole logical plan.
      String message = analysis.getSimpleMessage().strip();
      return "TABLE_OR_VIEW_NOT_FOUND".equals(analysis.getCondition())
          ? message + "\nTo query Parquet files, name them with --table NAME=PATH or --data DIR."
          : message;
    }
    // Spark copies a failed task's stack trace into the message.
    return Objects.requireNonNullElse(failure.getMessage(), failure.toString())
        .lines()
        .takeWhile(line -> !line.startsWith("\tat "))
        .collect(joining("\n"))
        .strip();
  }
}
