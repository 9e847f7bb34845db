package dev.bellows.lake.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Gives out only such names as Parquet, Iceberg and Spark can keep and tell apart. */
public final class Names {
  private static final int LONGEST = 255;

  /** Iceberg adds these to the rows of a changelog, as it does its metadata columns to any. */
  private static final Set<String> OF_CHANGELOG =
      Set.of(
          MetadataColumns.CHANGE_TYPE.name(),
          MetadataColumns.CHANGE_ORDINAL.name(),
          MetadataColumns.COMMIT_SNAPSHOT_ID.name());

  private final Set<String> inTable;
  private final Set<String> given = new HashSet<>();

  private Names(Set<String> inTable) {
    this.inTable = inTable;
  }

  static Names of(Types.StructType columns, Collection<String> partitions) {
    Set<String> keys = new HashSet<>();
    partitions.forEach(name -> keys.add(folded(name)));
    collect(columns, "", keys);
    return new Names(keys);
  }

  /** Without the names that this one has given out. */
  Names anew() {
    return new Names(inTable);
  }

  /** Names match in any case, as in Spark and Trino. */
  public static String folded(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Whether Spark's queries fail on a table that has a column of this name. */
  public static boolean isIcebergs(String name) {
    return MetadataColumns.isMetadataColumn(folded(name)) || OF_CHANGELOG.contains(folded(name));
  }

  /**
   * False if a new field cannot have the name.
   *
   * @param prefix the full name of its parent and a dot, or nothing at the top
   */
  boolean take(String prefix, String name) {
    if (name.isBlank() || name.length() > LONGEST || !UTF_8.newEncoder().canEncode(name)) {
      return false;
    }
    List<String> keys = keys(prefix, name);
    return keys.stream().noneMatch(key -> inTable.contains(key) || given.contains(key))
        && given.addAll(keys);
  }

  /** The name, with a number after it if need be. */
  String takeLike(String prefix, String name) {
    String stem = name.length() > LONGEST - 10 ? "column" : name;
    String free = stem;
    for (int number = 2; !take(prefix, free); number++) {
      free = stem + "_" + number;
    }
    return free;
  }

  /** Iceberg joins a path with dots, and spells a name with fewer characters in its files. */
  private static List<String> keys(String prefix, String name) {
    return List.of(
        folded(prefix + name),
        prefix + "\0" + (name.isEmpty() ? "" : AvroSchemaUtil.makeCompatibleName(name)));
  }

  private static void collect(Type type, String prefix, Set<String> keys) {
    if (type.isNestedType()) {
      for (Types.NestedField field : type.asNestedType().fields()) {
        keys.addAll(keys(prefix, field.name()));
        collect(field.type(), prefix + field.name() + ".", keys);
      }
    }
  }
}
