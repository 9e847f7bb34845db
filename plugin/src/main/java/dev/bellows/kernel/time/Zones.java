package dev.bellows.kernel.time;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.values.ZoneOffsets;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The zones that an argument names. Its static methods give the zone of a call. */
public final class Zones {
  private static final int MAX_KNOWN = 4096;

  private final @Nullable ZoneOffsets constant;
  private final Map<UTF8String, ZoneOffsets> known = new HashMap<>();

  Zones(Expression argument) {
    constant =
        argument instanceof Literal literal && literal.value() instanceof UTF8String name
            ? named(name).orElseThrow(() -> new UnsupportedPlanException("an unknown time zone"))
            : null;
  }

  public static ZoneOffsets ofSession(Expression call) {
    return ZoneOffsets.of(((TimeZoneAwareExpression) call).zoneId());
  }

  /** The zone in which a call reads an argument. A timestamp without one is read as in UTC. */
  public static ZoneOffsets of(Expression call, Expression argument) {
    return argument.dataType() instanceof TimestampNTZType ? ZoneOffsets.UTC : ofSession(call);
  }

  /** Null if Spark does not know the name. */
  @Nullable ZoneOffsets at(CallbackVector argument, int row) {
    if (constant != null) {
      return constant;
    }
    UTF8String name = UTF8String.fromAddress(null, argument.address(row), argument.length(row));
    ZoneOffsets zone = known.get(name);
    if (zone == null) {
      zone = named(name).orElse(null);
      if (zone != null && known.size() < MAX_KNOWN) {
        known.put(name.copy(), zone);
      }
    }
    return zone;
  }

  private static Optional<ZoneOffsets> named(UTF8String name) {
    try {
      return Optional.of(ZoneOffsets.of(DateTimeUtils.getZoneId(name.toString())));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }
}
