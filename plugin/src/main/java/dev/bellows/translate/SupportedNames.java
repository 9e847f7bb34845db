package dev.bellows.translate;

import dev.bellows.insight.qualify.Support;
import dev.bellows.interop.Scala;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;

/** The tables of what translates, by the names in the text of a plan, for {@code qualify}. */
public final class SupportedNames {
  /** What a plan's text calls the expressions that SQL has another name for, or none. */
  private static final Map<String, String> SPELLINGS =
      Map.of(
          "FileSourceScan", "Scan parquet", "BatchScan", "BatchScan iceberg", "Cast", "ansi_cast");

  /** Spark adds these itself, and they cost little or vanish. */
  private static final Set<String> INTERNAL =
      Set.of(
          "might_contain",
          "xxhash64",
          "bloom_filter_agg",
          "checkoverflow",
          "promote_precision",
          "dynamicpruningexpression",
          "toprettystring",
          "knownnullable");

  private SupportedNames() {}

  /** It needs Spark's classes, but no running Spark. */
  public static Support support() {
    return new Support(
        Operators.KINDS.stream()
            .map(kind -> kind.getSimpleName().replace("Exec", ""))
            .map(name -> SPELLINGS.getOrDefault(name, name))
            .collect(Collectors.toSet()),
        aggregates(),
        functions());
  }

  private static Set<String> aggregates() {
    Set<String> names = names(AggregateTable.kinds());
    AggregateTable.entries().forEach(entry -> names.addAll(entry.names()));
    return names;
  }

  private static Set<String> functions() {
    Set<String> names =
        names(
            Stream.concat(FunctionTable.kinds().stream(), Extractions.kinds().stream())
                .collect(Collectors.toSet()));
    for (FunctionEntry<?> entry : FunctionTable.entries()) {
      names.addAll(entry.names());
    }
    return names;
  }

  private static Set<String> names(Set<Class<?>> kinds) {
    Set<String> classes = kinds.stream().map(Class::getName).collect(Collectors.toSet());
    Set<String> names = new HashSet<>(INTERNAL);
    Scala.list(FunctionRegistry.expressions()).stream()
        .filter(entry -> classes.contains(entry._2()._1().getClassName()))
        .forEach(entry -> names.add(entry._1()));
    for (Class<?> kind : kinds) {
      names.add(kind.getSimpleName().toLowerCase(Locale.ROOT));
      names.add(SPELLINGS.getOrDefault(kind.getSimpleName(), ""));
    }
    return names;
  }
}
