package dev.bellows.engine.plan;

import com.google.protobuf.ByteString;
import dev.bellows.engine.plan.ValueType.Simple;
import io.substrait.proto.Expression.Literal;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * A typed value.
 *
 * @param value null, or by type a {@code Boolean}, {@code String}, {@code byte[]}, {@code
 *     BigDecimal} or other {@code Number}; dates are days and timestamps microseconds since 1970
 */
public record Constant(ValueType type, @Nullable Object value) {
  private static final int DECIMAL_BYTES = 16;

  public static Constant of(Literal literal) {
    return switch (literal.getLiteralTypeCase()) {
      case NULL -> new Constant(ValueType.of(literal.getNull()), null);
      case BOOLEAN -> new Constant(Simple.BOOLEAN, literal.getBoolean());
      case I8 -> new Constant(Simple.INT8, literal.getI8());
      case I16 -> new Constant(Simple.INT16, literal.getI16());
      case I32 -> new Constant(Simple.INT32, literal.getI32());
      case I64 -> new Constant(Simple.INT64, literal.getI64());
      case FP32 -> new Constant(Simple.FLOAT, literal.getFp32());
      case FP64 -> new Constant(Simple.DOUBLE, literal.getFp64());
      case STRING -> new Constant(Simple.STRING, literal.getString());
      case BINARY -> new Constant(Simple.BINARY, literal.getBinary().toByteArray());
      case DATE -> new Constant(Simple.DATE, literal.getDate());
      case PRECISION_TIMESTAMP ->
          new Constant(Simple.TIMESTAMP, literal.getPrecisionTimestamp().getValue());
      case DECIMAL -> decimal(literal.getDecimal());
      default -> throw new UnsupportedPlanException("literal " + literal.getLiteralTypeCase());
    };
  }

  Literal toSubstrait() {
    Literal.Builder literal = Literal.newBuilder();
    if (value == null) {
      return literal.setNull(type.toSubstrait()).build();
    }
    literal.setNullable(true);
    if (type instanceof ValueType.Decimal decimal) {
      return literal.setDecimal(decimal((BigDecimal) value, decimal)).build();
    }
    return (switch ((Simple) type) {
          case BOOLEAN -> literal.setBoolean((Boolean) value);
          case INT8 -> literal.setI8(((Number) value).intValue());
          case INT16 -> literal.setI16(((Number) value).intValue());
          case INT32 -> literal.setI32(((Number) value).intValue());
          case INT64 -> literal.setI64(((Number) value).longValue());
          case FLOAT -> literal.setFp32(((Number) value).floatValue());
          case DOUBLE -> literal.setFp64(((Number) value).doubleValue());
          case STRING -> literal.setString((String) value);
          case BINARY -> literal.setBinary(ByteString.copyFrom((byte[]) value));
          case DATE -> literal.setDate(((Number) value).intValue());
          case TIMESTAMP ->
              literal.setPrecisionTimestamp(
                  Literal.PrecisionTimestamp.newBuilder()
                      .setPrecision(6)
                      .setValue(((Number) value).longValue()));
        })
        .build();
  }

  // Substrait stores a decimal as 16 bytes of two's complement, least significant first.
  private static Literal.Decimal.Builder decimal(BigDecimal value, ValueType.Decimal type) {
    BigInteger unscaled = value.setScale(type.scale()).unscaledValue();
    byte[] bytes = new byte[DECIMAL_BYTES];
    for (int i = 0; i < DECIMAL_BYTES; i++) {
      bytes[i] = unscaled.shiftRight(Byte.SIZE * i).byteValue();
    }
    return Literal.Decimal.newBuilder()
        .setValue(ByteString.copyFrom(bytes))
        .setPrecision(type.precision())
        .setScale(type.scale());
  }

  private static Constant decimal(Literal.Decimal literal) {
    byte[] bigEndian = new byte[DECIMAL_BYTES];
    for (int i = 0; i < DECIMAL_BYTES; i++) {
      bigEndian[i] = literal.getValue().byteAt(DECIMAL_BYTES - 1 - i);
    }
    return new Constant(
        new ValueType.Decimal(literal.getPrecision(), literal.getScale()),
        new BigDecimal(new BigInteger(bigEndian), literal.getScale()));
  }
}
