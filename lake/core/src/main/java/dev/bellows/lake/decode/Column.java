package dev.bellows.lake.decode;

import dev.bellows.lake.schema.Shapes;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * A field of the table, or the items of one. It takes any of the {@link Values}, and reports what
 * it cannot hold. A decoder reads the usual values itself, and brings the others here.
 */
abstract sealed class Column permits Column.Primitive, StructColumn, CollectionColumn {
  final Type type;
  final Type.TypeID kind;

  Column(Type type) {
    this.type = type;
    kind = type.typeId();
  }

  /**
   * @param declared the pipeline's word on the field that is or holds this column
   */
  static Column of(Type type, Types.@Nullable NestedField declared, boolean ignoresNew) {
    if (type instanceof Types.StructType struct) {
      return new StructColumn(
          struct, declared == null ? null : Shapes.innermost(declared.type()), ignoresNew, false);
    }
    return Shapes.isCollection(type)
        ? new CollectionColumn(type, of(Shapes.item(type), declared, ignoresNew))
        : new Primitive(type, declared == null ? null : EpochUnits.of(declared));
  }

  /** The value as a {@link Row} has it. Null if no part of it fits. */
  abstract @Nullable Object fit(Object value, Misfits misfits);

  final @Nullable Object refuse(Object value, Misfits misfits) {
    boolean asksForChange =
        Shapes.isBlank(type)
            || (Shapes.isNumber(type) && Numbers.text(Values.plain(value)) != null);
    misfits.add(asksForChange ? Misfits.Kind.WIDER : Misfits.Kind.WRONG, value, type);
    return null;
  }

  static final class Primitive extends Column {
    private final @Nullable TimeUnit unit;

    private Primitive(Type type, @Nullable TimeUnit unit) {
      super(type);
      this.unit = unit;
    }

    @Override
    @Nullable Object fit(Object value, Misfits misfits) {
      Object fitted = Scalars.fit(value, type, unit);
      if (fitted instanceof Scalars.Nearest nearest) {
        misfits.add(Misfits.Kind.INEXACT, value, type);
        return nearest.value();
      }
      return fitted != null ? fitted : refuse(value, misfits);
    }
  }
}
