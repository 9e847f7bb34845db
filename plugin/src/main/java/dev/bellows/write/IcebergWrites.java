package dev.bellows.write;

import com.google.common.collect.Lists;
import com.google.common.reflect.AbstractInvocationHandler;
import com.google.common.reflect.Reflection;
import dev.bellows.interop.IcebergClasses;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.write.IcebergChangeTask.Part;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.WriteDelta;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.DeltaBatchWrite;
import org.apache.spark.sql.connector.write.DeltaWrite;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.AppendDataExec;
import org.apache.spark.sql.execution.datasources.v2.OverwriteByExpressionExec;
import org.apache.spark.sql.execution.datasources.v2.OverwritePartitionsDynamicExec;
import org.apache.spark.sql.execution.datasources.v2.ReplaceDataExec;
import org.apache.spark.sql.execution.datasources.v2.V2ExistingTableWriteExec;
import org.apache.spark.sql.execution.datasources.v2.WriteDeltaExec;
import org.jspecify.annotations.Nullable;
import scala.Product;
import scala.Some;

/**
 * Gives Iceberg's appends, overwrites and changes of rows a faster encoder of data files. The
 * distribution of rows, the files' places, the deletes and the commit stay Iceberg's.
 */
public final class IcebergWrites {
  private IcebergWrites() {}

  /** Whether it writes data files, as a merge-on-read DELETE does not. */
  public static boolean isIcebergs(SparkPlan plan) {
    boolean writesData =
        plan instanceof AppendDataExec
            || plan instanceof OverwriteByExpressionExec
            || plan instanceof OverwritePartitionsDynamicExec
            || plan instanceof ReplaceDataExec
            || (plan instanceof WriteDeltaExec change
                && change.projections().rowProjection().isDefined());
    return writesData && isIcebergs(write(plan));
  }

  private static boolean isIcebergs(Write write) {
    return IcebergClasses.is(write.getClass().getSuperclass(), "SparkWrite")
        || IcebergClasses.is(write.getClass(), "SparkPositionDeltaWrite");
  }

  /** For a command that is yet to be planned. */
  static boolean getsOurEncoder(LogicalPlan command) {
    if (command instanceof WriteDelta change && change.projections().rowProjection().isEmpty()) {
      return false;
    }
    return arguments(command).stream()
        .anyMatch(
            argument ->
                argument instanceof Some<?> some
                    && some.get() instanceof Write write
                    && isIcebergs(write)
                    && IcebergFormat.obstacle(write, Optional::empty).isEmpty());
  }

  /** Why Iceberg's own encoder must do this write, if it must. */
  public static Optional<String> obstacle(SparkPlan plan) {
    return IcebergFormat.obstacle(write(plan), () -> IcebergRows.of(plan, write(plan)).obstacle())
        .map(what -> "Bellows does not write " + what);
  }

  public static SparkPlan withOurEncoder(SparkPlan plan) {
    Write original = write(plan);
    List<Integer> columns = IcebergRows.of(plan, original).columns();
    Write faster =
        plan instanceof WriteDeltaExec change
            ? withChangeTasks(change, columns)
            : withTasks(original, columns);
    SparkPlan fed =
        Trees.mapChildren(
            plan, query -> new BellowsWriteInputExec(WriteInput.withoutTransition(query)));
    return fed.makeCopy(
        arguments(fed).stream()
            .map(argument -> argument == original ? faster : IcebergRows.unsplit(argument))
            .toArray());
  }

  private static Write withTasks(Write write, List<Integer> columns) {
    return changing(
        write,
        Write.class,
        BatchWrite.class,
        batch ->
            changing(
                batch,
                BatchWrite.class,
                DataWriterFactory.class,
                factory -> new IcebergTask.Factory(factory, columns)));
  }

  private static Write withChangeTasks(WriteDeltaExec change, List<Integer> columns) {
    Part rowId = new Part(change.projections().rowIdProjection());
    Part metadata = new Part(change.projections().metadataProjection().get());
    return changing(
        change.write(),
        DeltaWrite.class,
        DeltaBatchWrite.class,
        batch ->
            changing(
                batch,
                DeltaBatchWrite.class,
                DeltaWriterFactory.class,
                factory -> new IcebergChangeTask.Factory(factory, columns, rowId, metadata)));
  }

  static List<Object> arguments(Product node) {
    return Lists.newArrayList(Scala.iterator(node.productIterator()));
  }

  public static boolean hasOurEncoder(SparkPlan plan) {
    return plan instanceof V2ExistingTableWriteExec
        && Proxy.isProxyClass(write(plan).getClass())
        && Proxy.getInvocationHandler(write(plan)) instanceof Changing;
  }

  private static Write write(SparkPlan plan) {
    return ((V2ExistingTableWriteExec) plan).write();
  }

  private static <T, R> T changing(
      T target, Class<T> type, Class<R> changed, UnaryOperator<R> change) {
    return Reflection.newProxy(type, new Changing<>(target, changed, change));
  }

  /** Passes every call on, since each Spark adds methods, and changes the results of one type. */
  private static final class Changing<R> extends AbstractInvocationHandler {
    private final Object target;
    private final Class<R> changed;
    private final UnaryOperator<R> change;

    Changing(Object target, Class<R> changed, UnaryOperator<R> change) {
      this.target = target;
      this.changed = changed;
      this.change = change;
    }

    @Override
    protected @Nullable Object handleInvocation(
        Object proxy, Method method, @Nullable Object[] arguments) throws Throwable {
      try {
        Object result = method.invoke(target, arguments);
        return changed.isInstance(result) ? change.apply(changed.cast(result)) : result;
      } catch (InvocationTargetException e) {
        throw e.getTargetException();
      }
    }

    @Override
    public String toString() {
      return "BellowsWrite for " + target;
    }
  }
}
