package dev.bellows.benchmarks.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A suite of SQL queries over Parquet tables, by default numbered and in the wording of Spark's own
 * tests.
 */
public interface SqlSuite extends Suite {
  /** The text that the build unpacked. */
  default String sql(Query query, double scale) {
    try {
      return Resources.toString(
          Resources.getResource(SqlSuite.class, "/" + name() + "/" + query + ".sql"), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether the table's files are in a subfolder for each value of a column. */
  default boolean isPartitioned(String table, double scale) {
    return false;
  }

  /** How a message names all the queries. */
  default String choices() {
    return "from 1 to " + queries().get(queries().size() - 1).name().substring(1);
  }

  /** The queries that a user means by {@code 3}, {@code q14a}, or {@code 14} for both its parts. */
  default List<Query> find(String text) {
    String number = text.strip().toLowerCase(Locale.ROOT).replaceFirst("^q?0*", "");
    Pattern names = Pattern.compile("q" + Pattern.quote(number) + "[ab]?");
    return queries().stream().filter(query -> names.matcher(query.name()).matches()).toList();
  }
}
