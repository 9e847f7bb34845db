package dev.bellows.conformance.sqltests;

import dev.bellows.conformance.NativeShare;
import dev.bellows.conformance.sqltests.Result.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The figures of a run.
 *
 * @param allowed the cause of each allowed difference, by its statement's id
 */
record Report(List<Result> results, Map<String, String> allowed) {
  private static final int REASONS = 40;

  /** Each with its file and query. */
  List<String> unexplained() {
    return results.stream()
        .filter(result -> result.difference().isPresent() && cause(result).isEmpty())
        .map(
            result ->
                "-- %s\n%s;\n%s\n".formatted(result.id(), result.sql(), result.difference().get()))
        .toList();
  }

  NativeShare share() {
    return share(results);
  }

  String text() {
    StringBuilder text = new StringBuilder();
    text.append("%d statements\n".formatted(results.size()));
    for (Kind kind : Kind.values()) {
      List<Result> ofKind = results.stream().filter(result -> result.kind() == kind).toList();
      long different = ofKind.stream().filter(result -> result.difference().isPresent()).count();
      text.append("%6d  %s".formatted(ofKind.size(), kind.description()));
      if (kind == Kind.REJECTED || kind == Kind.COMPARED) {
        text.append(": %d match, %d differ".formatted(ofKind.size() - different, different));
      }
      text.append('\n');
    }
    text.append("\nQueries that read Parquet and succeed on Spark: %s\n".formatted(share()));
    results.stream()
        .collect(Collectors.groupingBy(Report::folder, TreeMap::new, Collectors.toList()))
        .forEach((folder, some) -> text.append("  %-14s%s\n".formatted(folder, share(some))));
    text.append("\nCommonest reasons to stay on Spark, in queries:\n")
        .append(share().reasons(REASONS));
    text.append("\nAllowed differences:\n");
    for (Result result : results) {
      cause(result).ifPresent(cause -> text.append("  %s  %s\n".formatted(result.id(), cause)));
    }
    text.append("\nOther differences: %d\n".formatted(unexplained().size()));
    return text.append(String.join("\n", unexplained())).toString();
  }

  private Optional<String> cause(Result result) {
    return result
        .difference()
        .filter(difference -> !difference.failsOnlyWithBellows())
        .map(difference -> allowed.get(result.id()));
  }

  private static String folder(Result result) {
    return result.file().contains("/") ? result.file().replaceFirst("/.*", "/") : "top level";
  }

  private static NativeShare share(List<Result> results) {
    return new NativeShare(results.stream().flatMap(result -> result.report().stream()).toList());
  }
}
