package dev.bellows.translate;

import static dev.bellows.translate.Conditions.bigint;

import dev.bellows.aggregate.LongestElement;
import dev.bellows.aggregate.ValueSize;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.ArrayRepeat;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BinaryPad;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.ElementAt;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.GetMapValue;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.Sequence;
import org.apache.spark.sql.catalyst.expressions.Size;
import org.apache.spark.sql.catalyst.expressions.StringLPad;
import org.apache.spark.sql.catalyst.expressions.StringPredicate;
import org.apache.spark.sql.catalyst.expressions.StringRPad;
import org.apache.spark.sql.catalyst.expressions.StringRepeat;
import org.apache.spark.sql.catalyst.expressions.StringSpace;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * What a lambda uses besides its parameters. The engine computes it for thousands of elements at
 * once and outside its memory limit, where Spark holds one row. So the arrays and text that it may
 * copy for each element must be bounded.
 */
final class Captures {
  /** Of one row, so that 2,048 rows take no more than a callback's results may. */
  private static final long MAX_COPIED_BYTES = 64 << 10;

  private static final long ELEMENT_BYTES = 16;
  private static final int MAX_CONSTANT_BYTES = 256;

  private static final List<Class<?>> GROWING =
      List.of(
          Sequence.class,
          ArrayRepeat.class,
          StringRepeat.class,
          StringLPad.class,
          StringRPad.class,
          StringSpace.class,
          BinaryPad.class);

  private static final List<Class<?>> LOOKING_IN_PLACE =
      List.of(Size.class, IsNull.class, IsNotNull.class, GetArrayItem.class);

  private final LambdaFunction lambda;
  private final Expressions scope;
  private final List<Scalar> copied = new ArrayList<>();

  /** Lists from which it takes elements of any size into its results. */
  private final List<Scalar> picked = new ArrayList<>();

  private boolean usesOuterArray;

  private Captures(LambdaFunction lambda, Expressions scope) {
    this.lambda = lambda;
    this.scope = scope;
  }

  /** Throws the reason if no bound would do. */
  static Captures of(LambdaFunction lambda, Expressions scope) {
    Scalar.checkDepth(Trees.levels((Expression) lambda));
    Captures captures = new Captures(lambda, scope);
    captures.visit(lambda.function(), lambda, lambda);
    return captures;
  }

  /** Throws if the array may be a long constant, whose elements each row would get anew. */
  static void checkArray(Expression array, Expressions scope) {
    if (sources(array).stream()
        .anyMatch(source -> constantBytes(scope.bind(source)) > MAX_COPIED_BYTES)) {
      throw new UnsupportedPlanException("a lambda over a long constant array or map");
    }
  }

  /** The array of a lambda. It fails the run if it is long, and all rows may have the same one. */
  static Scalar array(Expression array, Expressions scope) {
    checkArray(array, scope);
    Scalar list = scope.translate(array);
    if (!scope.repeatsValues()) {
      return list;
    }
    Scalar most = bigint(MAX_COPIED_BYTES / Long.BYTES);
    List<Scalar> tooLong =
        sources(array).stream()
            .filter(Captures::isPath)
            .map(source -> Scalar.test(ScalarFunction.GREATER, size(scope.translate(source)), most))
            .toList();
    return failingIf(tooLong, list);
  }

  private static Scalar failingIf(List<Scalar> conditions, Scalar list) {
    return conditions.isEmpty()
        ? list
        : Scalar.call(ScalarFunction.FAIL_IF, list.type(), Conditions.any(conditions), list);
  }

  /** It, and the arrays and maps of which it is made. */
  private static List<Expression> sources(Expression array) {
    List<Expression> sources = new ArrayList<>(List.of(array));
    for (int i = 0; i < sources.size(); i++) {
      for (Expression part : Trees.children(sources.get(i))) {
        if (!(part instanceof LambdaFunction)
            && (part.dataType() instanceof ArrayType || part.dataType() instanceof MapType)) {
          sources.add(part);
        }
      }
    }
    return sources;
  }

  /** The lambda's body, for these values of its first parameters. */
  Scalar body(List<Scalar> values) {
    int earlierCalls = scope.callsMade();
    List<NamedExpression> names = Scala.list(lambda.arguments()).subList(0, values.size());
    Scalar body = scope.translateWith(names, values, lambda.function());
    if (usesOuterArray && scope.callsMade() > earlierCalls) {
      // The array would be packed for each element.
      throw new UnsupportedPlanException("a lambda that needs Spark's code and an outer array");
    }
    return body;
  }

  boolean mustBeBounded() {
    return !copied.isEmpty();
  }

  /** Whether a bound reads the lambda's array too. */
  boolean measuresArray() {
    return mustBeBounded() || !picked.isEmpty();
  }

  /** The list. It fails the run if each of its elements could get a copy of a long outer one. */
  Scalar withShortPicks(Scalar list) {
    List<Scalar> tooLong = new ArrayList<>();
    for (Scalar outer : picked) {
      Scalar longest = scope.measure(new LongestElement(), outer);
      tooLong.add(
          Conditions.all(
              List.of(
                  Scalar.test(ScalarFunction.GREATER, longest, bigint(MAX_CONSTANT_BYTES)),
                  copiesExceedBound(list, longest))));
    }
    return failingIf(tooLong, list);
  }

  /** For a row with this list. It is never true of a null one. */
  Scalar exceedBound(Scalar list) {
    Scalar bytes = bigint(0);
    for (Scalar value : copied) {
      Scalar known = Scalar.call(ScalarFunction.COALESCE, Simple.INT64, bytes(value), bigint(0));
      bytes = Scalar.call(ScalarFunction.ADD, Simple.INT64, bytes, known);
    }
    return copiesExceedBound(list, bytes);
  }

  private Scalar bytes(Scalar value) {
    if (value.type() == Simple.STRING) {
      return Scalar.call(ScalarFunction.LENGTH, Simple.INT64, value);
    }
    return value.type().parts().stream().anyMatch(Captures::hasVaryingSize)
        ? scope.measure(new ValueSize(), value)
        : Scalar.call(ScalarFunction.MULTIPLY, Simple.INT64, size(value), bigint(ELEMENT_BYTES));
  }

  private static Scalar copiesExceedBound(Scalar list, Scalar bytes) {
    return Scalar.test(
        ScalarFunction.GREATER,
        Scalar.call(ScalarFunction.MULTIPLY, Simple.INT64, size(list), bytes),
        bigint(MAX_COPIED_BYTES));
  }

  Scalar leaveToSpark(Expression call) {
    return scope.callSpark(
        call, new UnsupportedPlanException("a lambda that copies long values for a long array"));
  }

  private void visit(Expression part, Expression parent, LambdaFunction innermost) {
    if (UnsafeRow.isMutable(part.dataType()) && part.children().isEmpty()) {
      return;
    }
    if (!innermost.equals(lambda) && mayPileUp(lambda) && mayPileUp(innermost) && isPath(part)) {
      ValueType type = Types.of(part.dataType());
      if (hasVaryingSize(type)
          && !isParameter(part, innermost)
          && (!isInPlace(type, parent) || isPick(type, parent))) {
        // The inner bound holds for one outer element, and a row may have any number of those.
        throw new UnsupportedPlanException("a lambda within a lambda that copies an outer value");
      }
      if (Extractions.reach(part, scope).isEmpty()) {
        return;
      }
    }
    Optional<Scalar> outer = isPath(part) ? Extractions.reach(part, scope) : Optional.empty();
    if (outer.isPresent()) {
      capture(outer.get(), parent);
      return;
    }
    boolean isChoice = part instanceof If || part instanceof CaseWhen || part instanceof Coalesce;
    if ((isChoice || part instanceof CreateArray)
        && Trees.children(part).stream()
            .anyMatch(value -> holdsSequence(Types.of(value.dataType())))) {
      // The engine would copy the arrays of all rows for each vector of elements.
      throw new UnsupportedPlanException(
          "a lambda that chooses between arrays, or makes an array of them");
    }
    boolean isLongConstant = constantBytes(part) > MAX_CONSTANT_BYTES;
    if (mayPileUp(lambda)
        && (Trees.isAny(GROWING, part) || (isLongConstant && !isLookUp(parent)))) {
      throw new UnsupportedPlanException("a lambda that makes long values");
    }
    LambdaFunction around = part instanceof LambdaFunction inner ? inner : innermost;
    Trees.children(part).forEach(child -> visit(child, part, around));
  }

  private static boolean mayPileUp(LambdaFunction function) {
    return !UnsafeRow.isMutable(function.dataType());
  }

  private static boolean isParameter(Expression path, LambdaFunction function) {
    return Scala.list(function.arguments()).stream()
        .anyMatch(
            name -> Trees.any(path, part -> Lambdas.isSame(part, (NamedLambdaVariable) name)));
  }

  private static boolean isInPlace(ValueType type, Expression parent) {
    return Trees.isAny(LOOKING_IN_PLACE, parent)
        || (parent instanceof ElementAt && type instanceof ValueType.ListOf)
        || (type == Simple.STRING
            && (parent instanceof BinaryComparison || parent instanceof StringPredicate));
  }

  private static boolean isPick(ValueType type, Expression parent) {
    return isLookUp(parent)
        && type instanceof ValueType.ListOf list
        && hasVaryingSize(list.element());
  }

  private void capture(Scalar value, Expression parent) {
    ValueType type = value.type();
    usesOuterArray |= holdsSequence(type);
    if (mayPileUp(lambda) && isPick(type, parent) && !picked.contains(value)) {
      picked.add(value);
    }
    if (isInPlace(type, parent) || !hasVaryingSize(type) || copied.contains(value)) {
      return;
    }
    boolean isFlat = type instanceof ValueType.Sequence && !holdsSequence(type.parts().get(0));
    if (!isFlat && type != Simple.STRING) {
      throw new UnsupportedPlanException("a lambda that copies an outer value of unknown size");
    }
    copied.add(value);
  }

  private static boolean isPath(Expression part) {
    return part instanceof Attribute
        || part instanceof NamedLambdaVariable
        || (part instanceof GetStructField field && isPath(field.child()));
  }

  private static boolean isLookUp(Expression call) {
    return call instanceof GetMapValue || call instanceof ElementAt || call instanceof GetArrayItem;
  }

  private static long constantBytes(Expression part) {
    Object value = part instanceof Literal constant ? constant.value() : null;
    long bytes = 0;
    if (value instanceof UTF8String text) {
      bytes = text.numBytes();
    } else if (value instanceof byte[] binary) {
      bytes = binary.length;
    } else if (value instanceof ArrayData array) {
      bytes = (long) array.numElements() * Long.BYTES;
    } else if (value instanceof MapData map) {
      bytes = map.numElements() * ELEMENT_BYTES;
    }
    return bytes;
  }

  static boolean holdsSequence(ValueType type) {
    return type instanceof ValueType.Sequence
        || type.parts().stream().anyMatch(Captures::holdsSequence);
  }

  private static boolean hasVaryingSize(ValueType type) {
    return type == Simple.STRING
        || type == Simple.BINARY
        || type instanceof ValueType.Sequence
        || type.parts().stream().anyMatch(Captures::hasVaryingSize);
  }

  private static Scalar size(Scalar sequence) {
    return Scalar.call(ScalarFunction.SIZE, Simple.INT64, sequence);
  }
}
