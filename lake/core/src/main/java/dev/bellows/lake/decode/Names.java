package dev.bellows.lake.decode;

import java.util.HashSet;
import java.util.Set;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Refuses the names of fields that Parquet or Iceberg could not tell apart or keep. */
final class Names {
  private static final int LONGEST = 255;

  private Names() {}

  static void requireUsable(Types.StructType columns) {
    requireUsable(columns, "", new HashSet<>());
  }

  private static void requireUsable(Type type, String prefix, Set<String> paths) {
    if (type instanceof Types.StructType struct) {
      Set<String> inFiles = new HashSet<>();
      for (Types.NestedField field : struct.fields()) {
        String path = prefix + Scalars.text(field.name());
        if (field.name().length() > LONGEST) {
          throw new IllegalArgumentException(
              "the name of a field has over " + LONGEST + " characters");
        }
        if (!paths.add(FieldIndex.folded(path))
            || !inFiles.add(AvroSchemaUtil.makeCompatibleName(field.name()))) {
          throw new IllegalArgumentException(
              "Iceberg cannot tell the name '" + path + "' from another field's");
        }
        requireUsable(field.type(), path + ".", paths);
      }
    } else if (type.isNestedType()) {
      // Iceberg also finds a field by a path that leaves out "element" and "value".
      type.asNestedType().fields().forEach(part -> requireUsable(part.type(), prefix, paths));
    }
  }
}
