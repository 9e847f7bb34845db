package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.kernel.Kernel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one function. Its rule and its kernel's factory refuse a form by throwing
 * {@link UnsupportedPlanException} with the reason. Spark's form is taken to fail, unless the entry
 * says when it cannot.
 */
public final class FunctionEntry<E extends Expression> {
  private final Class<E> type;
  private final Optional<Class<?>> kind;
  private final List<String> names = new ArrayList<>();
  private final List<String> signatures = new ArrayList<>();
  private final List<String> examples = new ArrayList<>();
  private Predicate<E> applies = call -> true;
  private Predicate<E> isSafe = call -> false;
  private @Nullable BiFunction<E, Expressions, Scalar> rule;
  private @Nullable Function<E, Kernel> kernel;
  private Predicate<DataType> takesBesides = other -> false;
  private boolean takesFirstArgument;

  FunctionEntry(Class<E> type, Optional<Class<?>> kind) {
    this.type = type;
    this.kind = kind;
  }

  /** Its names in SQL, where Spark's registry does not have them under the entry's class. */
  FunctionEntry<E> named(String... sqlNames) {
    names.addAll(List.of(sqlNames));
    return this;
  }

  /** Leaves other calls to a later entry. A kernel's call must pass again once it is bound. */
  FunctionEntry<E> when(Predicate<E> condition) {
    applies = condition;
    return this;
  }

  FunctionEntry<E> engine(BiFunction<E, Expressions, Scalar> translation) {
    rule = translation;
    return this;
  }

  /** The engine has the very same function. */
  FunctionEntry<E> direct(ScalarFunction function) {
    return engine(
        (call, scope) -> Scalar.call(function, Types.of(call.dataType()), scope.arguments(call)));
  }

  /**
   * For the forms that the engine does not take. The factory is called on the driver and once for
   * each thread of a task, under the query's settings.
   */
  FunctionEntry<E> kernel(Function<E, Kernel> factory) {
    kernel = factory;
    return this;
  }

  /**
   * Without this, the engine's rule sees only plain types, and the kernel also arrays, maps and
   * structs of them. So neither meets a collation.
   */
  FunctionEntry<E> forAnyType() {
    takesBesides = other -> true;
    return this;
  }

  /** It only compares values, and so also takes intervals and times of day. */
  FunctionEntry<E> forComparableTypes() {
    takesBesides = Types::isComparable;
    return this;
  }

  /**
   * The kernel also does the call that is its first argument, and gets that call's arguments first.
   */
  FunctionEntry<E> withFirstArgument() {
    takesFirstArgument = true;
    return this;
  }

  FunctionEntry<E> cannotFail() {
    return cannotFailIf(call -> true);
  }

  FunctionEntry<E> cannotFailIf(Predicate<E> condition) {
    isSafe = condition;
    return this;
  }

  /** Templates for the query generator, in the form that its {@code operators.txt} explains. */
  FunctionEntry<E> signature(String... templates) {
    signatures.addAll(List.of(templates));
    return this;
  }

  /** Typical calls over the columns of the tests' {@code EdgeValues}, for tests and benchmarks. */
  FunctionEntry<E> example(String... calls) {
    examples.addAll(List.of(calls));
    return this;
  }

  public List<String> signatures() {
    return List.copyOf(signatures);
  }

  public List<String> examples() {
    return List.copyOf(examples);
  }

  List<String> names() {
    return List.copyOf(names);
  }

  /** Empty if the entry names its class or method as text. */
  Optional<Class<?>> kind() {
    return kind;
  }

  boolean hasEngineForm() {
    return rule != null;
  }

  boolean hasKernel() {
    return kernel != null;
  }

  boolean takesFirstArgument() {
    return takesFirstArgument;
  }

  boolean appliesTo(Expression call) {
    return applies.test(type.cast(call));
  }

  boolean mayFail(Expression call) {
    return !isSafe.test(type.cast(call));
  }

  Scalar translate(Expression call, Expressions scope) {
    if (rule == null) {
      return scope.callKernel(call);
    }
    try {
      if (!Arithmetic.isNull(call)) {
        checkTypes(call, Types::isPlain);
      }
      return rule.apply(type.cast(call), scope);
    } catch (UnsupportedPlanException reason) {
      if (kernel == null) {
        throw reason;
      }
      return scope.callKernel(call);
    }
  }

  Kernel newKernel(Expression bound) {
    if (kernel == null) {
      throw new UnsupportedPlanException(FunctionTable.nameOf(bound));
    }
    checkTypes(bound, FunctionEntry::holdsOnlyPlain);
    return kernel.apply(type.cast(bound));
  }

  private void checkTypes(Expression call, Predicate<DataType> isTaken) {
    Stream.concat(Stream.of(call), KernelCalls.arguments(call).stream())
        .map(Expression::dataType)
        .filter(found -> !takesBesides.test(found) && !isTaken.test(found))
        .findFirst()
        .ifPresent(
            found -> {
              throw Types.unsupported(found);
            });
  }

  private static boolean holdsOnlyPlain(DataType type) {
    if (type instanceof ArrayType array) {
      return holdsOnlyPlain(array.elementType());
    } else if (type instanceof MapType map) {
      return holdsOnlyPlain(map.keyType()) && holdsOnlyPlain(map.valueType());
    } else if (type instanceof StructType struct && struct.nonEmpty()) {
      return Stream.of(struct.fields()).allMatch(field -> holdsOnlyPlain(field.dataType()));
    }
    return Types.isPlain(type);
  }
}
