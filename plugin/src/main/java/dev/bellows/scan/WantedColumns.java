package dev.bellows.scan;

import dev.bellows.engine.plan.Constant;
import java.util.Map;
import org.apache.spark.sql.types.StructType;

/**
 * The columns of a scan, and how its table finds them in a file.
 *
 * @param fixed partition values, by the positions of their columns
 */
record WantedColumns(
    StructType schema,
    Map<Integer, Constant> fixed,
    FieldKeys keys,
    String calendarMode,
    String int96CalendarMode) {}
