package dev.bellows.engine.plan;

import io.substrait.proto.Type;
import java.io.Serializable;
import java.util.Arrays;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** A type that the engine computes with. Every type admits null. */
public sealed interface ValueType extends Serializable {
  Type.Nullability NULLABLE = Type.Nullability.NULLABILITY_NULLABLE;

  Type toSubstrait();

  ArrowType toArrow();

  default boolean isInteger() {
    return this == Simple.INT8
        || this == Simple.INT16
        || this == Simple.INT32
        || this == Simple.INT64;
  }

  default boolean isFloatingPoint() {
    return this == Simple.FLOAT || this == Simple.DOUBLE;
  }

  static ValueType of(Type type) {
    if (type.hasDecimal()) {
      return new Decimal(type.getDecimal().getPrecision(), type.getDecimal().getScale());
    }
    return Arrays.stream(Simple.values())
        .filter(simple -> simple.kind == type.getKindCase())
        .findFirst()
        .orElseThrow(() -> new UnsupportedPlanException("type " + type.getKindCase()));
  }

  /** The types without parameters. */
  enum Simple implements ValueType {
    BOOLEAN(Type.KindCase.BOOL),
    INT8(Type.KindCase.I8),
    INT16(Type.KindCase.I16),
    INT32(Type.KindCase.I32),
    INT64(Type.KindCase.I64),
    FLOAT(Type.KindCase.FP32),
    DOUBLE(Type.KindCase.FP64),
    STRING(Type.KindCase.STRING),
    BINARY(Type.KindCase.BINARY),
    DATE(Type.KindCase.DATE),
    /** Microseconds since 1970, with no time zone attached. */
    TIMESTAMP(Type.KindCase.PRECISION_TIMESTAMP);

    private final Type.KindCase kind;

    Simple(Type.KindCase kind) {
      this.kind = kind;
    }

    @Override
    public Type toSubstrait() {
      Type.Builder type = Type.newBuilder();
      return (switch (this) {
            case BOOLEAN -> type.setBool(Type.Boolean.newBuilder().setNullability(NULLABLE));
            case INT8 -> type.setI8(Type.I8.newBuilder().setNullability(NULLABLE));
            case INT16 -> type.setI16(Type.I16.newBuilder().setNullability(NULLABLE));
            case INT32 -> type.setI32(Type.I32.newBuilder().setNullability(NULLABLE));
            case INT64 -> type.setI64(Type.I64.newBuilder().setNullability(NULLABLE));
            case FLOAT -> type.setFp32(Type.FP32.newBuilder().setNullability(NULLABLE));
            case DOUBLE -> type.setFp64(Type.FP64.newBuilder().setNullability(NULLABLE));
            case STRING -> type.setString(Type.String.newBuilder().setNullability(NULLABLE));
            case BINARY -> type.setBinary(Type.Binary.newBuilder().setNullability(NULLABLE));
            case DATE -> type.setDate(Type.Date.newBuilder().setNullability(NULLABLE));
            case TIMESTAMP ->
                type.setPrecisionTimestamp(
                    Type.PrecisionTimestamp.newBuilder().setPrecision(6).setNullability(NULLABLE));
          })
          .build();
    }

    @Override
    public ArrowType toArrow() {
      return switch (this) {
        case BOOLEAN -> ArrowType.Bool.INSTANCE;
        case INT8 -> new ArrowType.Int(8, true);
        case INT16 -> new ArrowType.Int(16, true);
        case INT32 -> new ArrowType.Int(32, true);
        case INT64 -> new ArrowType.Int(64, true);
        case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
        case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
        case STRING -> ArrowType.Utf8.INSTANCE;
        case BINARY -> ArrowType.Binary.INSTANCE;
        case DATE -> new ArrowType.Date(DateUnit.DAY);
        case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
      };
    }
  }

  /** A decimal of up to 38 digits. */
  record Decimal(int precision, int scale) implements ValueType {
    public static final int MAX_PRECISION = 38;

    /** The most digits that always fit in 64 bits. */
    public static final int MAX_LONG_PRECISION = 18;

    public Decimal {
      if (scale < 0 || scale > precision || precision < 1 || precision > MAX_PRECISION) {
        throw new UnsupportedPlanException("type decimal(" + precision + "," + scale + ")");
      }
    }

    public int integerDigits() {
      return precision - scale;
    }

    @Override
    public Type toSubstrait() {
      return Type.newBuilder()
          .setDecimal(
              Type.Decimal.newBuilder()
                  .setPrecision(precision)
                  .setScale(scale)
                  .setNullability(NULLABLE))
          .build();
    }

    @Override
    public ArrowType toArrow() {
      return new ArrowType.Decimal(precision, scale, 128);
    }
  }
}
